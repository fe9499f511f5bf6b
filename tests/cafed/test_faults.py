"""Servers die while people work. Nothing acknowledged is lost or doubled, and the scores end as if nothing happened."""

import os
import resource
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from redis import Redis

from tests import services
from tests.meter_files import meter_csv
from tests.running import Crowd, computed_afresh, job_with_benchmarks, people, sql
from tests.services import wait_for

DAYS, MORE_DAYS = 400, 60


def children(server):
    return [int(pid) for pid in subprocess.getoutput(f"pgrep -P {server.process.pid}").split()]


def kill_in_mid_import(site, admin, pids):
    """Each process is held still while its task is looked at, so the kill cannot come too late."""
    upload = admin.begin_import(meter_csv(minutes=MORE_DAYS * 1440), household="Next door")

    def caught():
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        state = admin(f"tasks/{upload['task']}/")["state"]
        for pid in pids:
            os.kill(pid, signal.SIGKILL if state == "running" else signal.SIGCONT)
        assert state != "done", "The import was too quick to be caught"
        return state == "running"

    wait_for(caught, what="the import to start")
    return upload


def pass_the_silence(site):
    """Instead of waiting the half minute after which a silent task is handed on."""
    sql(site, "UPDATE annotations_task SET heartbeat = '2020-01-01 00:00:00' WHERE state = 'running'")


def deliver_everything_again(site):
    sql(site, "UPDATE annotations_task SET state = 'waiting', attempts = 0 WHERE state = 'done'")


def has_ended_well(site, admin, crowd, upload):
    admin.settle()
    crowd.is_stored_exactly_once(site)
    assert admin(f"uploads/{upload['id']}/")["result"]["new"] == 2 * MORE_DAYS
    assert sql(site, "SELECT count(*) FROM annotations_unit") == [(2 * (DAYS + MORE_DAYS),)]
    assert len(admin.rows("jobs/")) == 2
    results = admin.results()
    assert sum(row["judgments"] for row in results["scores/"]) == len(crowd.acknowledged)
    assert results == computed_afresh(site, admin)


def test_the_embedded_setup_outlives_its_runner_and_its_server(tmp_path):
    with services.embedded_setup(tmp_path) as site:
        web, (admin, *annotators) = site.processes["web"], people(site, 4)
        job_with_benchmarks(admin, DAYS)
        crowd = Crowd(annotators)
        with crowd.at_work():
            upload = kill_in_mid_import(site, admin, children(web))
            crowd.gets_on()
            web.stop(signal.SIGKILL)
            pass_the_silence(site)
            web.start()
            crowd.gets_on()
            deliver_everything_again(site)
        has_ended_well(site, admin, crowd, upload)


def test_the_full_setup_outlives_each_of_its_servers(tmp_path, postgres, redis):
    with services.full_setup(tmp_path, postgres.url, redis.url) as site:
        web, slow, (admin, *annotators) = site.processes["web"], site.processes["worker-slow"], people(site, 4)
        job_with_benchmarks(admin, DAYS)
        crowd = Crowd(annotators)
        with crowd.at_work():
            upload = kill_in_mid_import(site, admin, children(slow))
            slow.stop(signal.SIGKILL)
            web.stop(signal.SIGKILL)
            web.start()
            slow.start()

            Redis.from_url(redis.url).flushall()
            crowd.gets_on()
            redis.stop(signal.SIGKILL)
            crowd.gets_on()
            redis.start()

            postgres.stop(signal.SIGQUIT)  # Without a checkpoint, as in a crash.
            reply = admin.send("GET", "jobs/")
            assert (reply.status_code, reply.json()["detail"][:12]) == (503, "The database")
            postgres.start()
            crowd.gets_on()

            deliver_everything_again(site)
            pass_the_silence(site)
        has_ended_well(site, admin, crowd, upload)


def test_a_task_that_always_fails_holds_up_no_other_and_can_be_tried_again(tmp_path):
    with services.embedded_setup(tmp_path) as site:
        [admin] = people(site, 0)
        broken = admin.begin_import(meter_csv())
        admin.settle()
        [(function,)] = sql(site, f"SELECT function FROM annotations_task WHERE id = {broken['task']}")
        repair = f"UPDATE annotations_task SET function = '{function}' WHERE id = {broken['task']}"
        sql(site, repair.replace(f"'{function}'", "'math.sqrt', state = 'waiting', attempts = 0"))
        other = admin.begin_import(meter_csv(), household="Next door")

        failed = wait_for(lambda: admin("tasks/?state=failed")["results"], what="the last attempt")
        assert [(task["id"], task["attempts"]) for task in failed] == [(broken["task"], 3)]
        assert "TypeError" in failed[0]["error"]
        assert admin(f"uploads/{other['id']}/")["state"] == "imported"

        sql(site, repair)
        admin(f"tasks/{broken['task']}/retry/", {})
        admin.settle()


@contextmanager
def files_limited_to(size):
    """For the processes that start within the block."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("server", ["waitress", "gunicorn"])
def test_an_upload_that_finds_no_space_is_refused_and_leaves_nothing(tmp_path, server):
    site = services.new_site(tmp_path)
    site.run("cafed", "setup")
    [admin] = people(site, 0)
    serve = ["cafed", "serve", "--no-browser", "--port", site.address.rpartition(":")[2]]
    web = site.service("web") if server == "gunicorn" else site.server(serve, site.address)
    (leftover := Path(tmp_path, "data/incoming/left by a kill")).touch()
    os.utime(leftover, (0, 0))
    with files_limited_to(5 * 2**20):
        web.start()
    try:
        reply = admin.send("POST", "uploads/", files={"files": ("house.csv", b"0" * 30 * 2**20)})
        assert (reply.status_code, reply.json()["detail"][:31]) == (507, "The server has run out of space")
        assert admin.rows("uploads/") == []
        left = [path for name in ("incoming", "media") for path in Path(tmp_path, "data", name).rglob("*")]
        assert [path for path in left if path.is_file()] == []
        assert admin.begin_import(meter_csv())["state"] in ("importing", "imported")
    finally:
        web.stop()
