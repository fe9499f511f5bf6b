"""How readings become minutes and days."""

import datetime as dt
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotations.errors import BadInput
from annotations.readings import limits, spool
from annotations.tabular import text

MIDNIGHT = 1_620_950_400  # 2021-05-14 UTC
NAN = np.nan


def log(readings, header="unix,fridge"):
    return [header, *(f"{MIDNIGHT + second},{value}" for second, value in readings)]


def covered(watts):
    return np.flatnonzero(~np.isnan(watts)).tolist()


def test_a_minute_is_the_time_weighted_mean_of_its_covered_part(read_files):
    watts = read_files(log([(30, 100), (50, 400), (70, 10), (90, 40)])).watts()
    np.testing.assert_allclose(watts[:3], [200, (400 * 10 + 10 * 20 + 40 * 20) / 50, NAN])


@pytest.mark.parametrize(("step", "wait", "minutes"), [(10, 120, 3), (10, 130, 2), (60, 180, 9), (60, 240, 7)])
def test_a_reading_holds_unless_the_next_is_over_two_minutes_and_three_steps_away(read_files, step, wait, minutes):
    seconds = [*range(0, 6 * step, step), 5 * step + wait]
    assert len(covered(read_files(log((second, 5) for second in seconds)).watts())) == minutes


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    waits=st.lists(st.sampled_from([1, 7, 59, 120, 121, 900, 40_000, 200_000]), max_size=12),
    seed=st.integers(0, 99),
    start=st.integers(86_000, 86_400),
)
def test_any_order_and_any_cut_into_pieces_gives_what_second_by_second_counting_does(
    read_files, monkeypatch, waits, seed, start
):
    monkeypatch.setattr(text, "BLOCK_BYTES", 300)
    monkeypatch.setattr(spool, "WINDOW_ROWS", 5)
    random = np.random.default_rng(seed)
    seconds = start + np.cumsum([step for wait in [1, *waits] for step in [wait, *[10] * 7]])
    values = np.where(random.random(len(seconds)) < 0.1, NAN, random.integers(-5, 3000, len(seconds)))
    each_second = np.full((seconds[-1] // 86_400 + 2) * 86_400, NAN)
    for second, wait, value in zip(seconds, [*np.diff(seconds), 999], values, strict=True):
        each_second[second : second + (wait if wait <= 120 else 10)] = value
    expected = np.ma.masked_invalid(each_second).reshape(-1, 1440, 60).mean(axis=2).filled(NAN)

    days = read_files(log(random.permutation(np.array([seconds, values], object).T)), logged="in-steps").days["fridge"]
    dates = {str(dt.date(2021, 5, 14) + dt.timedelta(n)): watts for n, watts in enumerate(expected) if covered(watts)}
    assert list(days) == list(dates)
    for date, watts in dates.items():
        np.testing.assert_allclose(days[date].watts, watts, rtol=1e-6, atol=1e-6)


def test_energy_per_interval_follows_a_step_that_changes_within_the_file(read_files):
    slow, fast = range(0, 7200, 600), [*range(7200, 10_800, 60), *range(11_400, 18_000, 60)]
    watts = read_files(log([*((s, 100) for s in slow), *((s, 10) for s in fast)], "unix,fridge Wh")).watts()
    assert covered(watts) == [*range(180), *range(190, 300)]
    np.testing.assert_allclose(watts[covered(watts)], 600)


@pytest.mark.parametrize(
    ("totals", "watts"),
    [
        ([812.5, 812.501, 812.503, 812.503, 812.504], [60, 120, 0, 60]),
        ([812.5, 812.501, 0.002, 0.003, 0.004], [60, 120, 60, 60]),
        ([812.5, 812.501, 300, 300.001, 300.002], [60, NAN, 60, 60]),
        ([812.5, 812.501, 0, 812.503, 812.504], [60, 60, 60, 60]),
        ([812.5, 812.502, "NULL", 812.504, 812.505], [120, 60, NAN, 60]),
        ([812.5, 812.502, 812.501, 812.503, 812.504], [120, -60, 120, 60]),
    ],
    ids=["steady", "reset", "new meter", "drops out once", "missing", "jitter"],
)
def test_a_running_total_becomes_watts(read_files, totals, watts):
    result = read_files(log(zip(range(0, 300, 60), totals, strict=True), "unix,boiler total (kWh)"))
    np.testing.assert_allclose(result.watts()[:5], [*watts, NAN], atol=1e-3)


def test_the_values_tell_a_running_total_from_energy_per_interval_and_she_can_overrule_that(read_files):
    lines = log(((60 * n, f"{n + 50},{n % 2}") for n in range(30)), "unix,heater Wh,total Wh")
    assert {name: one.unit for name, one in read_files(lines).series.items()} == {"heater": "Wh-total", "total": "Wh"}
    assert read_files(lines, units={"heater": "Wh"}).watts("heater")[0] == 3000


def test_watts_are_assumed_aloud_and_an_option_fills_in_only_where_the_file_is_silent(read_files):
    lines = log([(0, "2,2"), (60, "2,2")], "unix,fridge,oven (W)")
    plain, chosen = read_files(lines), read_files(lines, unit="kW")
    assert "No unit is given for fridge, so watts are assumed" in plain.notes
    assert [one.unit_source for one in plain.series.values()] == ["assumed", "header"]
    assert (chosen.watts("fridge")[0], chosen.watts("oven")[0]) == (2000, 2)


def test_what_is_not_power_is_left_out_with_a_reason_and_can_be_brought_back(read_files):
    others = [
        "Voltage",
        "leg1v",
        "Current (A)",
        "oven_A",
        "Reactive power",
        "PF",
        "Frequency",
        "Temp °C",
        "cost",
        "air1",
    ]
    kept = ["oven_W", "Current power", "Plug A", "idle"]
    lines = log(
        [(second, ",".join(["5"] * 9 + ["", "5", "5", "5", "0"])) for second in (0, 60)],
        ",".join(["unix", *others, *kept]),
    )
    result = read_files(lines)
    assert list(result.left_out) == others
    assert list(result.series) == ["oven", "Current power", "Plug A", "idle"]
    assert read_files(lines, units={"leg1v": "kW"}).watts("leg1v")[0] == 5000


ON_CHANGE = [(0, 1), (28_800, 45), (28_921, 2000), (30_250, 90), (33_000, 1), (50_017, 1500), (50_400, 1), (86_399, 2)]


def test_a_log_written_on_change_is_recognised_and_she_can_say_otherwise(read_files):
    result = read_files(log(ON_CHANGE))
    assert len(covered(result.watts())) == 1440
    assert "logged on change" in result.notes
    assert len(covered(read_files(log(ON_CHANGE), logged="in-steps").watts())) < 1000


def test_outages_of_a_restless_load_are_not_mistaken_for_a_log_on_change(read_files):
    seconds = [second for second in range(0, 86_400, 60) if second // 7200 % 2]
    assert len(covered(read_files(log((second, 200 + second % 97) for second in seconds)).watts())) == 720


def test_a_stray_early_row_does_not_hold_for_years(read_files):
    result = read_files(log([(946_684_800 - MIDNIGHT, 7), *ON_CHANGE]), logged="on-change")
    assert list(result.days["fridge"]) == ["2000-01-01", "2021-05-14"]


def test_too_many_days_are_refused_before_they_are_made(read_files, monkeypatch):
    monkeypatch.setattr(limits, "CHANNEL_DAYS", 100)
    with pytest.raises(BadInput, match="limit is 100"):
        read_files(log((80 * 86_400 * n, n) for n in range(3)), logged="on-change")


def test_a_column_logged_less_often_than_its_table_has_no_gaps_between_readings(read_files):
    result = read_files(log(((60 * n, f"5,{'' if n % 15 else 7}") for n in range(1440)), "unix,fridge,oven"))
    assert (result.watts("oven") == 7).all()


def clock_change(zone, date, step, spell):
    """A local day on which each row's watts are its minute of the day."""
    start, end = (dt.datetime.combine(date + dt.timedelta(n), dt.time(), ZoneInfo(zone)).timestamp() for n in (0, 1))
    seconds = range(int(start), int(end), 60 * step)
    return [f"{spell(dt.datetime.fromtimestamp(s, ZoneInfo(zone)))},{(s - int(start)) // 60}" for s in seconds]


def wall(time):
    return f"{time:%Y-%m-%d %H:%M}"


CHANGES = [
    ("America/Chicago", dt.date(2018, 11, 4), [(0, -300), (120, -360)], 1500),
    ("Europe/London", dt.date(2021, 3, 28), [(0, 0), (60, 60)], 1380),
    ("Australia/Adelaide", dt.date(2021, 4, 4), [(0, 630), (180, 570)], 1500),
]


@pytest.mark.parametrize(("zone", "date", "clock", "minutes"), CHANGES)
@pytest.mark.parametrize(
    ("spell", "arrange", "step", "told"),
    [
        (wall, list, 1, True),
        (wall, reversed, 1, True),
        (wall, lambda rows: sorted(rows, key=lambda row: row[:16]), 1, True),
        (wall, lambda rows: rows + rows, 15, True),
        (wall, list, 60, True),
        (lambda time: int(time.timestamp()), sorted, 1, True),
        (dt.datetime.isoformat, sorted, 1, False),
    ],
    ids=["wall", "newest first", "sorted by wall", "twice", "hourly", "Unix", "own offsets"],
)
def test_a_day_on_which_the_clocks_change_has_each_minute_in_its_place(
    read_files, monkeypatch, zone, date, clock, minutes, spell, arrange, step, told
):
    monkeypatch.setattr(text, "BLOCK_BYTES", 2000)
    rows = arrange(clock_change(zone, date, step, spell))
    (day,) = read_files(["time,oven", *rows], timezone=zone if told else "Asia/Tokyo").days["oven"].values()
    assert (day.date, day.clock) == (date, clock)
    assert day.start == dt.datetime.combine(date, dt.time(), ZoneInfo(zone))
    assert day.watts.tolist() == [minute // step * step for minute in range(minutes)]


def test_a_day_whose_midnight_was_skipped_starts_at_one(read_files):
    rows = clock_change("America/Sao_Paulo", dt.date(2017, 10, 15), 1, wall)
    (day,) = read_files(["time,oven", *rows], timezone="America/Sao_Paulo").days["oven"].values()
    assert (day.clock, day.watts.tolist()) == ([(0, -120)], list(range(1380)))


def test_rows_in_a_skipped_hour_are_left_out_aloud(read_files):
    result = read_files(["time,oven", *clock_change("UTC", dt.date(2021, 3, 28), 1, wall)], timezone="Europe/London")
    assert result.watts(date="2021-03-28").tolist() == [*range(60), *range(120, 1440)]
    assert "clocks skipped are left out: 60" in result.notes
