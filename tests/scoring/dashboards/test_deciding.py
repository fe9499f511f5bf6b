"""The queue, the record and the policy's page, as an admin uses them."""

from playwright.sync_api import expect

from annotations import standing
from annotations.models import Role
from tests import browsing
from tests.crew import Crew
from tests.lab import Lab


def test_promoting_everyone_demotes_nobody(lab):
    people = [lab.admin, lab.member("researcher", Role.RESEARCHER), lab.member("ann")]
    url = lab.api_url("decisions/promote/")
    assert lab.api().post(url, {"workers": [worker.pk for worker in people]}).status_code == 201
    assert list(lab.project.workers.order_by("pk").values_list("role", flat=True)) == ["admin", "researcher", "expert"]
    assert lab.api().post(url, {"workers": [lab.admin.pk]}).status_code == 409


def test_decisions_are_undone_together_or_not_at_all_and_only_by_the_projects_admins(lab):
    ann, bob, researcher = lab.member("ann"), lab.member("bob"), lab.member("researcher", Role.RESEARCHER)
    body = {"decisions": [each.pk for each in standing.decide([ann, bob], lab.admin, standing="banned")]}
    other = Lab("Other")
    assert other.api().post(other.api_url("decisions/undo-all/"), body).status_code == 400
    for route in ("undo-all", "dismiss", "promote"):
        assert lab.api(researcher).post(lab.api_url(f"decisions/{route}/"), body).status_code == 403
    standing.decide([bob], lab.admin, standing="paused")
    assert lab.api().post(lab.api_url("decisions/undo-all/"), body).status_code == 409
    assert lab.project.workers.get(name="ann").standing == "banned"


def test_an_admin_works_through_the_queue_and_changes_the_policy(lab, visit):
    crew = Crew(lab, benchmarks=12)
    crew.worker("best", "+" * 10, run=False)
    crew.worker("weak", *[[[600, 622]]] * 5, run=False)
    for name in ("spam one", "spam two"):
        crew.worker(name, "-----", run=False)
    (plain,) = lab.days(1, name="Fridge")
    job = lab.job([plain], mix_benchmarks=False)
    for name, answer in {"best": crew.right, "weak": crew.wrong}.items():
        lab.answer(job, lab.project.workers.get(name=name), plain, answer)
    lab.run_tasks()

    def standings():
        return dict(lab.project.workers.exclude(role="admin").values_list("name", "standing"))

    def press(name, role="button"):
        with page.expect_navigation():
            page.locator("main").get_by_role(role, name=name, exact=True).click()

    def tick(text):
        for row in page.get_by_role("row").filter(has_text=text).all():
            row.get_by_role("checkbox").check()

    page = visit(lab.admin, lab.url())
    press("Review", "link")
    page.get_by_role("button", name="Ban").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose at least one")
    tick("spam")
    page.get_by_label("Reason", exact=True).fill("Paints at random")
    press("Ban")
    tick("weak")
    press("Leave as is")
    expect(page.get_by_text("Nobody needs attention")).to_be_visible()
    tick("best")
    press("Promote")
    assert standings() == {"best": "trusted", "weak": "active", "spam one": "banned", "spam two": "banned"}
    assert lab.project.workers.get(name="best").role == "expert"

    press("Decisions", "link")
    tick("Paints at random")
    press("Undo them")
    assert (standings()["spam one"], standings()["spam two"]) == ("paused", "paused")

    press("Policy", "link")
    page.get_by_label("Trust from").fill("0.2")
    press("Preview the change")
    expect(page.get_by_role("alert")).to_contain_text("rise from pausing to flagging to trusting")
    page.get_by_label("Trust from").fill("0.9")
    page.get_by_label("Minimum evidence").fill("11")
    press("Preview the change")
    expect(page.get_by_role("row").filter(has_text="best")).to_contain_text("Active")
    press("Save")
    expect(page.get_by_text("Minimum evidence: 5 → 11.")).to_be_visible()
    press("Preview the defaults", "link")
    press("Save")
    expect(page.get_by_label("Minimum evidence")).to_have_value("5")

    page.goto(lab.url("benchmarks/"))
    press("Mark these as benchmarks")
    assert plain.benchmarks.exists()

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(lab.url(f"workers/{lab.project.workers.get(name='weak').pk}/"))
    with page.expect_navigation():
        page.get_by_label("Add a worker to the charts").select_option(label="spam one")
    expect(page.locator("figure").filter(has_text="Overall, remembering factor 1")).to_contain_text("spam one")
    assert (browsing.scrolls_sideways(page), browsing.serious_findings(page)) == (False, [])
