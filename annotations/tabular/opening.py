"""Chooses the format by a file's first bytes."""

from annotations.tabular.sources import Source
from annotations.tabular.table import FindHeader, NotATable, Table, first_full_row
from annotations.tabular.text import open_text


def open_tables(source: Source, find_header: FindHeader = first_full_row) -> list[Table]:
    """One table, or one for each sheet of a workbook. The libraries for a format load only when it turns up."""
    magic = source.start(4)
    if magic == b"PAR1":
        from annotations.tabular.parquet import open_parquet

        return [open_parquet(source)]
    if magic.startswith((b'{"', b'{ "')):
        from annotations.tabular.json_lines import open_json_lines

        return [open_json_lines(source)]
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        from annotations.tabular.workbook import sheets

        found = dict(sheets(source))
        if not found:
            raise NotATable(f"{source.name} is empty.")
        return [open_text(sheet, find_header, name if len(found) > 1 else "") for name, sheet in found.items()]
    return [open_text(source, find_header)]
