"""However the troubles combine, a file gives its minutes; however it is damaged, it gives minutes or a message."""

import csv
import datetime as dt
import io
from contextlib import suppress

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotations.errors import BadInput

quickly = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
MIDNIGHT = dt.datetime(2021, 5, 14, tzinfo=dt.UTC)
TIMES = [
    {"time": "%Y-%m-%d %H:%M:%S"},
    {"Timestamp": "%Y-%m-%dT%H:%M:%S.000Z"},
    {"Date": "%d.%m.%Y", "Time": "%H:%M"},
    {"DATE/TIME": "%m/%d/%Y %I:%M %p"},
    {"date": "%d %b %Y", "time": "%I:%M:%S %p"},
]


@st.composite
def saved(draw):
    """The bytes of a file, and the watts that each of its channels has from midnight on."""
    minutes = draw(st.integers(8, 20))
    readings = st.lists(st.integers(-20, 50_000).map(lambda tenths: tenths / 10), min_size=minutes, max_size=minutes)
    watts = {"oven": draw(readings), "tv": draw(readings)}
    times, mark = draw(st.sampled_from(TIMES)), draw(st.sampled_from(".,"))
    unit, scale = draw(st.sampled_from([("W", 1), ("kW", 1000)]))

    def when(minute):
        return [(MIDNIGHT + dt.timedelta(minutes=minute)).strftime(spelling) for spelling in times.values()]

    def cell(name, minute):
        return f"{watts[name][minute] / scale:.4f}".replace(".", mark)

    if draw(st.booleans()):
        header = [*times, *(f"{name} ({unit})" for name in watts)]
        rows = [[*when(minute), *(cell(name, minute) for name in watts)] for minute in range(minutes)]
    else:
        header = [*times, "appliance", f"power_{unit}"]
        rows = [[*when(minute), name, cell(name, minute)] for minute in range(minutes) for name in watts]
    rows = list(draw(st.permutations(rows)))
    if draw(st.booleans()):
        header, rows = ["", *header], [[number, *row] for number, row in enumerate(rows)]
    for clutter in draw(st.lists(st.sampled_from([[], header, [""] * len(header)]), max_size=2)):
        rows.insert(draw(st.integers(1, len(rows))), clutter)
    title = draw(st.sampled_from([[], [["Küche"]], [["Meter export"], []]]))
    out = io.StringIO()
    dialect = {"delimiter": draw(st.sampled_from(",;\t|")), "lineterminator": draw(st.sampled_from(["\n", "\r\n"]))}
    csv.writer(out, **dialect).writerows([*title, header, *rows])
    return out.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))), watts


@quickly
@given(file=saved())
def test_any_mix_of_spellings_gives_the_same_minutes(read_files, file):
    content, watts = file
    result = read_files(content)
    assert set(result.days) == set(watts)
    for name, values in watts.items():
        np.testing.assert_allclose(result.watts(name), values + [np.nan] * (1440 - len(values)), atol=0.01)


@quickly
@given(file=saved(), data=st.data())
def test_a_damaged_file_gives_whole_days_or_a_message(read_files, file, data):
    content = bytearray(file[0])
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(content)))
        junk = st.binary(max_size=3) | st.sampled_from([b'"', b"\n", b",", b";", b"9999", b"1e999", b"-"])
        content[at : at + data.draw(st.sampled_from([0, 1, 20, 2000]))] = data.draw(junk)
    with suppress(BadInput):
        days = [day.watts for days in read_files(bytes(content)).days.values() for day in days.values()]
        assert days
        assert all(len(watts) == 1440 and not np.isinf(watts).any() for watts in days)
