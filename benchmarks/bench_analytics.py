"""All of RelEx imported through the pages of `cafed serve`, and each analytics page opened in Chromium.

Needs CAFED_REAL_DATA.
"""

import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.labelling.ours import create_project
from benchmarks.labelling.site import serving
from benchmarks.report import Figure
from tests import browsing
from tests.services import free_port

PAGES = ["units/", "units/?label=TREATS&uqs_max=0.5", "workers/", "labels/", "judgments/", "jobs/"]
DRAWN = """() => {
    const plots = [...document.querySelectorAll(".chart-plot")];
    return plots.length && plots.every((plot) => plot.querySelector("svg path")) && performance.now();
}"""


def run() -> Iterator[Figure]:
    files = sorted(Path(os.environ["CAFED_REAL_DATA"], "crowd/relex").glob("*.csv"))
    port = free_port()
    command = [Path(sys.executable).with_name("cafed"), "serve", "--no-browser", "--port", str(port)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        env = {"CAFED_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": "", "CAFED_URL": ""}
        with serving(command, f"http://127.0.0.1:{port}/login/", Path(folder), env):
            page = browsing.launch(playwright).new_page(base_url=f"http://127.0.0.1:{port}/projects/1/")
            page.set_default_timeout(120_000)
            create_project(page, re.findall(r"http\S+/enter/\S+", Path(folder, "log").read_text())[0])
            page.wait_for_url("**/projects/1/**")
            yield Figure("RelEx, from the files to the first charts", _import(page, files), " s")
            for path in PAGES:
                seconds = [_open(page, f"analytics/{path}") for _ in range(5)]
                yield Figure(
                    f"Open {path}, charts drawn", median(seconds), " s", at_most=1, detail=f"first {seconds[0]:.2f} s"
                )


def _import(page: Page, files: list[Path]) -> float:
    page.goto("results/")
    start = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(files)
    page.get_by_role("button", name="Import as a job").click()
    page.get_by_role("link", name="See the analytics").click()
    page.locator(".chart-plot svg").first.wait_for()
    return time.perf_counter() - start


def _open(page: Page, path: str) -> float:
    page.goto(path, wait_until="commit")
    return page.wait_for_function(DRAWN).json_value() / 1000
