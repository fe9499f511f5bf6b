import pytest

from annotations.models import Role

COLOUR = {"name": "colour", "kind": "choice", "prompt": "Colour?", "options": ["red", "blue"]}
SHAPES = {"name": "shapes", "kind": "choice", "prompt": "Shapes?", "options": ["round", "flat"], "many": True}
WORDS = {"name": "words", "kind": "tags", "prompt": "Words?"}


def pin(lab, unit, answers, by=None):
    body = {"unit": unit.pk, "template": lab.template.pk, "answers": answers}
    return lab.api(by).post(lab.api_url("pins/"), body)


def gold(lab):
    lab.run_tasks()
    return [row["gold"] for row in lab.api().get(lab.api_url("gold/")).json()["results"]]


def test_a_pin_overrules_the_experts_until_it_is_taken_away(lab):
    [unit] = lab.days(1)
    lab.answer(lab.job([unit]), lab.member("expert", Role.EXPERT), unit, [[600, 700]])
    pinned = pin(lab, unit, {"active": [[600, 630], [630, 660]]}).json()
    assert gold(lab) == [[[600, 660]]]
    assert lab.api().delete(lab.api_url(f"pins/{pinned['id']}/")).status_code == 204
    assert gold(lab) == [[[600, 700]]]


@pytest.mark.parametrize(
    ("answers", "cause"), [({"active": [[5, 2000]]}, "lies outside"), ({}, "has no answer yet"), ([], "as an object")]
)
def test_a_bad_pin_names_its_cause_and_marks_nothing(lab, answers, cause):
    reply = pin(lab, lab.days(1)[0], answers)
    assert (reply.status_code, gold(lab)) == (400, [])
    assert cause in reply.json()["detail"]


def test_experts_pin_and_annotators_do_not(lab):
    [unit] = lab.days(1)
    replies = [pin(lab, unit, {"active": []}, lab.member(role, role)) for role in (Role.ANNOTATOR, Role.EXPERT)]
    assert [reply.status_code for reply in replies] == [403, 201]


def test_a_researcher_alone_pins_a_curve_from_an_answer_and_unpins_it(lab, visit):
    [unit] = lab.days(1)
    lab.answer(lab.job([unit]), lab.member("careful"), unit, [[600, 660]])
    page = visit(lab.admin, lab.url(f"units/{unit.pk}/"))
    page.get_by_role("button", name="Pin as gold").click()
    page.get_by_text("has no answer yet").wait_for()
    page.get_by_role("button", name="Use this: careful").click()
    page.get_by_role("button", name="Pin as gold").click()
    page.get_by_role("button", name="Unpin").wait_for()
    assert gold(lab) == [[[600, 660]]]
    with page.expect_navigation():
        page.get_by_role("button", name="Unpin").click()
    assert gold(lab) == [None]


def test_other_kinds_are_pinned_with_plain_controls_even_outside_a_job(lab, visit):
    [unit] = lab.texts(1)
    lab.ask(COLOUR, SHAPES, WORDS)
    page = visit(lab.admin, lab.url(f"units/{unit.pk}/"))
    page.get_by_label("blue").check()
    page.get_by_role("textbox", name="The right answer").fill("Sea\n\nsky ")
    page.get_by_role("button", name="Pin as gold").click()
    page.get_by_role("button", name="Unpin").wait_for()
    assert gold(lab) == [["blue"], [], ["sea", "sky"]]
    assert page.get_by_label("blue").is_checked()
