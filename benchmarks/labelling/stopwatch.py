"""Times a site from inside the page, up to the moment when the frame with the curve has been drawn."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page

from benchmarks.labelling.site import Site

WATCH = """
window.sightings = [];
addEventListener("click", (event) => (window.clicked = event.timeStamp), true);
let last;
(function look() {
  const curve = (%s);
  if (curve && curve !== last) {
    last = curve;
    const afterFrame = new MessageChannel();
    afterFrame.port1.onmessage = () => sightings.push(performance.now());
    afterFrame.port2.postMessage(0);
  }
  requestAnimationFrame(look);
})();
"""
SCRIPT_BYTES = """
performance.getEntriesByType("resource").filter(({ name }) => /\\.m?js($|\\?)/.test(name))
  .reduce((sum, { transferSize }) => sum + transferSize, 0)
"""
COUNT_FRAMES = """
window.fed = [];
let fresh = false;
for (const name of ["pointermove", "wheel"]) addEventListener(name, () => (fresh = true));
(function count(time) {
  if (fresh) fed.push(time);
  fresh = false;
  window.counter = requestAnimationFrame(count);
})();
"""
GESTURE_SECONDS = 3


@contextmanager
def visit(browser: Browser, site: Site, density: int = 1) -> Iterator[Page]:
    """The labelling page with its first curve, opened with an empty cache."""
    storage = [{"name": name, "value": value} for name, value in site.storage.items()]
    context = browser.new_context(
        viewport={"width": 1440, "height": 900},
        device_scale_factor=density,
        storage_state={"cookies": [], "origins": [{"origin": site.origin, "localStorage": storage}]},
    )
    try:
        context.add_cookies(
            [{"name": name, "value": value, "url": site.origin} for name, value in site.cookies.items()]
        )
        context.add_init_script(WATCH % site.curve)
        page = context.new_page()
        # The browser itself refuses these. Routing every request through Python would slow both sites down.
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.setBlockedURLs", {"urls": ["*/heidi-tips*", "https://*"]})
        page.goto(site.work_url, wait_until="commit")
        _wait_for_curve(page, 1)
        yield page
    finally:
        context.close()


def open_ms(page: Page) -> float:
    return page.evaluate("sightings[0]")


def script_bytes(page: Page) -> int:
    return page.evaluate(SCRIPT_BYTES)


def submit_ms(page: Page, site: Site) -> float:
    """Marks a stretch as a person would, then times the click on Submit."""
    for key in site.prepare_keys:
        page.keyboard.press(key)
    left, right, y = _across(page, site)
    page.mouse.move(left, y)
    page.mouse.down()
    page.mouse.move(right, y, steps=5)
    page.mouse.up()
    page.wait_for_timeout(300)
    seen = page.evaluate("sightings.length")
    page.click(site.submit_button)
    _wait_for_curve(page, seen + 1)
    elapsed = page.evaluate(f"sightings[{seen}] - clicked")
    page.wait_for_timeout(300)
    return elapsed


def painting_fps(page: Page, site: Site) -> float:
    left, right, y = _across(page, site)
    stroke = {"x": left, "y": y, "xDistance": right - left, "gestureSourceType": "touch"}
    page.keyboard.press("c")
    page.get_by_text("Nothing marked yet").wait_for()
    rate = _fps(page, stroke, right - left)
    page.get_by_text("marked in 1 stretch").wait_for()
    return rate


def zooming_fps(page: Page, site: Site) -> float:
    """From the whole day, where a frame has the most minutes to draw, to a third of it."""
    left, _, y = _across(page, site)
    before = page.inner_text(".span")
    rate = _fps(page, {"x": left, "y": y, "yDistance": 360, "gestureSourceType": "mouse"}, 360)
    if page.inner_text(".span") == before:
        raise RuntimeError("The wheel did not zoom.")
    return rate


def _fps(page: Page, gesture: dict, pixels: float) -> float:
    """Frames a second during a gesture that the browser itself plays. A frame with no new input is not counted."""
    page.evaluate(COUNT_FRAMES)
    speed = round(pixels / GESTURE_SECONDS)
    page.context.new_cdp_session(page).send("Input.synthesizeScrollGesture", gesture | {"speed": speed})
    times = page.evaluate("cancelAnimationFrame(counter), fed")
    return 1000 * (len(times) - 1) / (times[-1] - times[0])


def _across(page: Page, site: Site) -> tuple[float, float, float]:
    box = page.locator(site.plot).first.bounding_box()
    return box["x"] + 0.3 * box["width"], box["x"] + 0.6 * box["width"], box["y"] + box["height"] / 2


def _wait_for_curve(page: Page, count: int) -> None:
    page.wait_for_function(f"() => window.sightings?.length >= {count}", polling=100, timeout=120_000)
