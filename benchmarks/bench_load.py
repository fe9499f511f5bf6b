"""A thousand annotators on a million judgments in the full setup, and a hundred in the embedded one during an import.

The load is made on the same two cores that serve it.
"""

import json
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import requests

from benchmarks.bench_readings import simulated
from benchmarks.bench_scoring import step
from benchmarks.load import API, CSRF, Browser, on_schedule
from benchmarks.report import Figure
from tests import services
from tests.running import sql

EVERY, SECONDS, SPAMMERS = 20, 240, 5
HONEST = ["strong", "average", "average"]
MILLION = {"workers": 1008, "benchmarks_count": 200, "each": 60, "ordinary": 313_100, "unanswered": 20_000}
SMALL = {"workers": 108, "benchmarks_count": 200, "each": 30, "ordinary": 3000, "unanswered": 2000}
PAGES = ["", "workers/", "workers/10/", "attention/", "benchmarks/", "jobs/1/", "units/", "units/300/"]
OVER_QUOTA = """
SELECT count(*) FROM (SELECT 1 FROM annotations_judgment WHERE current AND NOT hidden GROUP BY job_id, unit_id
                      HAVING count(*) > 3) AS units
"""
WAITING = "SELECT count(*) FROM annotations_task WHERE state = 'waiting'"


def run():
    with tempfile.TemporaryDirectory() as folder, services.postgres() as database, services.redis() as broker:
        crowd = prepare(services.new_site(folder, DATABASE_URL=database.url), MILLION)
        with services.full_setup(folder, database.url, broker.url) as site:
            yield from sizes(site)
            yield from under_load(site, "full setup", *crowd, SECONDS)
            yield from under_load(site, "full setup", *crowd, SECONDS // 2, importing=True)
    with tempfile.TemporaryDirectory() as folder:
        crowd = prepare(services.new_site(folder), SMALL)
        with services.embedded_setup(folder) as site:
            yield from under_load(site, "embedded setup", *crowd, SECONDS // 4, importing=True)


def prepare(site, size):
    step(site.env, "build", **size, mix=HONEST)
    step(site.env, "refresh")
    if "DATABASE_URL" in site.env:
        site.run("psql", site.env["DATABASE_URL"], "--command", "VACUUM ANALYZE", "--command", "CHECKPOINT")
    os.sync()  # Or the disk would still be busy with the million.
    days = size["benchmarks_count"] + size["ordinary"] + size["unanswered"]
    return step(site.env, "sign_in"), step(site.env, "truth", days=days)


def sizes(site):
    def size(*tables):
        return sum(sql(site, f"SELECT pg_total_relation_size('{table}')")[0][0] for table in tables)

    units, judgments = (sql(site, f"SELECT count(*) FROM annotations_{name}")[0][0] for name in ("unit", "judgment"))
    per_unit = size("annotations_unit", "annotations_slot", "annotations_batch_units") / units
    yield Figure("Bytes per day of a curve in one job, with indexes", per_unit, detail=f"{units:,} units")
    per_judgment = size("annotations_judgment", "annotations_assignment") / judgments
    yield Figure(
        "Bytes per judgment with its assignment, with indexes", per_judgment, detail=f"{judgments:,} judgments"
    )
    yield Figure("Bytes of published runs per judgment", size("scoring_runtable") / judgments)


def under_load(site, name, sessions, truth, seconds, importing=False):
    admin, _, _, _, *annotators = (Browser(site.address, session) for session in sessions)  # Three are experts.
    spammers, annotators = annotators[:SPAMMERS], annotators[SPAMMERS:]
    for browser in annotators + spammers:
        browser.start()
    pages = [partial(admin, f"/projects/1/{page}") for page in PAGES]
    for page in pages * 2:
        page()
    sql(site, "UPDATE annotations_task SET due = created WHERE state = 'done'")  # No rest: scoring starts at once.
    meter_file, queue, runs = simulated("refit", 5_000_000), [], last_run(site)
    with ThreadPoolExecutor() as pool:
        researcher = pool.submit(on_schedule, pages, 3 * len(pages), seconds)
        pool.submit(on_schedule, [lambda: queue.append(sql(site, WAITING)[0][0])], 2, seconds)
        pauses = importing and pool.submit(meanwhile, site, admin, spammers, meter_file, seconds)
        submits = on_schedule([partial(each.answer_well, truth) for each in annotators], EVERY, seconds)
    times, seen = submits.milliseconds, researcher.result().milliseconds

    who = f"{len(annotators):,} annotators, {name}" + ", beside an import and an experiment" * importing
    detail = f"{len(times):,} submits; median {np.median(times):.0f} ms, p99 {np.percentile(times, 99):.0f} ms"
    target = None if importing else 100
    yield Figure(f"Submit and get the next unit, p95: {who}", np.percentile(times, 95), " ms", None, target, detail)
    yield Figure("The researcher's pages, median", np.median(seen), " ms", detail=f"slowest {max(seen):.0f} ms")
    errors = submits.errors + researcher.result().errors
    yield Figure("Errors", len(errors), at_most=0, detail="; ".join(errors[:2]))
    yield Figure("Units over their quota", sql(site, OVER_QUOTA)[0][0], at_most=0)
    early, late = (statistics.mean(half) for half in np.array_split(np.array(queue, float), 2))
    detail = f"{early:.0f} on average in the first half, {late:.0f} in the second"
    yield Figure("Growth in waiting tasks, per submit", (late - early) / len(times), at_most=0.01, detail=detail)
    if pauses:
        yield Figure("From a submit to the pause", max(pauses.result()), " s", None, 2, f"the slowest of {SPAMMERS}")
    yield Figure("Runs published meanwhile", last_run(site) - runs, at_least=1)


def last_run(site):
    return sql(site, "SELECT max(id) FROM scoring_run")[0][0]


def meanwhile(site, admin, spammers, meter_file, seconds):
    """Starts an import and an experiment, and then has workers turn bad. Returns how long each took to be paused."""
    time.sleep(seconds / 4)
    with Path(meter_file).open("rb") as file:
        sent = {"files": {"files": file}, "data": {"confirm": True}, "headers": {"X-CSRFToken": CSRF}}
        cookies = {"sessionid": admin.session, "csrftoken": CSRF}
        requests.post(f"{site.address}{API}uploads/", cookies=cookies, **sent).raise_for_status()
    admin(f"{API}experiments/", {"kind": "leave-one-out"})
    delays = []
    for worker, browser in enumerate(spammers, 5):
        pending = "SELECT CAST(arguments AS text) FROM annotations_task WHERE lane = 'quick' AND state <> 'done'"
        while admin(f"{API}workers/{worker}/")["standing"] != "paused":
            sent = time.perf_counter()
            browser.submit([])
            while any(worker in json.loads(task)["workers"] for (task,) in sql(site, pending)):
                time.sleep(0.1)
        delays.append(time.perf_counter() - sent)
    return delays
