import pytest

from annotations.models import Job


@pytest.fixture
def plan(lab):
    kettle, _ = lab.days(4), lab.days(3, name="Oven")
    return {
        "name": "Kettles",
        "template": lab.template.pk,
        "filter": "q=kettle&last=2021-05-03",
        "reward": "0.05",
    }, kettle


def test_the_estimate_matches_the_job_that_is_then_made(lab, plan):
    body, kettle = plan
    estimate = lab.api().post(lab.api_url("jobs/estimate/"), body).json()
    assert (estimate["units"], estimate["judgments"], estimate["cost"], Job.objects.count()) == (3, 9, "0.45", 0)
    lab.api().post(lab.api_url("jobs/"), body)
    assert set(Job.objects.get().batch.units.all()) == set(kettle[:3])
    lab.benchmark(kettle[3:], gold=[])
    assert lab.api().post(lab.api_url("jobs/estimate/"), body).json()["judgments"] == 18


def test_a_job_is_extended_by_new_units_only_and_duplicated_without_answers(lab, plan):
    job = Job.objects.get(pk=lab.api().post(lab.api_url("jobs/"), plan[0]).json()["id"])
    lab.work(job, lab.admin, [])
    assert lab.api().post(lab.api_url(f"jobs/{job.pk}/extend/"), {"filter": "q=kettle"}).json()["units"] == 4
    assert job.batch.units.count() == 3
    assert lab.api().post(lab.api_url(f"jobs/{job.pk}/extend/"), {"filter": "q=kettle"}).status_code == 400
    copy = Job.objects.get(pk=lab.api().post(lab.api_url(f"jobs/{job.pk}/duplicate/")).json()["id"])
    assert (copy.state, copy.slots.count(), copy.judgments.count(), copy.reward) == ("paused", 4, 0, job.reward)


def test_the_page_estimates_while_one_types_and_creates_the_job(lab, plan, visit):
    page = visit(lab.admin, lab.url("units/?q=oven"))
    page.get_by_role("link", name="Make a job of these").click()
    page.get_by_label("Reward").fill("0.1")
    page.get_by_label("Name").fill("Ovens")
    page.get_by_text("3 units need 9 judgments. That costs about 0.90").wait_for()
    page.get_by_role("button", name="Create it paused").click()
    page.get_by_role("button", name="Start", exact=True).click()
    page.get_by_role("button", name="Pause").wait_for()
    assert (Job.objects.get().state, Job.objects.get().slots.count()) == ("open", 3)
