from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from annotations import judgments
from annotations.models import Assignment, Judgment
from tests.browser.workbench.annotator import Annotator, newest
from tests.browsing import serious_findings
from tests.lab import PASSWORD

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_a_draft_survives_a_reload_and_a_crash(bench):
    ann = bench()
    ann.drag(300.5, 399.5)
    ann.page.reload()
    ann.sees("#status", "Your draft is restored.")
    ann.drag(500.5, 519.5)

    url, context = ann.page.url, ann.page.context
    ann.page.evaluate("Storage.prototype.setItem = () => {}")  # A crash leaves no time to save on the way out.
    ann.page.close()
    ann = Annotator(context.new_page())
    ann.page.goto(url)
    ann.sees(".summary", "2 stretches")
    assert ann.submit() == [[300, 400], [500, 520]]
    assert newest().tools == {"pencil": 2}
    assert not [name for name in ann.page.evaluate("Object.keys(localStorage)") if "draft" in name]


def test_a_submit_is_retried_and_counts_once(bench):
    ann = bench()
    ann.drag(300.5, 399.5)
    ann.page.context.set_offline(True)
    ann.keys("Enter")
    expect(ann.page.locator("#no-connection")).to_be_visible()
    ann.keys("c", "Enter")
    ann.page.context.set_offline(False)
    ann.sees("#done", "1 done")
    ann.settle()

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    ann.page.route("**/submit/", lose_the_reply)
    ann.drag(500.5, 519.5)
    ann.keys("Enter")
    expect(ann.page.locator("#no-connection")).to_be_visible()
    url = ann.page.url
    ann.page.goto("about:blank")
    ann.page.unroute_all(behavior="ignoreErrors")
    ann.page.goto(url)
    ann.sees("#status", "It counts once.")
    ann.sees(".date", "3 May")
    assert [each.answers["active"] for each in Judgment.objects.order_by("pk")] == [[[300, 400]], [[500, 520]]]


def test_an_answer_outlasts_an_expired_login(bench):
    ann = bench()
    ann.drag(300.5, 399.5)
    Session.objects.all().delete()
    ann.keys("Enter")
    ann.page.get_by_role("link", name="sign in again").click()
    ann.page.get_by_label("Username").fill("worker")
    ann.page.get_by_label("Password").fill(PASSWORD)
    ann.button("Sign in").click()
    ann.sees("#done", "1 done")
    assert Judgment.objects.get().answers == {"active": [[300, 400]]}


def test_a_draft_outlasts_its_lease(bench, lab):
    ann = bench(lab.job(lab.days(2), judgments_per_unit=1))
    ann.drag(300.5, 399.5)
    Assignment.objects.update(expires_at=timezone.now())
    lab.work(ann.job, lab.member("other"), [])
    ann.page.reload()
    ann.sees("#status", "Your draft is restored.")
    assert ann.submit() == [[300, 400]]
    assert newest().late
    ann.sees("#status", "does not count")
    ann.sees(".date", "2 May")


def test_an_answer_given_in_another_tab_is_not_overwritten_unasked(bench, lab, worker):
    ann = bench()
    ann.drag(300.5, 399.5)
    lab.work(ann.job, worker, [[1, 2]])
    ann.keys("Enter")
    ann.sees("#status", "Save this as a correction")
    assert newest().answers == {"active": [[1, 2]]}
    assert ann.submit() == [[300, 400]]


def test_skipping_flagging_going_back_and_being_sent_back(bench, lab):
    ann = bench(lab.job(lab.days(4)))
    ann.keys("k")
    ann.page.locator("#skip").get_by_label("More about it").fill("<b>pump?</b>")
    ann.keys("Enter")
    ann.sees(".date", "2 May")
    ann.button("Flag bad data").click()
    ann.page.get_by_label("It looks faulty").check()
    ann.button("Flag it").click()
    ann.sees(".date", "3 May")
    skipped = Assignment.objects.filter(state="skipped").order_by("created").values_list("comment", "bad_data")
    assert list(skipped) == [("I cannot tell: <b>pump?</b>", False), ("It looks faulty", True)]

    ann.drag(300.5, 399.5)
    ann.submit()
    first = newest()
    ann.drag(20.5, 39.5)
    ann.keys("u")
    ann.sees(".date", "3 May")
    ann.drag(500.5, 519.5)
    assert ann.submit() == [[300, 400], [500, 520]]
    assert newest().supersedes == first
    assert ann.submit() == [[20, 40]]
    ann.sees("#nothing", "nothing left")
    ann.keys("u")
    ann.sees(".date", "4 May")
    ann.keys("c")
    ann.button("Leave unchanged").click()

    ann.sees("#nothing:visible", "nothing left")
    judgments.send_back(newest(), "Is <i>this</i> standby?")
    ann.button("Look again").click()
    ann.sees("#comment", "Is <i>this</i> standby?")
    ann.sees(".summary", "20 min marked")
    ann.keys("i")
    assert ann.submit() == []


def test_a_suggestion_is_a_starting_point_that_a_double_click_does_not_send(bench):
    ann = bench()
    Assignment.objects.update(suggestion={"active": [[600, 660]]})
    ann.page.reload()
    ann.sees("#status", "suggestion")
    ann.settle()
    submit = ann.button("Submit").bounding_box()
    ann.page.mouse.move(submit["x"] + 9, submit["y"] + 9)
    ann.page.mouse.down(click_count=2)
    ann.page.mouse.up(click_count=2)
    ann.drag(300.5, 399.5)
    assert ann.submit() == [[300, 400], [600, 660]]
    assert Judgment.objects.get().suggested


def test_telemetry_is_explained_first_and_counts_only_time_in_view(lab, worker, visit):
    page = visit(worker, "about:blank")
    page.clock.install()
    page.goto(lab.url(f"jobs/{lab.job(lab.days(3)).pk}/work/"))
    ann = Annotator(page)
    expect(page.get_by_text("Time counts only while this tab is in view")).to_be_visible()
    ann.settle()
    for part, minutes in ((".toolbar", 10), (".week", 20), (".plot", 40)):
        page.hover(part)
        page.clock.fast_forward(minutes * 60_000)
    page.evaluate(SET_HIDDEN, True)
    page.clock.fast_forward("10:00:00")
    page.evaluate(SET_HIDDEN, False)
    ann.drag(300.5, 399.5)
    ann.submit()

    kept = newest()
    assert [ms // 600_000 for ms in (kept.toolbox_ms, kept.week_ms, kept.panel_ms)] == [1, 2, 4]
    assert kept.seconds // 600 == 7
    assert (kept.toolbox_moves, kept.week_moves, kept.panel_moves) == (1, 1, 4)
    expect(page.locator("#briefing")).to_be_hidden()


def test_a_survey_and_a_text_are_answered_with_plain_widgets(bench, lab):
    questions = [
        {"name": "one", "kind": "choice", "prompt": "One?", "options": ["<b>yes</b>", "no"]},
        {"name": "some", "kind": "choice", "prompt": "Some?", "options": ["a", "b", "c"], "many": True},
        {"name": "words", "kind": "tags", "prompt": "Words?"},
        {"name": "more", "kind": "tags", "prompt": "More?", "optional": True},
    ]
    text, survey = lab.texts(2)
    survey.medium = "none"
    survey.save()
    ann = bench(lab.job([text], lab.ask(*questions)))
    ann.sees(".passage", "Sentence 0.")
    ann.page.get_by_label("<b>yes</b>").check()
    ann.keys("Enter")
    ann.sees("#status", "Some?")
    ann.keys("3", "1")
    ann.page.get_by_label("Words?").fill("Kettle fuse\n\nwatt")
    ann.page.reload()
    ann.sees("#status", "restored")
    assert serious_findings(ann.page) == []
    ann.submit()
    assert newest().answers == {"one": ["<b>yes</b>"], "some": ["a", "c"], "words": ["kettle fuse", "watt"]}

    ann = bench(lab.job([survey], lab.ask(*questions[1:3], medium="none"), name="Survey"))
    expect(ann.button("Skip")).to_be_hidden()
    ann.page.get_by_label("None of these").check()
    ann.page.get_by_label("Nothing to add").check()
    ann.submit()
    assert newest().answers == {"some": [], "words": []}
