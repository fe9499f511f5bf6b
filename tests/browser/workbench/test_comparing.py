import pytest
from playwright.sync_api import expect

from annotations.models import Benchmark
from tests.browser.workbench.annotator import BLOCK, WASH, Annotator, busy_day
from tests.browsing import scrolls_sideways, serious_findings

PAINTED = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 1, canvas.width, 1);
  const solid = [...Array(canvas.width).keys()].filter((x) => data[4 * x + 3] === 255);
  const { left, width } = canvas.getBoundingClientRect();
  return [solid[0], solid.at(-1) + 1].map((x) => left + (x * width) / canvas.width);
}"""


def test_practice_shows_the_gold_with_missed_and_extra_minutes_before_going_on(bench, lab):
    days = lab.days(2, watts=busy_day())
    lab.benchmark(days, gold=[BLOCK, WASH], practice=True, note="The wash <b>pauses</b>.")
    ann = bench(lab.job(days, purpose="practice", mix_benchmarks=False))
    ann.drag(170.5, 229.5)
    ann.drag(597.5, 662.5)
    ann.submit()
    ann.sees("#feedback", "Your score: 57%. The expert's note: The wash <b>pauses</b>.")
    ann.sees(".comparison", "Missed: 1 h18:20–19:20Extra: 30 min02:50–03:20")
    assert serious_findings(ann.page) == []

    ann.keys("c", "Control+z", "u")
    ann.drag(1000.5, 1019.5)
    ann.sees(".span", "16:40–17:00")
    ann.button("18:20–19:20").click()
    ann.sees(".span", "17:50–19:50")
    ann.sees(".summary", "2 h marked")
    ann.sees(".date", "1 May")
    ann.button("Continue").click()
    ann.sees(".date", "2 May")
    expect(ann.page.locator(".comparison")).to_have_count(0)
    ann.drag(20.5, 29.5)
    assert ann.submit() == [[20, 30]]


def test_answers_are_stacked_on_the_curves_axis_and_one_can_be_repainted_as_gold(lab, worker, visit):
    [day] = lab.days(1, watts=busy_day())
    job = lab.job([day])
    lab.answer(job, worker, day, [[590, 700]])
    lab.answer(job, lab.member("other"), day, [BLOCK])
    lab.run_tasks()
    ann = Annotator(visit(lab.admin, lab.url(f"units/{day.pk}/")))
    bar = ann.page.locator(".row", has_text="worker").locator("canvas")
    ann.button("Pencil").click()
    ann.zoom(540, 720)
    ann.settle()
    assert bar.evaluate(PAINTED) == pytest.approx([ann.at(590)[0], ann.at(700)[0]], abs=1)
    strip = ann.page.locator(".row", has_text="Share of votes").bounding_box()
    ann.page.mouse.move(ann.at(680.5)[0], strip["y"] + strip["height"] / 2)
    ann.sees(".row-note", "11:20 · Share of votes: 50%")
    assert serious_findings(ann.page) == []

    ann.button("Use this: worker").click()
    ann.drag(700, 680)
    ann.keys("ArrowRight")
    with ann.page.expect_navigation():
        ann.button("Pin as gold").click()
    assert Benchmark.objects.get().pinned == {"active": [[590, 681]]}
    ann.page.set_viewport_size({"width": 390, "height": 844})
    ann.settle()
    assert not scrolls_sideways(ann.page)
