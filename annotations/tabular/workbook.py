"""Excel and OpenDocument workbooks. Each sheet is written out as CSV and then read like any other."""

import csv
import datetime as dt
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from annotations.errors import BadInput
from annotations.tabular import limits
from annotations.tabular.sources import Source, check_in_memory
from annotations.tabular.table import check_width


def sheets(source: Source) -> Iterator[tuple[str, Source]]:
    """The visible sheets that hold anything, by name."""
    with source.seekable() as file:
        if zipfile.is_zipfile(file):
            _check_size(source.name, zipfile.ZipFile(file))
        file.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(file)
            for sheet in book.sheets_metadata:
                if sheet.visible == SheetVisibleEnum.Visible and (data := _as_csv(book, sheet.name)):
                    yield sheet.name, replace(source, size=len(data), stored=partial(io.BytesIO, data))
        except CalamineError as error:
            raise BadInput(f"{source.name} cannot be read as a workbook ({error}).") from error


def _check_size(name: str, archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full rectangle, so one far-off cell would cost gigabytes."""
    check_in_memory(name, sum(entry.file_size for entry in archive.infolist()))
    for part in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
            xml = archive.read(part)
            letters = set(re.findall(rb" r=[\"']([A-Z]{1,3})\d", xml))
            rows = max(map(int, re.findall(rb" r=[\"'](\d{1,9})", xml)), default=0)
            columns = max((sum((c - 64) * 26**i for i, c in enumerate(word[::-1])) for word in letters), default=0)
            check_width(name, columns)
            if rows * columns > limits.SHEET_CELLS:
                raise BadInput(f"{name} has a sheet of more than {limits.SHEET_CELLS:,} cells. Save it as CSV.")


def _as_csv(book: CalamineWorkbook, sheet: str) -> bytes:
    out = io.StringIO()
    rows = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
    if rows and len(rows[0]) == 1:
        # A CSV that was opened with the wrong separator has each whole line in its first cell.
        return "\n".join(_as_text(row[0]) for row in rows).encode()
    csv.writer(out).writerows(map(_as_text, row) for row in rows)
    return out.getvalue().encode()


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e19 else repr(cell)
    if isinstance(cell, dt.datetime) and (cell.microsecond >= 998_000 or 0 < cell.microsecond <= 2_000):
        # Excel keeps times as fractions of a day, which leaves whole seconds a hair off.
        return str((cell + dt.timedelta(milliseconds=2)).replace(microsecond=0))
    return str(cell)
