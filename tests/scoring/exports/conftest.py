import io

import numpy as np
import pandas as pd
import pytest

READERS = {
    "csv": lambda data: pd.read_csv(data, keep_default_na=False, na_values=[""]),
    "parquet": pd.read_parquet,
    "jsonl": lambda data: pd.read_json(data, lines=True, dtype=False),
}


class Exported:
    def __init__(self, lab, **options):
        api = lab.api()
        asked = api.post(lab.api_url("exports/"), options)
        assert asked.status_code == 201, asked.json()
        lab.run_tasks()
        url = lab.api_url(f"exports/{asked.json()['id']}/")
        self.facts, self.card = api.get(url).json(), api.get(url + "card/").content.decode()
        self.content = b"".join(api.get(url + "file/", HTTP_ACCEPT="text/csv").streaming_content)
        self.format = options.get("format", "csv")

    @property
    def rows(self):
        return READERS[self.format](io.BytesIO(self.content))


@pytest.fixture
def export(lab):
    return lambda table="minutes", **options: Exported(lab, table=table, **options)


class Crowd:
    """Three days with a gap from minute 630 to 640. Three workers mark the first, and one finds the second idle."""

    def __init__(self, lab):
        watts = np.array([2.5] * 600 + [2000] * 60 + [2.5] * 780)
        watts[630:640] = np.nan
        self.days = lab.days(3, watts=watts)
        self.job = lab.job(self.days)
        self.ann, self.bo, self.cy = (lab.member(name) for name in ("Ann", "Bo", "Cy"))
        lab.answer(self.job, self.ann, self.days[0], [[600, 660]], seconds=12.5, panel_moves=7, tools={"pencil": 2})
        lab.answer(self.job, self.bo, self.days[0], [[590, 660]])
        lab.answer(self.job, self.cy, self.days[0], [[600, 620]])
        lab.answer(self.job, self.ann, self.days[1], [])


@pytest.fixture
def crowd(lab):
    return Crowd(lab)
