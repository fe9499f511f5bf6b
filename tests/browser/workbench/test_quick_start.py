from annotations.models import Judgment
from tests.browser.workbench.annotator import Annotator
from tests.browsing import serious_findings


def test_each_step_ends_when_it_is_done_and_the_last_leads_back_to_work(bench):
    ann = bench()
    work = ann.page.url
    ann.page.get_by_role("link", name="Quick start").click()
    ann.sees("#lesson-title", "1 of 7")
    ann = Annotator(ann.page)
    calls = []
    ann.page.on("request", lambda request: calls.append(request.url))

    ann.drag(20, 60)
    ann.settle()
    ann.sees("#lesson-title", "1 of 7")
    ann.drag(415, 485)
    ann.sees("#lesson-title", "2 of 7")
    ann.keys("e")
    ann.drag(140, 240)
    ann.sees("#lesson-title", "3 of 7")
    ann.keys("b")
    ann.click(740)
    ann.sees("#lesson-title", "4 of 7")
    ann.keys("+", "+", "+")
    ann.sees("#lesson-title", "5 of 7")
    ann.keys("0", "t")
    ann.drag_between(ann.at(300, 0.9), ann.at(300, 0.8))
    ann.sees("#lesson-title", "6 of 7")
    ann.button("Pass this step").click()
    ann.keys("3")
    ann.sees("#lesson-title", "That is all")
    assert calls == []
    assert serious_findings(ann.page) == []
    ann.keys("Enter")
    ann.page.wait_for_url(work)
    assert not Judgment.objects.exists()
