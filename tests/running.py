"""People at work on a site whose servers are real processes."""

import itertools
import json
import random
import sqlite3
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import psycopg2
import requests

from tests.meter_files import meter_csv
from tests.services import wait_for

PEOPLE = """
import json
from annotations import membership
from annotations.models import Token, User, Worker
project = membership.create_project(User.objects.create_user("admin", is_superuser=True), name="Test").project
for n in range({}):
    Worker.objects.create(project=project, user=User.objects.create_user(f"w{{n}}"), name=f"w{{n}}")
print(json.dumps([Token(user=user, name="test").issue() for user in User.objects.order_by("pk")]))
"""
GOLD = {"active": [[600, 660]]}


class Client:
    """Calls the first project's API. Given several addresses, it takes them in turn."""

    def __init__(self, token, *addresses):
        self.token, self.addresses = token, itertools.cycle(addresses)

    def send(self, method, path, headers=(), **options):
        url = f"{next(self.addresses)}/api/v1/projects/1/{path}"
        headers = {"Authorization": f"Bearer {self.token}", **dict(headers)}
        return requests.request(method, url, headers=headers, timeout=120, **options)

    def __call__(self, path, body=None, method=None, **options):
        reply = self.send(method or ("GET" if body is None and not options else "POST"), path, json=body, **options)
        assert reply.ok, reply.text
        return reply.json()

    def insist(self, path, body):
        """As the workbench does: again and again, until the server accepts or refuses it."""

        def answered():
            with suppress(requests.RequestException):
                reply = self.send("POST", path, json=body)
                return [reply] * (reply.status_code < 500)

        [reply] = wait_for(answered, what=path)
        assert reply.ok, reply.text
        return reply.json()

    def rows(self, path):
        return self(f"{path}?page_size=5000")["results"]

    def begin_import(self, text, **options):
        return self("uploads/", files={"files": ("house.csv", text)}, data={"confirm": True, **options})

    def settle(self):
        def idle():
            tasks = self.rows("tasks/")
            assert [task for task in tasks if task["state"] == "failed"] == []
            return all(task["state"] == "done" for task in tasks)

        wait_for(idle, what="the tasks")

    def results(self):
        self.settle()
        return {path: self.rows(path) for path in ("scores/", "gold/", "jobs/1/consensus/")}


def people(site, annotators):
    """An admin and some annotators, of a new project."""
    tokens = site.run("cafed", "manage", "shell", "--no-imports", "--command", PEOPLE.format(annotators))
    return [Client(token, site.address) for token in json.loads(tokens)]


def job_with_benchmarks(admin, days):
    admin.begin_import(meter_csv(minutes=days * 1440))
    admin.settle()
    units = [unit["id"] for unit in admin.rows("units/")]
    admin("benchmarks/", {"units": units[-6:], "pinned": GOLD})
    admin.settle()


def sql(site, statement):
    if url := site.env.get("DATABASE_URL"):
        connection = psycopg2.connect(url)
    else:
        connection = sqlite3.connect(f"{site.env['CAFED_DATA_DIR']}/cafed.sqlite3", timeout=60)
    with closing(connection), connection:
        cursor = connection.cursor()
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None


def computed_afresh(site, admin):
    admin.settle()
    sql(site, "DELETE FROM scoring_runtable")
    sql(site, "DELETE FROM scoring_run")
    admin("jobs/1/", {"name": "Afresh"}, "PATCH")
    return admin.results()


class Crowd:
    """Annotators who keep labelling the first job, and remember what the server acknowledged."""

    def __init__(self, clients):
        self.clients, self.acknowledged, self._stop, self._working = clients, {}, threading.Event(), []

    @contextmanager
    def at_work(self):
        self._stop.clear()
        with ThreadPoolExecutor(len(self.clients)) as pool:
            self._working = [pool.submit(self._work, client, seed) for seed, client in enumerate(self.clients)]
            try:
                self.gets_on()
                yield
                self.gets_on()
            finally:
                self._stop.set()
        for each in self._working:
            each.result()

    def gets_on(self):
        target = len(self.acknowledged) + 3 * len(self.clients)
        wait_for(lambda: [each.result() for each in self._working if each.done()] or len(self.acknowledged) >= target)

    def is_stored_exactly_once(self, site):
        rows = sql(site, "SELECT key, CAST(answers AS text), unit_id, hidden FROM annotations_judgment")
        assert len(rows) == len(self.acknowledged)
        assert {uuid.UUID(str(key)): json.loads(answers) for key, answers, *_ in rows} == self.acknowledged
        assert max(Counter(unit for *_, unit, hidden in rows if not hidden).values()) <= 3

    def _work(self, client, seed):
        draw, turn = random.Random(seed), client.insist("jobs/1/next/", {})
        while not self._stop.is_set():
            assert turn["assignment"], turn["message"]
            key, answers = uuid.uuid4(), {"active": [[600 + draw.randint(-4, 4), 660 + draw.randint(-4, 4)]]}
            body = {"key": str(key), "answers": answers}
            turn = client.insist(f"assignments/{turn['assignment']['id']}/submit/", body)["next"]
            self.acknowledged[key] = answers
            time.sleep(0.15)
