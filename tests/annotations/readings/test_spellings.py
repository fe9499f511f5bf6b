"""One day of a kettle, saved in many ways, gives the same minutes."""

import datetime as dt
import gzip
import io
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest

from annotations.errors import BadInput
from annotations.readings.types import Undecided
from annotations.tabular import text

TIMES = [dt.datetime(2021, 5, 14) + dt.timedelta(minutes=15 * step) for step in range(96)]
WATTS = [2345.5 if step % 7 == 3 else -0.5 if step == 1 else step for step in range(96)]
CURVE = np.repeat(WATTS, 15)


def unix(time):
    return int(time.replace(tzinfo=dt.UTC).timestamp())


def table(header="time,kettle", row=lambda t, w: f"{t},{w}"):
    return [header, *map(row, TIMES, WATTS, strict=False)]


def german(watts):
    return f"{watts:,}".translate(str.maketrans(",.", ".,"))


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.create_sheet("About").append(["Kitchen meter"])
    book.save(out := io.BytesIO())
    return out.getvalue()


CLEAN = table()
FRAME = pd.DataFrame({"kettle": WATTS}, index=pd.DatetimeIndex(TIMES))
SAVED = {
    "clean": CLEAN,
    "tabs": table("time\tkettle", lambda t, w: f"{t}\t{w}"),
    "spaces": table("time kettle", lambda t, w: f"{unix(t)}   {w}"),
    "decimal commas": table("time;kettle", lambda t, w: f"{t};{str(w).replace('.', ',')}"),
    "quoted decimal commas": table(row=lambda t, w: f'{t},"{german(w)}"'),
    "thousands points": table("time;kettle", lambda t, w: f"{t};{german(w)}"),
    "thousands commas": table(row=lambda t, w: f'{t},"{w:,}"'),
    "thousands spaces": table(row=lambda t, w: f"{t},{w:,}".replace("2,345", "2\u202f345")),
    "thousands apostrophes": table(row=lambda t, w: f"{t},{w:,}".replace("2,345", "2'345")),
    "units in the cells": table(row=lambda t, w: f"{t},{w / 1000} kW" if w > 999 else f"{t},{w} W"),
    "title": ["Kitchen meter, all readings", "", *CLEAN],
    "title with dates": ["Meter,17", "From,2021-05-14", "To,2021-05-15", "", *CLEAN],
    "comments": ["# made by a logger", "# time,kettle", *CLEAN[1:]],
    "unit in the title": ["All values in kW", *table(row=lambda t, w: f"{t},{w / 1000}")],
    "row of units": ["time,kettle", *table("-,kW", lambda t, w: f"{t},{w / 1000}")],
    "unit after a space": table("Time,kettle k W", lambda t, w: f"{t},{w / 1000}"),
    "unit in camel case": table("time,kettleKW", lambda t, w: f"{t},{w / 1000}"),
    "milliwatts": table("time,kettle [mW]", lambda t, w: f"{t},{w * 1000}"),
    "Wh a step": table("time,kettle (Wh)", lambda t, w: f"{t},{w / 4}"),
    "kWh at the step's end": table("interval end,kettle_kwh", lambda t, w: f"{t + (TIMES[1] - TIMES[0])},{w / 4000}"),
    "start and end": table("end,start,kettle", lambda t, w: f"{t + (TIMES[1] - TIMES[0])},{t},{w}"),
    "footer": [*CLEAN, "", "Total,12345"],
    "blank rows": [line for row in CLEAN for line in (row, "", ",")],
    "index": [f"{number - 1 if number else ''},{row}" for number, row in enumerate(CLEAN)],
    "named index": [f"{number or 'id'},{row}" for number, row in enumerate(CLEAN)],
    "index without a name": [CLEAN[0], *(f"{number},{row}" for number, row in enumerate(CLEAN[1:], 1))],
    "remarks": table("time,kettle,tariff", lambda t, w: f"{t},{w},{'peak' if t.hour > 6 else 'night'}"),
    "joined": ["Kitchen", *CLEAN[:40], "Kitchen", CLEAN[0], *CLEAN[40:]],
    "joined with itself": CLEAN + CLEAN,
    "newest first": [CLEAN[0], *CLEAN[:0:-1]],
    "shuffled": [CLEAN[0], *random.Random(1).sample(CLEAN[1:], 96)],
    "repeated times": table(row=lambda t, w: f"{t},{w - 2}\n{t},NULL\n{t},{w + 2}"),
    "stray 1970": [*CLEAN[:5], "1970-01-01 00:00:07,99", *CLEAN[5:]],
    "stray Unix zero first": ["time,kettle", "0,99", ",7", *table(row=lambda t, w: f"{unix(t)},{w}")[1:]],
    "weather": table("time,kettle,voltage,sky", lambda t, w: f"{t},{w},230,{'clear' if t.hour < 23 else 'cloudy'}"),
    "stray Unix zero": [*table(row=lambda t, w: f"{unix(t)},{w}"), "0,99"],
    "date and time apart": table("Date,Time,kettle", lambda t, w: f"{t:%m/%d/%Y,%I:%M %p},{w}"),
    "time before date": table("Time,Date,kettle", lambda t, w: f"{t:%H:%M,%Y-%m-%d 00:00:00},{w}"),
    "date in parts": table("year,month,day,hour,minute,kettle", lambda t, w: f"{t:%Y,%m,%d,%H,%M},{w}"),
    "time last": table("kettle,when", lambda t, w: f"{w},{t}"),
    "Unix seconds": table(row=lambda t, w: f"{unix(t)}.0,{w}"),
    "Unix milliseconds": table(row=lambda t, w: f"{unix(t)}000,{w}"),
    "Unix nanoseconds": table(row=lambda t, w: f"{unix(t)}000000000,{w}"),
    "Unix rounded by Excel": table("time,unix,kettle", lambda t, w: f"{t},1.62E+09,{w}"),
    "spreadsheet days": table(row=lambda t, w: f"{unix(t) / 86400 + 25569:.6f},{w}"),
    "long": table("time,device,value", lambda t, w: f"{t},kettle,{w}\n{t},kettle voltage,230"),
    "long with units": table("time,name,value,unit", lambda t, w: f"{t},kettle,{w / 1000},kW\n{t},kettle,230,V"),
    "gzip": gzip.compress("\n".join(CLEAN).encode()),
    "Excel": workbook([["Kitchen"], [], ["time", "kettle"], *zip(TIMES, WATTS, strict=True)]),
    "Excel, apart": workbook([["day", "at", "kettle"], *((t.date(), t.time(), WATTS[TIMES.index(t)]) for t in TIMES)]),
    "Excel, unsplit": workbook([[row.replace(",", ";")] for row in CLEAN]),
    "JSON Lines": [f'{{"time": "{t.isoformat()}+02:00", "kettle": {w}}}' for t, w in zip(TIMES, WATTS, strict=True)],
    "Parquet": FRAME.to_parquet(),
    "Parquet with a zone": FRAME.tz_localize("Asia/Kolkata").to_parquet(),
}
for spelling in [
    "%d/%m/%Y %H:%M",
    "%d.%m.%y, %H.%M.%S",
    "%-m/%-d/%Y %-I:%M:%S %p",
    "%Y/%m/%d %H:%M:%S.000",
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y-%m-%dT%H:%M:%S.%f+05:30",
    "%Y-%m-%d %H:%M:%S-07",
    "%Y-%m-%d %H:%M:%S +0200 CEST",
    "%Y-%m-%d %H:%M EDT",
    "%Y%m%d%H%M%S",
    "%Y%m%dT%H%M",
    "%d-%b-%Y %H:%M",
    "%a, %d %b %Y %H:%M:%S GMT",
    "%B %d, %Y at %I:%M\u202f%p",
    "%d. Mai %Y %H:%M Uhr",
    "%H:%M %d/%m/%Y",
]:
    SAVED[spelling] = table(row=lambda t, w, spelling=spelling: f'"{t:{spelling}}",{w}')


@pytest.mark.parametrize("saved", SAVED)
def test_the_minutes_are_the_same_however_the_file_was_saved(read_files, saved):
    result = read_files(SAVED[saved])
    assert {name: list(days) for name, days in result.days.items()} == {"kettle": ["2021-05-14"]}
    np.testing.assert_allclose(result.watts(), CURVE, rtol=1e-6)


def test_doubtful_dates_are_asked_about_and_read_as_chosen(read_files):
    lines = table(row=lambda t, w: f"04/03/2021 {t:%H:%M},{w}")
    with pytest.raises(Undecided, match="04/03/2021") as question:
        read_files(lines)
    assert (question.value.option, list(question.value.choices)) == ("date_order", ["dmy", "mdy"])
    assert list(read_files(lines, date_order="dmy").days["kettle"]) == ["2021-03-04"]
    assert list(read_files(lines, date_order="mdy").days["kettle"]) == ["2021-04-03"]


def test_a_date_far_down_the_file_or_in_the_next_file_settles_the_order(read_files, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 500)
    early, late = (table(row=lambda t, w, day=day: f"03/{day}/2021 {t:%H:%M},{w}") for day in ("04", "13"))
    for files in [early + late, {"1.csv": early, "2.csv": late}]:
        assert list(read_files(files).days["kettle"]) == ["2021-03-04", "2021-03-13"]


def test_a_date_order_that_the_file_contradicts_is_refused(read_files):
    with pytest.raises(BadInput, match="can only be day first"):
        read_files(SAVED["%d/%m/%Y %H:%M"], date_order="mdy")


@pytest.mark.parametrize(
    ("first", "last", "watts"),
    [("1,234", "0,5", 1.234), ("1.234", "0,5", 1234), ("1,234", "0.5", 1234), ("1,234", "7", 1234)],
)
def test_another_cell_settles_whether_a_mark_is_decimal(read_files, first, last, watts):
    start = dt.datetime(2021, 5, 14)
    rows = [f"{start + dt.timedelta(minutes=minute)};{first if minute < 999 else last}" for minute in range(1000)]
    assert read_files(["time;kettle", *rows]).watts()[0] == pytest.approx(watts)


def test_a_mark_that_nothing_settles_is_asked_about(read_files):
    lines = table("time;kettle", lambda t, w: f"{t};1,234")
    with pytest.raises(Undecided, match="decimal mark"):
        read_files(lines)
    assert read_files(lines, decimal="point").watts()[0] == 1234
    assert read_files(lines, decimal="comma").watts()[0] == pytest.approx(1.234)


@pytest.mark.parametrize("cell", ["", "NULL", "?", "unavailable", "n/a", "inf", "-9999", "#DIV/0!"])
def test_a_cell_without_a_reading_leaves_a_gap(read_files, cell):
    result = read_files(table(row=lambda t, w: f"{t},{cell if t == TIMES[2] else w}"))
    assert np.flatnonzero(np.isnan(result.watts())).tolist() == list(range(30, 45))
    assert ("#DIV/0!" in result.notes) == (cell == "#DIV/0!")


def test_a_file_with_a_column_for_each_half_hour_is_turned_round(read_files):
    header = ",".join(f"{time:%H:%M}" for time in TIMES)
    rows = [f"2021-05-{day},{','.join(map(str, WATTS))}" for day in (14, 15)]
    result = read_files({"kettle.csv": [f"date,{header}", *rows]})
    assert list(result.days["kettle"]) == ["2021-05-14", "2021-05-15"]
    np.testing.assert_allclose(result.watts(), CURVE)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (["name,age", "Ann,7"], {}, "no column of dates and times"),
        (["time,kettle", "0,5", "1,6"], {}, "'0' in column 'time' is no date"),
        (CLEAN[:1], {}, "no rows of readings"),
        (["date,kettle", "2021-05-14,5"], {}, "no times of day"),
        (table(row=lambda t, w: f"201٣-11-04 {t:%H:%M},{w}"), {}, "is no date and time"),
        (table("time,voltage"), {}, "voltage: Not a power reading"),
        ([CLEAN[0], *(f"2021-05-{day} 00:00,5" for day in range(10, 20))], {}, "24 hours apart"),
        ([*CLEAN, "2099-01-01 00:00,5"], {}, "from 2021 to 2099"),
        (table(row=lambda t, w: f"1970-01-01 {t:%H:%M},{w}"), {}, "clock that was not set"),
        (CLEAN + [f"about teatime {n},5" for n in range(30)], {}, "about teatime"),
        (table(row=lambda t, w: f"{t},{int(w)},5"), {}, "must be in quotes"),
        (CLEAN, {"timezone": "Mars/Olympus"}, "not a time zone"),
        (CLEAN, {"timezone": "../../etc"}, "not a time zone"),
        (CLEAN, {"unit": "horsepower"}, "unit must be one of"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_the_cause(read_files, content, options, cause):
    with pytest.raises(BadInput, match=cause):
        read_files(content, **options)
