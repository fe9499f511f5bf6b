"""A person at the workbench. Everything goes through real input events, aimed by what is on the screen."""

import numpy as np
from playwright.sync_api import expect

from annotations.models import Judgment

BLOCK, SPIKE, WASH, GAP = [600, 660], [900, 901], [1100, 1160], [200, 260]


def busy_day():
    """On a 3 W standby: a block, a one-minute spike, a wash that pauses for two minutes, and an hour unread."""
    watts = np.full(1440, 3.0)
    watts[slice(*BLOCK)], watts[slice(*SPIKE)], watts[slice(*WASH)], watts[slice(*GAP)] = 2000, 1500, 300, np.nan
    watts[1120:1122] = 3
    return watts


class Annotator:
    def __init__(self, page, length=1440):
        self.page, self.view = page, (0, length)
        self.area = page.locator(".area").first
        self.devtools = page.context.new_cdp_session(page)

    def at(self, minute, depth=0.5):
        """The place of a minute on the screen; 12.5 is the middle of minute 12."""
        box, (first, last) = self.area.bounding_box(), self.view
        return box["x"] + box["width"] * (minute - first) / (last - first), box["y"] + box["height"] * depth

    def drag(self, start, end, **options):
        self.drag_between(self.at(start), self.at(end), **options)

    def drag_between(self, start, end, **options):
        self.page.mouse.move(*start)
        self.page.mouse.down(**options)
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up(**options)

    def click(self, minute):
        self.page.mouse.click(*self.at(minute))

    def fingers(self, *paths):
        """Each path is one finger's minutes, from touching to lifting."""
        for step, minutes in enumerate(zip(*[[self.at(minute) for minute in path] for path in paths], strict=True)):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(minutes)]
            kind = "touchMove" if step else "touchStart"
            self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def pen(self, start, end):
        for kind, minute in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            x, y = self.at(minute)
            event = {"type": kind, "x": x, "y": y, "pointerType": "pen", "button": "left", "clickCount": 1}
            self.devtools.send("Input.dispatchMouseEvent", event | {"buttons": int(kind != "mouseReleased")})

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def zoom(self, first, last):
        self.keys("z")
        self.drag(first + 0.5, last - 0.5)
        self.keys("p")
        self.view = (first, last)

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text, timeout=15_000)

    def submit(self):
        """Presses Enter, and returns the ranges that the server stored."""
        with self.page.expect_response("**/submit/") as reply:
            self.keys("Enter")
        assert reply.value.ok, reply.value.text()
        self.settle()
        return newest().answers.get("active")

    def settle(self):
        """Until the page waits for nothing and has been drawn."""
        self.page.locator("body:not([aria-busy=true])").wait_for()
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def newest():
    return Judgment.objects.latest("pk")
