import pytest
from playwright.sync_api import expect

from annotations.models import Judgment
from tests.browser.workbench.annotator import BLOCK, SPIKE, WASH, newest


@pytest.mark.parametrize("density", [1, 2.5])
def test_strokes_store_the_very_minutes_under_the_pointer_zoomed_out_and_in(bench, density):
    ann = bench(device_scale_factor=density)
    ann.drag(300.5, 359.5)
    ann.drag(420.5, 340.5)
    ann.drag(1400.5, 1460)
    ann.drag(-20, 29.5)
    ann.button("Eraser").click()
    ann.drag(320.5, 329.5)
    ann.drag(400.5, 409.5)
    assert ann.submit() == [[0, 30], [300, 320], [330, 400], [410, 421], [1400, 1440]]
    expect(ann.button("Eraser")).to_have_attribute("aria-pressed", "true")

    ann.zoom(700, 730)
    ann.sees(".span", "11:40–12:10")
    ann.click(703.5)
    ann.drag(710.9, 712.1)
    ann.drag(715.5, 718.5)
    ann.drag(716.5, 716.9, button="right")
    ann.drag(727.5, 735)
    assert ann.submit() == [[703, 704], [710, 713], [715, 716], [717, 719], [727, 730]]


def test_strokes_snap_to_power_steps_unless_told_not_to(bench):
    ann = bench()
    ann.drag(594.5, 666.5)
    ann.drag(894.5, 906.5)
    assert ann.submit() == [BLOCK, SPIKE]
    assert newest().tools == {"pencil": 2, "snap": 2}

    ann.page.keyboard.down("Shift")
    ann.drag(594.5, 666.5)
    ann.page.keyboard.up("Shift")
    ann.keys("s")
    ann.drag(894.5, 906.5)
    assert ann.submit() == [[594, 667], [894, 907]]


def test_edges_move_by_dragging_and_by_keys_and_every_edit_can_be_undone(bench):
    ann = bench()
    ann.drag(300.5, 399.5)
    ann.keys("ArrowRight", "ArrowRight", "ArrowLeft")
    ann.drag(300, 340)
    ann.keys("Shift+ArrowLeft")
    ann.drag(480.5, 519.5)
    ann.drag(520, 656)
    ann.keys("c", "Control+z", "Control+z", "Control+y")
    assert ann.submit() == [[330, 401], [480, 660]]

    ann.drag(300.5, 399.5)
    ann.drag(420.5, 449.5)
    ann.drag(400, 430)
    ann.drag(700.5, 711.5)
    ann.keys("Shift+ArrowLeft", "Shift+ArrowLeft")
    assert ann.submit() == [[300, 450], [700, 701]]


def test_one_click_marks_a_burst_and_a_line_marks_all_above_it(bench):
    ann = bench()
    ann.keys("b")
    for minute in (630, 904, 1150, 400, 610):
        ann.click(minute)
    assert ann.submit() == [SPIKE, WASH]
    assert newest().tools == {"burst": 4}
    ann.drag(1110, 650)
    assert ann.submit() == [BLOCK, SPIKE, WASH]

    ann.keys("p")
    ann.drag(20.5, 39.5)
    ann.keys("t")
    ann.drag_between(ann.at(400, 0.1), ann.at(400, 0.95))
    ann.sees(".summary", "in 5 stretches")
    ann.drag_between(ann.at(400, 0.95), ann.at(400, 0.5))
    assert ann.submit() == [[20, 40], BLOCK, SPIKE]

    for label, value in (("Above", "100"), ("At least", "45"), ("Bridge dips", "2")):
        ann.page.get_by_label(label).fill(value)
    ann.keys("Enter")
    assert ann.submit() == [BLOCK, WASH]


def test_an_empty_day_is_an_answer_only_when_it_is_meant(bench):
    ann = bench()
    ann.drag(300.5, 399.5)
    ann.drag(250, 450, button="right")
    ann.keys("Enter")
    ann.sees("#status", "Idle all day")
    assert not Judgment.objects.exists()
    ann.button("Idle all day").click()
    assert ann.submit() == []
    ann.sees(".summary", "Nothing marked yet")


def test_the_keyboard_alone_does_it_all(bench):
    ann = bench()
    ann.keys("ArrowDown", "Space", "ArrowDown", "Space", "ArrowDown", "Space", "Space")
    ann.keys("End", "Space", "Shift+ArrowLeft", "Space")
    ann.keys("b", "ArrowUp", "ArrowLeft", "Space")
    ann.keys("Home", ".", "ArrowLeft", "Escape", "e", "Shift+ArrowRight", "Space", "ArrowRight", "Space")
    assert ann.submit() == [[599, 609], [610, 660], SPIKE, WASH, [1430, 1440]]

    ann.keys("p", "ArrowDown", "Space", "ArrowDown")
    assert ann.submit() == [BLOCK], "A stroke that is on screen is sent, even if it was not ended."

    ann.keys("t", "Space", "Home", ".", "Delete")
    assert ann.submit() == [SPIKE, [1100, 1120], [1122, 1160]]


def test_a_finger_and_a_pen_paint_and_two_fingers_zoom(bench):
    ann = bench(viewport={"width": 820, "height": 1180}, has_touch=True, is_mobile=True, device_scale_factor=2)
    ann.fingers([590, 630, 675])
    ann.pen(300.5, 399.5)
    ann.fingers([630, 540, 360], [810, 900, 1080])
    ann.view = (540, 900)
    ann.fingers([760.5, 780, 799.5])
    ann.page.touchscreen.tap(*ann.at(850.5))
    assert ann.submit() == [[300, 400], BLOCK, [760, 800], [850, 851]]


def test_two_questions_share_one_curve(bench, lab):
    questions = [{"name": name, "kind": "intervals", "prompt": f"When {name}?"} for name in ("active", "heating")]
    ann = bench(lab.job(lab.days(1), lab.ask(*questions, medium="curve")))
    ann.drag(300.5, 399.5)
    ann.keys("Enter")
    ann.sees("#status", "When heating?")
    ann.drag(320.5, 349.5)
    ann.submit()
    assert newest().answers == {"active": [[300, 400]], "heating": [[320, 350]]}
