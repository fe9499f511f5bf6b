from playwright.sync_api import expect

from tests.browsing import scrolls_sideways, serious_findings


def test_a_researcher_switches_on_adaptive_redundancy_and_has_a_model_label_the_rest(lab, visit, background_tasks):
    job = lab.job(days := lab.days(7))
    for day in days[:4]:
        lab.answer(job, lab.admin, day, [[600, 660]])
    page = visit(lab.admin, lab.url(f"jobs/{job.pk}/"))
    page.get_by_label("Adapt the number of workers").check()
    page.get_by_role("button", name="Save consensus settings").click()
    expect(page.get_by_text("Judgments saved")).to_be_visible(timeout=30_000)

    page.get_by_role("link", name="Label the rest").click()
    page.get_by_role("button", name="Train the model").click()
    page.get_by_role("heading", name="Days that the model labelled").wait_for()
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert not scrolls_sideways(page)
    page.get_by_role("link", name="2021-05-07").click()
    page.get_by_text("no vote").wait_for()
