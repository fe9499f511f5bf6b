from playwright.sync_api import expect

from annotations.models import Role
from scoring.studies.facts import survey_answers
from tests.browser.workbench.annotator import Annotator
from tests.browsing import scrolls_sideways, serious_findings

RIGHT = [[600, 660]]
PHONE = {"viewport": {"width": 390, "height": 800}}


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible(timeout=15_000)


def is_usable(page):
    return (serious_findings(page), scrolls_sideways(page)) == ([], False)


def paint(page, start, end):
    person = Annotator(page)
    person.area.wait_for()
    person.settle()
    person.drag(start + 0.5, end - 0.5)
    return person.submit()


def test_a_researcher_sets_a_study_up_and_a_participant_is_led_through_it(lab, visit):
    tested, practised = lab.days(2)
    lab.benchmark([tested, practised], RIGHT, note="One long boil.")
    form = visit(lab.admin, lab.url("studies/"))
    press(form, "New study", "link")
    form.get_by_label("Name").fill("Pilot")
    form.get_by_label("Questions").fill("Your age?\n- Young\n- Old")
    form.get_by_label(f"Practice: {practised}").check()
    form.get_by_label("Passing score").fill("80")
    press(form, "Set up the study")
    sees(form, "is a practice unit")
    form.get_by_label(f"In the rounds: {practised}").uncheck()
    assert is_usable(form)
    press(form, "Set up the study")
    sees(form, "This project has no annotators yet")

    page = visit(lab.member("participant"), lab.url("my-work/"))
    press(page, "Start labelling", "link")
    press(page, "I agree to take part")
    press(page, "Start the survey")
    page.get_by_label("Old").check()
    press(page, "Submit")
    press(page, "Continue", "link")
    press(page, "Start the first round")
    sees(page, "Use your own judgment")
    press(page, "Got it")
    paint(page, 0, 100)
    press(page, "Continue", "link")
    sees(page, "What repeats by the clock runs by itself")
    assert is_usable(page)
    for button, minutes, score in [("Start practising", (0, 100), "0%"), ("Try again", (600, 660), "100%")]:
        press(page, button)
        paint(page, *minutes)
        sees(page, f"Your score: {score}. The expert's note: One long boil.")
        press(page, "Continue")
        press(page, "Continue", "link")
    press(page, "Start the second round")
    paint(page, 600, 660)
    press(page, "Continue", "link")
    sees(page, "You have finished the study")

    lab.run_tasks()
    form.reload()
    expect(form.get_by_role("row", name="participant Finished")).to_contain_text("+1.00")
    assert is_usable(form)
    assert [each.answer for each in survey_answers(lab.project)] == [("Old",)]
    page.get_by_text("Leave or withdraw").click()
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Withdraw, and erase my answers")
    sees(page, "You have withdrawn")
    assert survey_answers(lab.project) == []


def test_a_job_requires_coaching_and_its_worker_joins_the_leaderboard_on_a_phone(lab, visit):
    job = lab.job(lab.days(1, "Oven"))
    lab.benchmark(lab.days(10), RIGHT)
    form = visit(lab.admin, lab.url(f"jobs/{job.pk}/"))
    press(form, "New coaching", "link")
    form.get_by_label("Name").fill("Basics")
    press(form, "Set up the coaching")
    press(form, "Require it")
    sees(form, "Open it to all")

    page = visit(lab.member("learner"), lab.url("my-work/"), **PHONE)
    page.get_by_role("button", name="Show my name").click()
    sees(page, "learner (you)")
    assert is_usable(page)
    press(page, "Go to the coaching", "link")
    sees(page, "Idle is not the same as zero")
    assert is_usable(page)
    press(page, "Continue")
    press(page, "Start labelling", "link")
    page.wait_for_url(f"**/jobs/{job.pk}/work/")


def test_an_expert_sends_an_answer_back_settles_a_unit_and_pins_the_next(lab, visit):
    units, careful, sloppy = lab.days(2), lab.member("careful"), lab.member("sloppy")
    job = lab.job(units)
    for unit, ranges in zip(units, ([[0, 60]], [[630, 690]]), strict=True):
        lab.answer(job, careful, unit, RIGHT)
        lab.answer(job, sloppy, unit, ranges)
    lab.run_tasks()
    page = visit(lab.member("expert", Role.EXPERT), lab.url("my-work/"))
    press(page, "Review", "link")
    press(page, "Start reviewing", "link")
    page.get_by_label("Whose answer").select_option(label="sloppy")
    page.get_by_label("Comment").fill("Nothing happens at night.")
    press(page, "Send back")
    sees(page, "Sent back to sloppy")
    assert is_usable(page)
    press(page, "Use this: careful")
    press(page, "Settle")
    sees(page, str(units[1]))
    Annotator(page).settle()
    Annotator(page).drag(600.5, 659.5)
    press(page, "Pin as gold")
    sees(page, "Nothing waits for review")
    assert list(job.settlements.values_list("unit", "answers")) == [(units[0].pk, {"active": RIGHT})]
    assert units[1].benchmarks.get().pinned == {"active": RIGHT}

    home = visit(sloppy, lab.url("my-work/"))
    press(home, "Look again", "link")
    sees(home, "An expert asks you to look again: Nothing happens at night.")
