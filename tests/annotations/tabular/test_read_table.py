import csv
import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.errors import BadInput
from annotations.tabular import find_sources, limits, read_table, text

CLEAN = "unit,worker,answer\n1,Zoë,yes\n2,Ann,\n"
ROWS = [["unit", "worker", "answer"], ["1", "Zoë", "yes"], ["2", "Ann", ""]]


def zipped(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def rows_of(folder, data, **options):
    path = folder / "table"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    frame = read_table(path, **options)
    return [list(frame.columns), *frame.to_numpy().tolist()]


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "padded": CLEAN.replace(",", " , "),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": "Answers, as of May\n\n" + CLEAN,
    "padded title": "Answers,,\n,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "joined": "unit,worker,answer\n1,Zoë,yes\n\ufeffunit,worker,answer\n2,Ann,\n",
    "short row": CLEAN.replace("Ann,", "Ann"),
    "trailing separator": "unit,worker,answer\n1,Zoë,yes,\n2,Ann,,\n",
    "index": ",unit,worker,answer\n0,1,Zoë,yes\n1,2,Ann,\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped(**{"a.csv": CLEAN, "__MACOSX/._a.csv": "x", ".DS_Store": "x"}),
    "gzip in a zip in a zip": zipped(inner=zipped(a=gzip.compress(CLEAN.encode()))),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert rows_of(tmp_path, SAVED[saved]) == ROWS


def test_excel_and_parquet_give_the_same_text(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Answers"], [], ROWS[0], [1, "Zoë", "yes"], [2, "Ann", None]]:
        book.active.append(row)
    book.save(out := io.BytesIO())
    assert rows_of(tmp_path, out.getvalue()) == ROWS
    frame = pd.DataFrame({"unit": [1, 2], "worker": ["Zoë", "Ann"], "answer": ["yes", None]})
    assert rows_of(tmp_path, frame.to_parquet()) == ROWS


def test_columns_are_chosen_by_name_in_any_case_or_by_a_test(tmp_path):
    assert rows_of(tmp_path, CLEAN, columns=["WORKER", "absent"]) == [["worker"], ["Zoë"], ["Ann"]]
    assert rows_of(tmp_path, CLEAN, columns=lambda name: name < "b") == [["answer"], ["yes"], [""]]


@given(st.lists(st.lists(st.text('ab,"\n;é', max_size=8).map("<{}>".format), min_size=3, max_size=3), max_size=30))
def test_quoted_cells_survive_wherever_a_block_ends(tmp_path_factory, rows):
    csv.writer(out := io.StringIO()).writerows([ROWS[0], *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_BYTES", 37)
        assert rows_of(tmp_path_factory.mktemp("blocks"), out.getvalue()) == [ROWS[0], *rows]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(99), "not a table"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
        (zipped(a=CLEAN)[:-30], "damaged"),
        (b"PAR1 and no more", "Parquet"),
        (CLEAN + "3,Bo,yes,no\n", "must be in quotes"),
        (CLEAN + "worker,unit,answer\nBo,3,no\n", "columns differ"),
        (zipped(a=CLEAN, b=CLEAN), "holds 2 files"),
        (zipped(a=zipped(a=zipped(a=zipped(a=CLEAN)))), "zips deep"),
        (",".join(map(str, range(6000))), "limit is 5,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_bad_files_are_refused_with_the_cause(tmp_path, data, cause):
    with pytest.raises(BadInput, match=cause):
        rows_of(tmp_path, data)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(a=data)])
def test_a_file_that_unpacks_beyond_reason_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "SMALL_BYTES", 10**6)
    monkeypatch.setattr(limits, "PACKING_RATIO", 100)
    with pytest.raises(BadInput, match="times its size"):
        rows_of(tmp_path, pack(b"a,b\n" + b"0,0\n" * 10**6))


def test_one_far_off_cell_in_a_workbook_is_refused_before_it_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ1000000"] = 1
    book.save(out := io.BytesIO())
    with pytest.raises(BadInput, match="cells"):
        rows_of(tmp_path, out.getvalue())


def test_a_folder_gives_each_file_once_in_counting_order(tmp_path):
    for name in ["day10.csv", "day2.csv", ".hidden"]:
        (tmp_path / name).write_text(CLEAN)
    assert [source.path.name for source in find_sources([tmp_path, tmp_path / "day2.csv"])] == ["day2.csv", "day10.csv"]
