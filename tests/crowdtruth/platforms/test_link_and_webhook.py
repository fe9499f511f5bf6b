import hmac
import json

import pytest
from django.test import Client

from annotations import standing
from annotations.models import Judgment, Worker
from crowdtruth.models import Participant


@pytest.fixture
def job(lab):
    return lab.job(lab.days(3), units_per_worker=2, judgments_per_unit=1)


def offer(lab, job, platform, **settings):
    return lab.api().post(lab.api_url(f"jobs/{job.pk}/platforms/{platform}/"), settings).json()


def arrive(link, name, browser=None):
    browser = browser or Client()
    return browser, browser.post(f"{link}?PROLIFIC_PID={name}")


def test_a_participant_works_without_an_account_and_gets_the_code_at_the_end(lab, job, live_server, new_page):
    link = offer(lab, job, "link", code="DONE1", completion_url="https://example.org/done?cc={code}&who={id}")[
        "status"
    ]["Address"]
    page = new_page(live_server.url)
    page.goto(f"{link.removeprefix('http://testserver')}?prolific_pid=a%26b")
    assert not Participant.objects.exists()
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Got it").click()
    for done in (1, 2):
        assert "DONE1" not in page.request.get("/taking-part/").text()
        page.get_by_role("button", name="Idle all day").click()
        page.get_by_role("button", name="Submit").click()
        page.get_by_text(f"{done} done").wait_for()
    page.get_by_role("link", name="Finish").click()
    assert (
        page.get_by_role("link", name="Hand in your work").get_attribute("href")
        == "https://example.org/done?cc=DONE1&who=a%26b"
    )
    assert Participant.objects.get(name="a&b").completed


def test_knowing_an_id_does_not_open_that_participants_work(lab, job):
    link = offer(lab, job, "link")["status"]["Address"]
    owner, _ = arrive(link, "p1")
    stranger, refused = arrive(link, "p1")
    assert (refused.status_code, stranger.post(lab.api_url(f"jobs/{job.pk}/next/")).status_code) == (409, 401)
    del owner.cookies["sessionid"]
    assert arrive(link, "p1", owner)[1].status_code == 302

    lab.api().post(lab.api_url(f"participants/{Participant.objects.get().pk}/release/"))
    assert [arrive(link, "p1")[1].status_code for _ in range(2)] == [302, 409]
    assert owner.post(lab.api_url(f"jobs/{job.pk}/next/")).status_code == 401
    assert Worker.objects.filter(name="p1").count() == 1


def test_a_participant_reaches_that_job_and_nothing_else(lab, job):
    other = lab.job(lab.days(1, name="Oven"))
    browser, _ = arrive(offer(lab, job, "link")["status"]["Address"], "p1")
    assert [browser.post(lab.api_url(f"jobs/{each.pk}/next/")).status_code for each in (job, other)] == [200, 404]
    assert [browser.post(url).status_code for url in ("/api/v1/tokens/", "/api/v1/projects/")] == [403, 403]
    assert [browser.get(url).url for url in ("/", "/account/", lab.url("my-work/"))] == ["/taking-part/"] * 3


def test_places_a_withdrawal_and_a_ban_in_another_job_keep_people_out(lab, job):
    link = offer(lab, job, "link", places=1)["status"]["Address"]
    first, _ = arrive(link, "p1")
    assert arrive(link, "p2")[1].status_code == 403
    lab.api().delete(lab.api_url(f"jobs/{job.pk}/platforms/link/"))
    assert arrive(link, "p1", first)[1].status_code == 302

    standing.decide([Worker.objects.get(name="p1")], lab.admin, standing="banned")
    other = lab.job(lab.days(1, name="Oven"))
    browser, _ = arrive(offer(lab, other, "link")["status"]["Address"], "p1")
    assert browser.post(lab.api_url(f"jobs/{other.pk}/next/")).status_code == 403


def test_a_job_can_be_withdrawn_from_the_members(lab, job):
    worker = lab.api(lab.member("worker"))
    lab.api().delete(lab.api_url(f"jobs/{job.pk}/platforms/members/"))
    assert worker.post(lab.api_url(f"jobs/{job.pk}/next/")).status_code == 404
    offer(lab, job, "members")
    assert worker.post(lab.api_url(f"jobs/{job.pk}/next/")).status_code == 200


@pytest.fixture
def deliver(lab, job):
    made, units = offer(lab, job, "webhook"), list(job.slots.order_by("pk").values_list("unit", flat=True))

    def post(*rows, secret=made["secret"]):
        body = json.dumps(
            {
                "judgments": [
                    {"worker": worker, "unit": units[n], "answers": {"active": ranges}} for worker, n, ranges in rows
                ]
            }
        )
        signature = "sha256=" + hmac.digest(secret.encode(), body.encode(), "sha256").hex()
        return Client().post(
            made["status"]["Address"], body, "application/json", headers={"X-CAFED-Signature": signature}
        )

    return post


def test_repeated_paged_and_late_deliveries_count_once(lab, job, deliver):
    first, second, late = ("x", 0, [[1, 2]]), ("x", 1, []), ("y", 0, [[1, 5]])
    replies = [deliver(*page).json() for page in ([first, first], [first, second], [late], [late, ("x", 0, [[7, 9]])])]
    assert [(each["counted"], each["repeated"]) for each in replies] == [(1, 1), (1, 1), (1, 0), (0, 2)]
    assert list(job.slots.order_by("pk").values_list("done", flat=True)) == [2, 1, 0]
    lab.run_tasks()
    assert lab.api().get(lab.api_url(f"jobs/{job.pk}/consensus/")).json()["results"][0]["majority"] == [[1, 5]]
    assert "Offered" in lab.client().get(lab.url(f"jobs/{job.pk}/platforms/")).text


def test_a_delivery_with_a_wrong_signature_or_a_bad_answer_stores_nothing(deliver):
    assert deliver(("x", 0, []), secret="guess").status_code == 403
    assert "Judgment 2: The range 1-2000" in deliver(("x", 0, []), ("x", 1, [[1, 2000]])).json()["detail"]
    assert (Judgment.objects.count(), Participant.objects.count()) == (0, 0)


def test_a_delivery_does_not_bring_an_erased_id_back(lab, deliver):
    deliver(("x", 0, []))
    lab.api().post(lab.api_url("erasures/"), {"worker": Worker.objects.get(name="x").pk})
    assert deliver(("x", 0, []), ("y", 0, [])).json() == {"counted": 1, "repeated": 1}
    assert [each.name for each in Participant.objects.all()] == ["y"]
