"""The steps of the benchmarks that need a database: `python -m benchmarks.steps NAME JSON`."""

import json
import re
import resource
import statistics
import sys
import time
import uuid

import requests

from cafed.site import open_database

SPAMMERS = 10


def build(**size):
    from benchmarks import crowded_project

    return crowded_project.build(**size).pk


def sign_in():
    """Gives every worker an account. Returns their sessions, the admin's first."""
    from django.test import Client

    from annotations.models import User, Worker

    sessions = []
    for worker in Worker.objects.order_by("pk"):
        worker.user = worker.user or User.objects.create_user(worker.name)
        worker.save()
        (browser := Client()).force_login(worker.user)
        sessions.append(browser.cookies["sessionid"].value)
    return sessions


def truth(days):
    """What is right on each simulated day, by channel and date."""
    from benchmarks.crowded_project import day_of, simulated_days
    from scoring.methods.simulation import Curves

    simulated = simulated_days(days)
    ranges = Curves(simulated).truth.marks.to_lists(days)
    return {f"{day.appliance} {day_of(place)}": ranges[place] for place, day in enumerate(simulated)}


def demo():
    from cafed.demo.build import build

    build()


def pages():
    """The milliseconds of each address that answers the admin, with 1 for every id: the best of three."""
    from django.test import Client

    from annotations.models import Project, Task, User
    from annotations.runner import finish
    from scoring.runs.project import catch_up
    from tests.cafed.test_access import routes

    catch_up(Project.objects.earliest("pk"))
    (browser := Client(SERVER_NAME="localhost")).force_login(User.objects.earliest("pk"))
    paths = {"/" + re.sub(r"<int:\w+>", "1", route) for method, route in routes() if method == "GET"}

    def milliseconds(path):
        started = time.perf_counter()
        reply = browser.get(path)
        reply.getvalue()
        return 1000 * (time.perf_counter() - started) if reply.status_code == 200 else None

    answering = [path for path in sorted(paths) if "<" not in path and milliseconds(path)]
    finish(Task.objects.all())  # Some pages ask for what they show to be computed.
    times = {path: [milliseconds(path) for _ in range(3)] for path in answering}
    return {path: min(each) for path, each in times.items() if all(each)}  # Newer runs replace the first.


def dispatch(units):
    """The median milliseconds of ten workers' submits, each with the lease of their next unit."""
    from django.db import connection

    from annotations import judgments
    from annotations.bulk import insert
    from annotations.dispatch import next_turn
    from annotations.models import Unit
    from tests.lab import Lab

    lab = Lab()
    insert(Unit(project=lab.project, medium="text", activity=lab.activity), name=map(str, range(units)))
    job = lab.job(Unit.objects.only("pk"), lab.ask({"name": "words", "kind": "tags", "prompt": "Words?"}))
    job.slots.filter(rank__lt=0.5).update(taken=3, done=3)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    held, times = {worker: next_turn(job, worker) for worker in (lab.member(f"w{n}") for n in range(10))}, []
    for worker in [*held] * 100:
        started = time.perf_counter()
        judgments.submit(held[worker].assignment, uuid.uuid4(), {"words": ["one"]})
        held[worker] = next_turn(job, worker)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def refresh():
    """The first run: nothing has been published, and no decision made."""
    import cafed.runs  # noqa: F401 (a runner has its imports behind it)
    from annotations.models import Judgment, Project
    from scoring.runs.project import catch_up

    started, used = time.perf_counter(), time.process_time()
    catch_up(Project.objects.get())
    seconds, kilobytes = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    costs = {"seconds": seconds, "cpu": time.process_time() - used, "gigabytes": kilobytes * 1024 / 1e9}
    return costs | {"judgments": Judgment.objects.count()}


def decisions(address):
    """For each spammer, the seconds from sending the deciding answer to the pause being in the database."""
    from annotations import jobs
    from annotations.models import Job, Standing, Task, Token, User, Worker

    job, delays = jobs.change_job(Job.objects.get(), judgments_per_unit=4), []
    for number in range(SPAMMERS):
        user = User.objects.create_user(f"spammer-{number}")
        worker = Worker.objects.create(project=job.project, user=user, name=user.username)
        client, api = requests.Session(), f"{address}/api/v1/projects/{job.project_id}"
        client.headers["Authorization"] = f"Bearer {Token(user=user, name='benchmark').issue()}"
        turn = client.post(f"{api}/jobs/{job.pk}/next/").json()
        pending = Task.objects.filter(lane="quick", state__in=["waiting", "running"])
        while worker.standing != Standing.PAUSED:
            sent, body = time.perf_counter(), {"key": str(uuid.uuid4()), "answers": {"active": []}}
            turn = client.post(f"{api}/assignments/{turn['assignment']['id']}/submit/", json=body).json()["next"]
            while pending.exists():
                time.sleep(0.02)
            worker.refresh_from_db()
        delays.append(time.perf_counter() - sent)
    return delays


if __name__ == "__main__":
    open_database()
    print(json.dumps(globals()[sys.argv[1]](**json.loads(sys.argv[2]))))
