"""Against a local stand-in written from Prolific's API reference. The live service has never been called."""

import uuid

import pytest
from django.test import Client
from playwright.sync_api import expect

from annotations import runner, standing
from annotations.models import Task, Worker
from crowdtruth.platforms import prolific
from tests.browsing import serious_findings

REQUIRED = {
    "name",
    "description",
    "external_study_url",
    "prolific_id_option",
    "completion_codes",
    "total_available_places",
    "estimated_completion_time",
    "reward",
}
SETTINGS = {"token": "t0ken", "description": "Label kettles.", "places": 4, "minutes": 5}


class Prolific:
    def __init__(self, service):
        self.service, self.study, self.submissions, self.paid = service, None, [], []
        for path, handler in {
            "": self.create,
            "s1/": lambda request: self.study,
            "s1/transition/": self.publish,
        }.items():
            self.route(f"studies/{path}", handler)
        self.route("submissions/", self.list)

    def route(self, path, handler):
        refusal = (401, {}, {"error": {"detail": "Invalid token"}})
        self.service.routes[f"/{path}"] = lambda request: (
            handler(request) if request.headers["Authorization"] == "Token t0ken" else refusal
        )

    def create(self, request):
        assert request.json.keys() >= REQUIRED
        cost = request.json["reward"] * request.json["total_available_places"] * 4 / 3
        self.study = request.json | {"id": "s1", "status": "UNPUBLISHED", "total_cost": cost}
        return 201, {}, self.study

    def publish(self, request):
        assert (request.json, self.study["status"]) == ({"action": "PUBLISH"}, "UNPUBLISHED")
        self.study["status"] = "ACTIVE"
        return self.study

    def list(self, request):
        size, page = int(request.query["page_size"]), int(request.query["page"])
        results = self.submissions[(page - 1) * size : page * size]
        return {"results": results} if results or page == 1 else (404, {}, {"error": {"detail": "Invalid page"}})

    def hand_in(self, name):
        submission = {"id": f"of-{name}", "participant_id": name, "status": "AWAITING REVIEW"}
        self.submissions.append(submission)

        def approve(request):
            self.paid.append((name, request.json["action"]))
            submission["status"] = "APPROVED"
            return submission

        self.route(f"submissions/of-{name}/transition/", approve)


@pytest.fixture
def remote(service, monkeypatch, settings):
    monkeypatch.setattr(prolific, "API", service.url)
    monkeypatch.setattr(prolific, "PAGE_SIZE", 2)
    settings.SITE_URL = "http://testserver"
    return Prolific(service)


@pytest.fixture
def job(lab):
    return lab.job(lab.days(1), units_per_worker=1, reward="1.50")


@pytest.fixture
def post(lab, job):
    def send(route, **body):
        reply = lab.api().post(lab.api_url(f"jobs/{job.pk}/platforms/{route}/"), {"platform": "prolific"} | body)
        if reply.status_code == 202:
            runner.finish(Task.objects.filter(pk=reply.json()["id"]))
        return reply

    return send


def test_publishing_needs_its_cost_confirmed_and_the_token_is_never_shown(lab, job, remote, post):
    offered = post("prolific", **SETTINGS)
    assert (remote.study["reward"], offered.json()["status"]["Total cost"]) == (150, "8.00")
    assert "confirm the amount 8.00" in post("act", action="publish").json()["detail"]
    remote.study["total_cost"] = 900
    post("act", action="publish", confirm="8.00")
    assert remote.study["status"] == "UNPUBLISHED"
    post("act", action="publish", confirm="9.00")
    assert remote.study["status"] == "ACTIVE"
    assert Task.objects.filter(state="waiting", title="Check Prolific").count() == 1
    pages = [lab.client().get(url) for url in (lab.url(f"jobs/{job.pk}/platforms/"), lab.api_url("provenance/"))]
    assert not any(b"t0ken" in page.getvalue() for page in [offered, *pages])


def test_only_those_who_finished_in_good_standing_are_paid_once_and_after_confirmation(lab, job, remote, post):
    post("prolific", **SETTINGS)
    for name in ("good", "banned", "also-good"):
        browser = Client()
        browser.post(remote.study["external_study_url"].replace("{{%PROLIFIC_PID%}}", name))
        lease = browser.post(lab.api_url(f"jobs/{job.pk}/next/")).json()["assignment"]["id"]
        browser.post(
            lab.api_url(f"assignments/{lease}/submit/"),
            {"key": uuid.uuid4(), "answers": {"active": []}},
            "application/json",
        )
        assert f"cc={remote.study['completion_codes'][0]['code']}" in browser.get("/taking-part/").text
    for name in ("good", "borrowed-the-code", "banned", "also-good"):
        remote.hand_in(name)
    standing.decide([Worker.objects.get(name="banned")], lab.admin, standing="banned")

    for _ in range(2):
        post("act", action="poll")
    assert lab.api().get(lab.api_url("participants/")).json()["count"] == 4
    assert (post("act", action="approve", confirm="6.00").status_code, remote.paid) == (409, [])
    task = post("act", action="approve", confirm="3.00").json()["id"]
    Task.objects.filter(pk=task).update(state="waiting")
    runner.finish(Task.objects.filter(pk=task))
    assert sorted(remote.paid) == [("also-good", "APPROVE"), ("good", "APPROVE")]


def test_prolifics_refusal_is_shown_and_nothing_is_kept(job, remote, post):
    assert "Invalid token" in post("prolific", **SETTINGS | {"token": "wrong"}).json()["detail"]
    assert not job.recruitments.exists()


def test_polling_does_not_bring_an_erased_id_back(lab, job, remote, post):
    post("prolific", **SETTINGS)
    browser = Client()
    browser.post(f"/take-part/{job.recruitments.get().slug}/", {"id": "p1"})
    assert browser.post("/api/v1/me/erase/", {"confirm": "erase"}).status_code == 204
    remote.hand_in("p1")
    remote.hand_in("p2")
    post("act", action="poll")
    assert [each.name for each in job.recruitments.get().participants.all()] == ["p2"]


def test_the_page_asks_before_it_spends(visit, lab, job, remote, settings, live_server, background_tasks):
    settings.SITE_URL = live_server.url
    page = visit(lab.admin, lab.url(f"jobs/{job.pk}/platforms/"))
    card, asked = page.get_by_role("region", name="Prolific"), []
    for label, value in SETTINGS.items():
        card.get_by_label(label).fill(str(value))
    card.get_by_role("button", name="Offer the job").click()
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    card.get_by_role("button", name="Publish (8.00)").click()
    assert "sets aside 8.00" in asked[0]
    assert not Task.objects.filter(title="Publish").exists()
    assert serious_findings(page) == []
    page.once("dialog", lambda dialog: dialog.accept())
    card.get_by_role("button", name="Publish (8.00)").click()
    expect(card).to_contain_text("Active")
