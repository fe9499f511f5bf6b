"""Backups, moves between the databases, several servers, and S3."""

import io
import json
import sqlite3
import subprocess
import zipfile
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from tests import services
from tests.running import Client, Crowd, computed_afresh, job_with_benchmarks, people, sql

FACTS = ("judgments/", "units/", "workers/", "benchmarks/", "decisions/", "uploads/", "exports/", "jobs/")
DRIFT = """
SELECT count(*) FROM annotations_slot s WHERE done <>
    (SELECT count(*) FROM annotations_judgment j WHERE j.unit_id = s.unit_id AND j.job_id = s.job_id AND NOT hidden)
"""


def add_picture(admin):
    """Returns the route that serves it."""
    picture = io.BytesIO()
    Image.effect_mandelbrot((200, 150), (-2, -1, 1, 1), 50).save(picture, "PNG")
    admin("ingests/files/", files={"files": ("fractal.png", picture.getvalue())})
    admin.settle()
    [unit] = admin("units/?medium=image")["results"]
    return admin(f"units/{unit['id']}/")["media"].partition("/projects/1/")[2]


def export(admin):
    made = admin("exports/", {"table": "judgments"})
    admin.settle()
    return f"exports/{made['id']}/file/"


def everything(admin, files):
    replies = [admin.send("GET", path) for path in files]
    assert [reply.status_code for reply in replies] == [200] * len(files)
    return [{path: admin.rows(path) for path in FACTS}, admin.results(), [reply.content for reply in replies]]


def refusal(site, *arguments):
    done = subprocess.run(["cafed", *arguments], env=site.env, cwd=site.folder, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


def test_a_site_moves_from_sqlite_to_several_servers_with_postgres_and_s3_and_back(tmp_path, postgres, redis, s3):
    with services.embedded_setup(tmp_path / "first") as site:
        admin, *annotators = people(site, 4)
        job_with_benchmarks(admin, 400)
        crowd = Crowd(annotators)
        with crowd.at_work():
            before = len(crowd.acknowledged)
            site.run("cafed", "backup", tmp_path / "busy-sqlite.zip")
        files = [add_picture(admin), export(admin)]
        first = everything(admin, files)
        site.run("cafed", "backup", tmp_path / "sqlite.zip")
    is_consistent(tmp_path / "busy-sqlite.zip", before)

    services.new_site(tmp_path / "full", DATABASE_URL=postgres.url, **s3).run("cafed", "restore", "../sqlite.zip")
    with services.full_setup(tmp_path / "full", postgres.url, redis.url, **s3) as site, ExitStack() as more:
        twin = replace(site, address=f"http://127.0.0.1:{services.free_port()}")
        for name in ("worker-quick", "worker-slow", "web"):
            more.enter_context(twin.service(name))
        admin, *crowd.clients = (Client(each.token, site.address, twin.address) for each in (admin, *annotators))
        assert everything(admin, files) == first

        with crowd.at_work():
            before = len(crowd.acknowledged)
            site.run("cafed", "backup", tmp_path / "busy-postgres.zip")
        crowd.is_stored_exactly_once(site)
        admin.begin_import("time,Lamp\n2021-01-01 00:00,5\n2021-01-01 00:01,7\n2021-01-01 00:02,7\n")
        files.append(export(admin))
        part = admin.send("GET", files[0], {"Range": "bytes=10-19"})
        assert (part.status_code, part.content) == (206, first[2][0][10:20])
        assert not Path(site.env["CAFED_DATA_DIR"], "media").exists()
        second = everything(admin, files)
        site.run("cafed", "backup", tmp_path / "postgres.zip")
    is_consistent(tmp_path / "busy-postgres.zip", before)

    services.new_site(tmp_path / "last").run("cafed", "restore", "../postgres.zip")
    with services.embedded_setup(tmp_path / "last") as site:
        admin = Client(admin.token, site.address)
        assert everything(admin, files) == second
        assert computed_afresh(site, admin) == second[1]  # One runner alone agrees with the many.
    assert len({Path(tmp_path, name, "data/secret-key").read_text() for name in ("first", "full", "last")}) == 1


def is_consistent(backup, acknowledged):
    """It has all that was acknowledged before it began, and each submission whole or not at all."""
    site = services.new_site(backup.with_suffix(""))
    site.run("cafed", "restore", backup)
    [(judgments,)] = sql(site, "SELECT count(*) FROM annotations_judgment")
    assert judgments >= acknowledged
    assert sql(site, "SELECT sum(done) FROM annotations_enrolment") == [(judgments,)]
    assert sql(site, "SELECT count(*) FROM annotations_assignment WHERE state = 'submitted'") == [(judgments,)]
    assert sql(site, DRIFT) == [(0,)]


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    site = services.new_site(tmp_path_factory.mktemp("site"))
    site.run("cafed", "setup")
    people(site, 1)
    site.run("cafed", "backup")
    return site, next(site.folder.glob("cafed-*.zip"))


def test_a_backup_is_private_and_never_replaces_a_site(backed_up):
    site, backup = backed_up
    assert backup.stat().st_mode & 0o077 == 0
    assert "This site has accounts" in refusal(site, "restore", backup)


def test_a_damaged_or_newer_backup_is_refused_and_the_right_one_can_follow(backed_up, tmp_path):
    site, backup = services.new_site(tmp_path), backed_up[1]
    with zipfile.ZipFile(backup) as whole:
        members = {name: whole.read(name) for name in whole.namelist()}
    newer = json.loads(members["manifest.json"])
    newer["migrations"].append(["annotations", "9999_future"])
    workers = "tables/annotations_worker.arrows"
    for change, cause in [
        ({"manifest.json": json.dumps(newer)}, "newer release"),
        ({workers: members[workers][:-200]}, "not a whole backup"),
    ]:
        with zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
            for name, content in (members | change).items():
                bad.writestr(name, content)
        assert cause in refusal(site, "restore", "bad.zip")
    site.run("cafed", "restore", backup)
    assert sql(site, "SELECT name FROM annotations_worker ORDER BY id") == [("admin",), ("w0",)]


def test_an_upgrade_keeps_a_copy_and_an_older_backup_is_upgraded(backed_up, tmp_path):
    """Taking the last app's tables away stands for a database of an older release."""
    old, new = services.new_site(tmp_path / "old"), services.new_site(tmp_path / "new")
    old.run("cafed", "restore", backed_up[1])
    old.run("django-admin", "migrate", "crowdtruth", "zero", "--settings", "cafed.settings")
    old.run("cafed", "backup", tmp_path / "old.zip")

    assert "A copy of it as it was" in old.run("cafed", "setup")
    [copy] = Path(old.env["CAFED_DATA_DIR"], "before-upgrades").iterdir()
    with closing(sqlite3.connect(copy)) as kept:
        assert kept.execute("SELECT count(*) FROM django_migrations WHERE app = 'crowdtruth'").fetchall() == [(0,)]
        assert kept.execute("SELECT count(*) FROM annotations_worker").fetchall() == [(2,)]

    new.run("cafed", "restore", tmp_path / "old.zip")
    assert sql(new, "SELECT count(*) FROM annotations_worker, (SELECT count(*) FROM crowdtruth_ingest)") == [(2,)]
