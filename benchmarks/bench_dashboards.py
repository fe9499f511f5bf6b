"""How fast the dashboards answer over HTTP at 100,000 judgments, 500 workers and 200 benchmarks.

Each is timed on its first request after a new run, when it must read that run's tables, and then as the median of
more. `bench_scoring` times the policy's decisions on the same project.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import requests

from benchmarks.bench_scoring import SHAPES, step
from benchmarks.report import Figure
from tests import services

REPEATS = 7
LIMIT = 200
API = "/api/v1/projects/1/"
PAGES = {
    "overview": "",
    "workers": "workers/",
    "one worker": "workers/10/",
    "needs attention": "attention/",
    "decisions": "decisions/",
    "benchmarks": "benchmarks/",
    "a benchmark's unit": "units/1/",
    "policy preview": "policy/?preview=1&remember=2&trust_at=0.7",
}
ROUTES = ["overview", "workers", "workers/10", "attention", "benchmarks"]


def run():
    yield from on_a_site("embedded", "all on benchmarks")
    yield from on_a_site("full", "15% on benchmarks")


def on_a_site(setup, shape):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        env = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        env["CAFED_DATA_DIR"] = str(folder / "data")
        if setup == "full":
            database, broker = (stack.enter_context(each()).url for each in (services.postgres, services.redis))
            env["DATABASE_URL"] = database
        step(env, "build", **SHAPES[shape])
        start = services.full_setup(folder, database, broker) if setup == "full" else services.embedded_setup(folder)
        site = stack.enter_context(start)
        client = signed_in(site)
        paths = {name: f"/projects/1/{path}" for name, path in PAGES.items()}
        paths |= {f"API {route}": f"{API}dashboard/{route}/" for route in ROUTES}

        def milliseconds(path):
            started = time.perf_counter()
            reply = client.get(site.address + path, allow_redirects=False)
            assert reply.status_code == 200, (path, reply.status_code)
            return 1000 * (time.perf_counter() - started)

        settle(client, site)
        for path in [*paths.values()] * 4:  # The server's processes import what they need.
            milliseconds(path)
        changed = client.post(f"{site.address}{API}benchmarks/", json={"units": [2], "difficulty": "easy"})
        changed.raise_for_status()
        settle(client, site)
        first = {name: milliseconds(path) for name, path in paths.items()}
        for name, path in paths.items():
            usual = statistics.median(milliseconds(path) for _ in range(REPEATS))
            detail = f"the median of {REPEATS}; the first after a new run took {first[name]:.0f} ms"
            yield Figure(f"{name}, {shape}, {setup} setup", usual, " ms", at_most=LIMIT, detail=detail)


def signed_in(site):
    command = [sys.executable, "-m", "benchmarks.bench_dashboards"]
    session, token = subprocess.check_output(command, env=site.env, cwd=services.ROOT, text=True).split()
    client = requests.Session()
    client.cookies["sessionid"], client.headers["Authorization"] = session, f"Bearer {token}"
    return client


def settle(client, site):
    def idle():
        time.sleep(1)
        tasks = client.get(f"{site.address}{API}tasks/").json()["results"]
        return all(task["state"] == "done" for task in tasks)

    services.wait_for(idle, 600, "the runs")


if __name__ == "__main__":
    from cafed.site import start_django

    start_django()
    from django.test import Client

    from annotations.models import Token, User

    browser, admin = Client(), User.objects.get()
    browser.force_login(admin)
    print(browser.cookies["sessionid"].value, Token(user=admin, name="benchmark").issue())
