"""`cafed serve` with its defaults, set up through its pages as a new user would."""

import re
import secrets
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import requests
from playwright.sync_api import Browser, Page

from benchmarks.labelling.site import Site, serving
from tests.services import free_port

CURVE = """
document.querySelector(".plot .surface[width]") && document.querySelector("#unit")?.dataset.assignment
"""


@contextmanager
def cafed(readings: pd.DataFrame, folder: Path, browser: Browser) -> Iterator[tuple[Site, int]]:
    """Also yields how many steps led from the file to the first labelled day."""
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    command = [Path(sys.executable).with_name("cafed"), "serve", "--no-browser", "--port", str(port)]
    env = {"CAFED_DATA_DIR": str(folder), "DATABASE_URL": "", "REDIS_URL": "", "CAFED_URL": ""}
    readings.to_csv(folder / "meter.csv")

    with serving(command, f"{origin}/login/", folder, env) as start_seconds:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        create_project(page, re.search(r"http\S+/enter/\S+", (folder / "log").read_text())[0])
        steps = _label_first_day(page, folder / "meter.csv")
        work_url, state = page.url, page.context.storage_state()
        page.close()
        cookies = {cookie["name"]: cookie["value"] for cookie in state["cookies"]}
        made = requests.post(
            f"{origin}/api/v1/tokens/",
            json={"name": "Benchmark"},
            cookies=cookies,
            headers={"X-CSRFToken": cookies["csrftoken"]},
        )
        bearer = {"Authorization": f"Bearer {made.json()['secret']}"}
        project, job = re.findall(r"/(\d+)(?=/)", work_url)
        held = {}

        def api(path, body=None):
            method = "GET" if body is None else "POST"
            reply = requests.request(method, f"{origin}/api/v1/projects/{project}/{path}", json=body, headers=bearer)
            reply.raise_for_status()
            return reply.json()

        def api_round():
            assignment = held.get("id") or api(f"jobs/{job}/next/", {})["assignment"]["id"]
            answer = {"key": str(uuid.uuid4()), "answers": {"active": [[400, 500]]}}
            held["id"] = api(f"assignments/{assignment}/submit/", answer)["next"]["assignment"]["id"]

        def stored():
            return sum(bool(each["answers"]["active"]) for each in api("judgments/?page_size=1000")["results"])

        time.sleep(3)  # The first scores are computed.
        site = Site(
            origin=origin,
            start_seconds=start_seconds,
            work_url=work_url,
            cookies=cookies,
            storage={item["name"]: item["value"] for item in state["origins"][0]["localStorage"]},
            curve=CURVE,
            plot=".area",
            prepare_keys=[],
            submit_button="#go-on button",
            api_round=api_round,
            stored=stored,
        )
        yield site, steps


def create_project(page: Page, link: str) -> None:
    page.goto(link)
    password = secrets.token_hex()
    for name, value in (("username", "benchmark"), ("password1", password), ("password2", password)):
        page.fill(f"[name={name}]", value)
    page.keyboard.press("Enter")
    page.fill("[name=name]", "Curves")
    page.select_option("[name=timezone]", "UTC")
    page.get_by_role("button", name="Create project").click()


def _label_first_day(page: Page, file: Path) -> int:
    def paint():
        page.drag_and_drop(".area", ".area", source_position={"x": 200, "y": 50}, target_position={"x": 300, "y": 50})

    steps = [
        lambda: page.locator("input[type=file]").first.set_input_files(file),
        page.get_by_role("button", name="Import", exact=True).click,
        page.locator("main").get_by_role("link", name="Start labelling").click,
        paint,
        page.get_by_role("button", name="Submit").click,
    ]
    for step in steps:
        step()
    page.get_by_text("1 done").wait_for()
    return len(steps)
