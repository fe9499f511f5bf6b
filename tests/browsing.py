"""Drives the pages in the Chromium that is on PATH."""

import shutil
from pathlib import Path

AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def find_chromium():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


def watch(page, address, problems):
    """Collect script errors, console errors and requests to other hosts. An answer of 4xx is not a problem."""

    def on_console(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            problems.append(message.text)

    def on_request(request):
        if not request.url.startswith((address, "data:", "blob:")):
            problems.append(f"Request to {request.url}")

    def on_response(response):
        if response.status >= 500 or (response.status == 404 and "/static/" in response.url):
            problems.append(f"{response.status} from {response.url}")

    page.on("console", on_console)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", on_request)
    page.on("response", on_response)


def serious_findings(page):
    """What axe-core finds to be serious or critical."""
    page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]


def scrolls_sideways(page):
    """Once the charts have followed the window's size."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
