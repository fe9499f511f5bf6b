import io

import pandas as pd
import pytest
from django.core.files.storage import default_storage
from django.test import Client
from playwright.sync_api import expect

from annotations import standing, storage
from annotations.models import Identity, Judgment, Role, Token, User, Worker
from scoring.exports.registry import TABLES
from scoring.models import RunTable
from tests.furnished import all_rows, furnish
from tests.lab import PASSWORD, Lab

ERASE = "/api/v1/me/erase/"


@pytest.fixture
def made(lab, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return furnish(lab)


def everything_stored():
    tables = [pd.read_parquet(io.BytesIO(each)).to_csv() for each in RunTable.objects.values_list("parquet", flat=True)]
    files = [default_storage.open(name).read() for name in storage.names("")]
    return str([all_rows(), tables, files])


def export(lab, **options):
    made = lab.api().post(lab.api_url("exports/"), options)
    assert made.status_code == 201, made.json()
    lab.run_tasks()
    return lab.api().get(lab.api_url(f"exports/{made.json()['id']}/file/")).getvalue().decode()


def test_the_download_has_ones_own_data_and_nothing_of_gold_or_others(lab, made):
    reply = lab.api(made.ann).get("/api/v1/me/data/")
    [project] = reply.json()["projects"]
    assert (project["name"], project["consents"][0]["answer"]) == ("Lab-ann", "agreed")
    assert list(project["surveys"][0]["answers"].values()) == [["lighthouse keeper"]]
    assert [each["answers"] for each in project["judgments"]][-2:] == [{"mood": ["glad"]}, {"active": [[600, 661]]}]
    assert not [word for word in ("601", "hidden", "benchmark", "Lab-expert", "Lab-admin") if f'{word}"' in reply.text]
    assert made.visitor.get("/api/v1/me/data/").json()["projects"][0]["platforms"][0]["name"] == "Lab-pid"


def test_erasing_leaves_no_trace_of_the_person_and_changes_no_label(lab, made, django_capture_on_commit_callbacks):
    ann, traces = made.ann, ["Lab-ann", "lighthouse", "open day", "ann@example.org", "Look again", "subject-7", "cron"]
    User.objects.filter(pk=ann.user_id).update(email="ann@example.org")
    Identity.objects.create(user=ann.user, issuer="https://id.example.org", subject="subject-7")
    Token(user=ann.user, name="cron").issue()
    Worker.objects.create(project=Lab("Other").project, user=ann.user, name=ann.name)
    assert "Lab-ann" in export(lab, table="judgments", real_names=True)
    before = [export(lab, table=table) for table in ("labels", "judgments")]
    assert [word for word in traces if word in everything_stored()] == traces

    browser = lab.client(ann)
    assert "password" in browser.post(ERASE, {"confirm": "erase"}).json()["fields"]
    assert "confirm" in browser.post(ERASE, {"confirm": "no", "password": PASSWORD}).json()["fields"]
    with django_capture_on_commit_callbacks(execute=True):
        assert browser.post(ERASE, {"confirm": "erase", "password": PASSWORD}).status_code == 204
    lab.run_tasks()
    stored = everything_stored()
    assert [word for word in traces if word in stored] == []
    assert f"Sits by {ann.pseudonym}." in stored
    assert [export(lab, table=table) for table in ("labels", "judgments")] == before
    assert browser.get("/").status_code == 302
    for page in (f"workers/{ann.pk}/", f"studies/{made.study.pk}/", "workers/", ""):
        assert lab.client().get(lab.url(page)).status_code == 200


@pytest.mark.parametrize("by_admin", [False, True])
def test_an_erased_participant_keeps_their_vote_and_cannot_come_again(lab, by_admin):
    job, visitor = lab.job(lab.days(2)), Client()
    link = lab.api().post(lab.api_url(f"jobs/{job.pk}/platforms/link/")).json()["status"]["Address"].partition("?")[0]
    visitor.post(link, {"id": "Lab-pid"})
    worker = Worker.objects.get(name="Lab-pid")
    lab.work(job, worker, [[5, 6]])
    visitor.post(lab.api_url(f"jobs/{job.pk}/next/"))
    if by_admin:
        assert "Erase personal data" in lab.client().get(lab.url(f"workers/{worker.pk}/")).text
        assert lab.api().post(lab.api_url("erasures/"), {"worker": worker.pk}).status_code == 204
    else:
        assert "wait for your payment" in visitor.get("/account/data/").text
        assert visitor.post(ERASE, {"confirm": "erase"}).status_code == 204
    assert "Lab-pid" not in str(all_rows())
    assert not User.objects.filter(pk=worker.user_id).exists()
    assert Judgment.objects.counting().get(worker=worker).answers == {"active": [[5, 6]]}
    assert not worker.assignments.filter(state="leased").exists()
    assert "cannot take part" in Client().post(link, {"id": "Lab-pid"}).text


def test_the_last_admin_of_the_site_or_of_a_project_cannot_vanish(lab):
    def erase(worker):
        return lab.api(worker).post(ERASE, {"confirm": "erase", "password": PASSWORD})

    boss = lab.member("boss", Role.ADMIN)
    assert "site's only admin" in erase(lab.admin).json()["detail"]
    standing.decide([lab.admin], boss, standing="paused")
    assert "“Lab” needs an admin" in erase(boss).json()["detail"]
    assert lab.api(boss).post(lab.api_url("erasures/"), {"worker": boss.pk}).status_code == 409
    standing.decide([lab.admin], boss, standing="active")
    assert erase(boss).status_code == 204


def test_no_file_that_leaves_the_site_names_a_worker_unless_asked_to(lab, made):
    files = {table: export(lab, table=table) for table in TABLES if "model" not in table}
    paths = [lab.url(f"studies/{made.study.pk}/participants.csv"), lab.api_url("provenance/")]
    paths += [lab.url(f"analytics/{each}/?job={made.moods.pk}&download=table") for each in ("workers", "judgments")]
    for path in paths:
        lab.client().get(path)  # Analytics are computed when they are first asked for.
        lab.run_tasks()
        reply = lab.client().get(path)
        assert reply.status_code == 200, path
        files[path] = reply.getvalue().decode()
    assert [name for name, text in files.items() if "Lab-ann" in text or "Lab-pid" in text] == []
    assert all(made.ann.pseudonym in files[name] for name in ("judgments", paths[0], *paths[2:]))


def test_a_member_downloads_and_erases_from_the_pages(lab, visit):
    page = visit(lab.member("ann"), "/account/")
    page.get_by_role("link", name="Download or erase your data").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    assert '"username":"ann"' in download.value.path().read_text()
    page.get_by_label("Type “erase”").fill("erase")
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name="Erase my data").click()
    expect(page.get_by_role("heading", name="Your data has been erased")).to_be_visible(timeout=30_000)
    assert not User.objects.filter(username="ann").exists()
