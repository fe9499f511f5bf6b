import datetime as dt
import io

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from tests.browser.workbench.annotator import SPIKE, busy_day
from tests.browsing import scrolls_sideways, serious_findings

CURVE, OVERLAY = (0x00, 0x72, 0xB2), (0xCC, 0x79, 0xA7)


def heights(element, colour=CURVE):
    """For each column of a screenshot, how far up the colour reaches, from 0 to 1."""
    pixels = imread(io.BytesIO(element.screenshot()))[..., :3] * 255
    inked = np.abs(pixels - colour).max(axis=2) < 3
    return np.where(inked.any(axis=0), 1 - inked.argmax(axis=0) / len(inked), np.nan)


def height_near(element, minute, colour=CURVE):
    columns = heights(element, colour)
    at = round(len(columns) * minute / 1440)
    return np.nanmax(columns[at - 2 : at + 3])


def test_the_curve_is_drawn_truthfully(bench):
    ann = bench()
    ann.sees(".curve-head", "KettleSaturday 1 May 2021")
    assert height_near(ann.area, 400) < 0.02
    assert np.isnan(heights(ann.area)[len(heights(ann.area)) * 230 // 1440])
    for minute, text in ((600.5, "10:00 · 2,000 W"), (599.5, "09:59 · 3 W"), (230.5, "03:50 · no reading")):
        ann.page.mouse.move(*ann.at(minute))
        ann.sees(".readout", text)
    ann.keys("l")
    ann.settle()
    assert height_near(ann.area, 400) == pytest.approx(np.arcsinh(3) / np.arcsinh(2000) / 1.08, abs=0.01)

    ann.keys("l")
    ann.zoom(1080, 1200)
    ann.page.mouse.move(0, 0)
    ann.settle()
    assert np.nanmax(heights(ann.area)) == pytest.approx(1 / 1.08, abs=0.01)
    ann.sees(".week-head", "One scale, to 300 W")


def test_the_view_moves_by_wheel_keys_and_overview(bench):
    ann = bench()
    ann.page.mouse.move(*ann.at(SPIKE[0] + 0.5))
    for _ in range(9):
        ann.page.mouse.wheel(0, -240)
    ann.sees(".span", "14:54–15:05")
    ann.click(SPIKE[0] + 0.5)

    ann.keys("0")
    ann.zoom(720, 840)
    ann.keys("d", "d", "a")
    ann.sees(".span", "12:30–14:30")
    box = ann.page.locator(".overview").bounding_box()
    ann.drag_between((box["x"] + box["width"] * 810 / 1440, box["y"] + 9), (box["x"], box["y"] + 9))
    ann.sees(".span", "00:00–02:00")
    assert ann.submit() == [SPIKE]


def test_the_week_has_one_scale_and_lays_a_day_over_the_curve(bench, lab):
    days = lab.days(9, watts=busy_day())
    days[2].set_watts(np.roll(busy_day(), 120) / 2)
    days[2].save()
    ann = bench(lab.job([days[0], days[7]]))
    week = ann.page.locator(".week button")
    expect(week).to_contain_text(["Sun 2", "Mon 3", "Tue 4", "Wed 5", "Thu 6", "Fri 7", "Sat 8"])
    first, second = (week.nth(at).locator("canvas") for at in (0, 1))
    assert height_near(second, 750) == pytest.approx(height_near(first, 630) / 2, abs=0.04)

    week.nth(1).click()
    assert height_near(ann.area, 750, OVERLAY) == pytest.approx(0.5 / 1.08, abs=0.01)
    ann.page.mouse.move(*ann.at(750.5))
    ann.sees(".readout", "12:30 · 3 W · Mon 3 May: 1,000 W")
    ann.keys("i")
    ann.submit()
    expect(week).to_contain_text(["Sun 2", "Mon 3", "Tue 4", "Wed 5", "Thu 6", "Fri 7", "Sun 9"])


@pytest.mark.parametrize(
    ("date", "start", "clock", "length", "times"),
    [
        ("2021-03-28", "2021-03-28T00:00Z", [[0, 0], [60, 60]], 1380, ["00:30 (UTC+00:00)", "02:30 (UTC+01:00)"]),
        ("2021-10-31", "2021-10-30T22:00Z", [[0, 120], [180, 60]], 1500, ["02:30 (UTC+02:00)", "02:30 (UTC+01:00)"]),
    ],
)
def test_a_day_on_which_the_clocks_change_has_all_its_minutes(bench, lab, date, start, clock, length, times):
    day, _ = lab.days(2, first=dt.date.fromisoformat(date))
    day.content = {"start": start, "clock": clock}
    day.set_watts(np.full(length, 5.0))
    day.save()
    ann = bench(lab.job([day]), length, timezone_id="Asia/Tokyo")
    ann.sees(".span", "00:00–24:00")
    change = clock[1][0]
    for minute, time in zip((change - 30, change + 30), times, strict=True):
        ann.page.mouse.move(*ann.at(minute + 0.5))
        ann.sees(".readout", time)
    ann.keys("1")
    ann.page.mouse.move(*ann.at(length - 840 + 0.5))
    expect(ann.page.locator(".readout")).to_contain_text("10:00")
    expect(ann.page.locator(".readout")).to_contain_text("2,000 W")
    ann.drag(change - 29.5, change + 29.5)
    ann.drag(length - 19.5, length + 10)
    assert ann.submit() == [[change - 30, change + 30], [length - 20, length]]


def test_a_phone_shows_every_spike_and_does_not_scroll_sideways(bench):
    ann = bench(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    assert height_near(ann.area, SPIKE[0]) == pytest.approx(0.75 / 1.08, abs=0.02)
    assert height_near(ann.page.locator(".week canvas").last, SPIKE[0]) == pytest.approx(0.75 / 1.08, abs=0.05)
    ann.button("Threshold").tap()
    ann.area.tap()
    ann.sees(".summary", "2 stretches")
    ann.area.evaluate("(area) => area.scrollIntoView({block: 'center'})")
    assert height_near(ann.area, SPIKE[0]) == pytest.approx(0.75 / 1.08, abs=0.02), "A mark does not hide it."
    ann.button("Instructions").tap()
    ann.settle()
    assert not scrolls_sideways(ann.page)


def test_the_page_is_accessible_in_light_and_dark_and_loads_its_scripts_at_once(bench):
    ann = bench()
    scripts = "performance.getEntriesByType('resource').map(({name}) => name).filter((name) => name.endsWith('.js'))"
    preloaded = ann.page.locator("link[rel=modulepreload]").evaluate_all("(links) => links.map(({href}) => href)")
    assert sorted(ann.page.evaluate(scripts)) == sorted(preloaded)
    assert not [name for name in preloaded if "choice" in name or "text" in name]

    ann.keys("h", "t", "1")
    ann.settle()
    assert serious_findings(ann.page) == []
    ann.page.emulate_media(color_scheme="dark")
    assert serious_findings(ann.page) == []
    ann.keys("?")
    ann.sees("#keys", "Hold the previous or next edge")
    assert serious_findings(ann.page) == []
