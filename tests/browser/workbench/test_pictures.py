import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from crowdtruth.library import adopt
from tests.browser.workbench.annotator import newest
from tests.browsing import scrolls_sideways, serious_findings
from tests.specimens import SQUARE, picture, video


def red_corners(ann):
    """Where the square is on the screen, as the eye finds it."""
    ann.page.locator(".sheet img").evaluate("(image) => image.decode()")
    ann.settle()
    screen = np.asarray(Image.open(io.BytesIO(ann.page.screenshot())).convert("RGB")).astype(int)
    rows, columns = np.nonzero(np.abs(screen - [208, 32, 32]).sum(axis=2) < 30)
    return (int(columns.min()), int(rows.min())), (int(columns.max()) + 1, int(rows.max()) + 1)


def at(ann, selector, x, y=0.5):
    box = ann.page.locator(selector).first.bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def touch(ann, *paths):
    for step, places in enumerate(zip(*paths, strict=True)):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        kind = "touchMove" if step else "touchStart"
        ann.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    ann.devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_box_is_right_at_any_zoom_and_can_be_adjusted(bench, lab):
    ann = bench(lab.job([picture(lab), picture(lab, 1500, 2400), picture(lab)], adopt(lab.activity, "FlowerEx")))
    corners = red_corners(ann)
    ann.page.mouse.move(*np.mean(corners, axis=0).tolist())
    ann.page.mouse.wheel(0, -450)
    ann.sees(".media-bar", "3.9×")
    ann.drag_between(corners[0], (corners[0][0] - 40, corners[0][1] + 30), button="middle")
    ann.drag_between(*red_corners(ann))
    ann.keys(*"Rose 1", "Enter", "Tab", "Tab", "1", "1")
    assert serious_findings(ann.page) == []
    ann.submit()
    assert newest().answers == {
        "flowers": [{"box": pytest.approx(SQUARE, abs=0.001), "name": "rose 1"}],
        "flower_count": ["1"],
        "type_count": ["1"],
    }

    ann.drag_between(*reversed(red_corners(ann)))
    ann.drag_between(at(ann, ".sheet", 0.5, 0.8), at(ann, ".sheet", 1.2, 0.9))
    ann.drag_between(at(ann, ".handle.nw", 0.5), at(ann, ".sheet", 0.25, 0.5))
    ann.drag_between(at(ann, ".sheet", 0.1, 0.1), at(ann, ".sheet", 0.2, 0.2))
    ann.page.mouse.click(*at(ann, ".sheet", 0.65, 0.3))
    ann.keys("Delete", "Control+z", ",", "Delete", "0")
    ann.submit()
    boxes = [{"box": pytest.approx(edges, abs=0.005)} for edges in ([0.25, 0.5, 1, 0.9], SQUARE)]
    assert newest().answers == {"flowers": boxes, "flower_count": ["0"]}

    ann.keys("0", "Enter")
    ann.sees("#status", "Draw a box")
    ann.keys("n")
    ann.submit()
    assert newest().answers == {"flowers": [], "flower_count": ["0"]}


def test_boxes_by_keyboard_alone_and_by_touch_with_feedback(bench, lab):
    template = lab.ask({"name": "pets", "kind": "boxes", "prompt": "Pets?", "options": ["cat", "dog"]}, medium="image")
    units = [picture(lab, 600, 400) for _ in range(2)]
    lab.benchmark(units, {"pets": [{"box": SQUARE, "name": "cat"}]}, template, practice=True)
    lab.run_tasks()
    ann = bench(lab.job(units, template, purpose="practice"), viewport={"width": 390, "height": 800}, has_touch=True)
    size = ann.page.locator(".sheet").bounding_box()
    ann.keys("b", "ArrowRight", "Shift+ArrowDown", "Shift+ArrowDown", "a", "ArrowDown", "Enter")
    ann.submit()
    edges = 0.5 + np.divide([-34, -40, 46, 52], [size["width"], size["height"]] * 2)
    assert newest().answers == {"pets": [{"box": pytest.approx(edges, abs=1e-4), "name": "dog"}]}
    ann.sees(".box.gold", "cat")
    ann.keys("Enter")
    expect(ann.page.locator(".box")).to_have_count(0)

    x, y = np.mean(red_corners(ann), axis=0).tolist()
    touch(ann, [(x - 20, y), (x - 60, y)], [(x + 20, y), (x + 60, y)])
    ann.sees(".media-bar", "3.0×")
    touch(ann, red_corners(ann))
    assert not scrolls_sideways(ann.page)
    ann.submit()
    assert newest().answers == {"pets": [{"box": pytest.approx(SQUARE, abs=0.005), "name": "cat"}]}
    ann.sees("#feedback", "100%")


def test_a_video_plays_seeks_and_takes_stretches(bench, lab):
    ann = bench(lab.job([video(lab), video(lab)], adopt(lab.activity, "VidEventEx")))
    ann.page.get_by_label("Which events are depicted?").fill("Sunrise")
    ann.page.get_by_label("Nothing to add").last.check()
    ann.drag_between(at(ann, ".lane", 0.1), at(ann, ".lane", 0.25))
    ann.drag_between(at(ann, ".lane", 0.25), at(ann, ".lane", 0.3))
    ann.page.mouse.click(*at(ann, ".ruler", 0.75))
    ann.sees(".time", "0:15.0 / 0:20.0")
    grey = """(video) => new Promise((done) => (function look() {
        if (video.seeking || video.readyState < 2) return setTimeout(look, 20);
        const canvas = document.createElement("canvas").getContext("2d");
        canvas.drawImage(video, 0, 0);
        done(canvas.getImageData(5, 5, 1, 1).data[0]);
    })())"""
    assert ann.page.locator("video").evaluate(grey) == pytest.approx(0.75 * 255, abs=6)
    ann.keys(
        "i", "ArrowRight", "ArrowRight", "Shift+ArrowLeft", "o", "Shift+ArrowLeft", "i", ",", "ArrowRight", "Delete"
    )
    assert serious_findings(ann.page) == []
    ann.submit()
    moments = [[20, 60], [150, 160], [168, 169]]
    assert newest().answers == {"depicted": ["sunrise"], "moments": moments, "associated": []}

    ann.sees(".time", "0:00.0")
    ann.keys("End", "ArrowLeft", "i", "Space")
    ann.sees(".time", "0:20.0 /")
    ann.keys("Enter")
    ann.sees(".chip", "0:19.0–0:20.0")
