"""Annotators who submit on a schedule, and a researcher who keeps opening pages."""

import gzip
import http.client
import itertools
import random
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import orjson

API = "/api/v1/projects/1/"
CSRF = "a" * 32


@dataclass
class Browser:
    """Signed in by its cookie. It connects anew for each request, as a proxy in front of the site would."""

    address: str
    session: str
    assignment: dict | None = None

    def __call__(self, path, body=None):
        connection = http.client.HTTPConnection(self.address.removeprefix("http://"), timeout=120)
        headers = {
            "Cookie": f"sessionid={self.session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
            "Accept-Encoding": "gzip",
            "Content-Type": "application/json",
        }
        connection.request(
            "GET" if body is None else "POST", path, None if body is None else orjson.dumps(body), headers
        )
        reply = connection.getresponse()
        content = gzip.decompress(reply.read()) if reply.headers["Content-Encoding"] else reply.read()
        connection.close()
        if reply.status >= 300:
            raise OSError(f"{path}: {reply.status} {content[:200]}")
        return orjson.loads(content) if reply.headers["Content-Type"] == "application/json" else content

    def start(self):
        self.assignment = self(f"{API}jobs/1/next/", {})["assignment"]

    def submit(self, ranges):
        telemetry = {"seconds": 20, "panel_moves": 80, "panel_ms": 9000, "tools": {"pencil": len(ranges)}}
        body = {"key": str(uuid.uuid4()), "answers": {"active": ranges}, "telemetry": telemetry}
        self.assignment = self(f"{API}assignments/{self.assignment['id']}/submit/", body)["next"]["assignment"]

    def answer_well(self, truth):
        """Right but for a few minutes at each edge."""
        unit = self.assignment["unit"]
        right = truth[f"{unit['curve']['channel']} {unit['curve']['day']['date']}"]
        moved = ((max(start - random.randint(0, 2), 0), end + random.randint(0, 2)) for start, end in right)
        self.submit([[start, min(end, unit["length"])] for start, end in moved])


@dataclass
class Timings:
    milliseconds: list = field(default_factory=list)
    errors: list = field(default_factory=list)


def on_schedule(actions, every, seconds, seed=1):
    """Calls each action once in `every` seconds, at a random offset. A wait for a late turn counts in its time."""
    timings, draw, began = Timings(), random.Random(seed), time.perf_counter()
    offsets = sorted((draw.random() * every, place) for place in range(len(actions)))

    def call(action, due):
        try:
            action()
        except Exception as error:
            timings.errors.append(repr(error))
        timings.milliseconds.append(1000 * (time.perf_counter() - due))

    with ThreadPoolExecutor(200) as pool:
        for round, (offset, place) in itertools.product(range(int(seconds // every)), offsets):
            due = began + round * every + offset
            time.sleep(max(due - time.perf_counter(), 0))
            pool.submit(call, actions[place], due)
    return timings
