from playwright.sync_api import expect

from annotations.models import Role
from tests.browsing import scrolls_sideways, serious_findings


def test_an_admin_runs_the_classifier_and_promotes_a_worker_from_its_result(lab, crowd, visit):
    page = visit(lab.admin, lab.url())
    page.get_by_role("link", name="Experiments").click()
    form = page.get_by_role("form", name="Expert classifier")
    form.get_by_text("Settings").click()
    form.get_by_label("Folds").fill("1")
    form.get_by_label("Rounds").fill("1")
    form.get_by_role("button", name="Run").click()
    expect(form.get_by_role("alert")).to_contain_text("greater than or equal to 2")
    form.get_by_label("Folds").fill("2")
    form.get_by_role("button", name="Run").click()
    expect(page.get_by_role("progressbar")).to_be_visible(timeout=30_000)
    lab.run_tasks()
    expect(page.locator(".chart-plot svg")).to_have_count(2, timeout=30_000)
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert not scrolls_sideways(page)

    page.get_by_role("row", name="strong-2").get_by_role("checkbox").check()
    with page.expect_navigation():
        page.get_by_role("button", name="Promote to expert").click()
    assert lab.project.workers.get(name="strong-2").role == Role.EXPERT
