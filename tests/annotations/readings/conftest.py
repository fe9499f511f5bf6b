import pytest

from annotations.readings import read
from annotations.readings.types import Options


class Result:
    """A reading, with its curves by "household name" and date."""

    def __init__(self, reading):
        self.series = {f"{one.household} {one.name}".strip(): one for one in reading.series}
        self.days = {name: {str(day.date): day for day in one.days} for name, one in self.series.items()}
        self.left_out = {column.name: column.reason for column in reading.left_out}
        self.notes = " ".join(reading.notes)

    def watts(self, name=None, date="2021-05-14"):
        (name,) = [name] if name else self.days
        return self.days[name][date].watts


@pytest.fixture
def read_files(tmp_path_factory):
    """Reads a folder of these files, or of one. A file is bytes, text or a list of lines."""

    def read_files(files, **options):
        folder = tmp_path_factory.mktemp("files")
        for name, content in (files if isinstance(files, dict) else {"meter.csv": files}).items():
            content = "\n".join([*content, ""]) if isinstance(content, list) else content
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Result(read([folder], Options(**options)))

    return read_files
