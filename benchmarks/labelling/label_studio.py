"""Label Studio Community on its bundled server and SQLite, with each curve as inline JSON."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import requests

from benchmarks.labelling.site import Site, serving
from benchmarks.peers import environment
from tests.services import free_port

VERSION = "1.23.2"
NO_OUTSIDE_CALLS = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
LAYOUT = """
<View>
  <TimeSeriesLabels name="label" toName="day"><Label value="active"/></TimeSeriesLabels>
  <TimeSeries name="day" value="$day" valueType="json" timeColumn="minute"><Channel column="watts"/></TimeSeries>
</View>
"""
CURVE = """
document.querySelector('button[aria-label^="Submit"]')
  && [...document.querySelectorAll(".htx-timeseries-channel path")]
    .find((path) => path.getAttribute("d")?.length > 1000)
"""
"""Each task gets new elements, so the element tells two days apart even if they look alike."""
MARK = {
    "from_name": "label",
    "to_name": "day",
    "type": "timeserieslabels",
    "value": {"start": 400, "end": 500, "instant": False, "timeserieslabels": ["active"]},
}


@contextmanager
def label_studio(readings: pd.DataFrame, folder: Path) -> Iterator[Site]:
    program = environment("label-studio", f"label-studio=={VERSION}") / "label-studio"
    port, user, password, token = free_port(), "benchmark@example.org", secrets.token_hex(), secrets.token_hex(20)
    origin = f"http://127.0.0.1:{port}"
    command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    command += ["--username", user, "--password", password, "--user-token", token, "--enable-legacy-api-token"]
    env = NO_OUTSIDE_CALLS | {"LABEL_STUDIO_BASE_DATA_DIR": str(folder)}

    def api(path, body=None):
        method = "GET" if body is None else "POST"
        reply = requests.request(method, f"{origin}/api/{path}", json=body, headers={"Authorization": f"Token {token}"})
        reply.raise_for_status()
        return reply.json()

    with serving(command, f"{origin}/user/login/", folder, env) as start_seconds:
        project = api("projects/", {"title": "Curves", "label_config": LAYOUT})["id"]
        days = [day for channel in readings for _, day in readings[channel].groupby(readings.index.date)]
        tasks = [{"day": {"minute": list(range(len(day))), "watts": day.tolist()}} for day in days]
        for first in range(0, len(tasks), 50):
            api(f"projects/{project}/import", tasks[first : first + 50])

        session = requests.Session()
        session.get(f"{origin}/user/login/")
        login = {"email": user, "password": password, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
        session.post(f"{origin}/user/login/", data=login).raise_for_status()
        held = {}

        def api_round():
            task = held.get("id") or api(f"projects/{project}/next/")["id"]
            api(f"tasks/{task}/annotations/", {"result": [MARK]})
            held["id"] = api(f"projects/{project}/next/")["id"]

        def stored():
            export = api(f"projects/{project}/export?exportType=JSON")
            return sum(bool(answer["result"]) for task in export for answer in task["annotations"])

        yield Site(
            origin=origin,
            start_seconds=start_seconds,
            work_url=f"{origin}/projects/{project}/data?labeling=1",
            cookies=session.cookies.get_dict(),
            storage={},
            curve=CURVE,
            plot=".htx-timeseries-channel svg",
            prepare_keys=["1"],
            submit_button='button[aria-label^="Submit"]',
            api_round=api_round,
            stored=stored,
        )
