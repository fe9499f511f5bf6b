import pytest

from annotations.errors import BadInput
from scoring.studies import survey

CLEAN = "Your age?\n- 18–30\n- Older\n\nTools used *\n[ ] A meter\n[ ] An app\n\nYour job?\n"


def test_the_text_gives_single_choices_multiple_choices_and_free_text():
    assert [tuple(question.values()) for question in survey.parse(CLEAN)] == [
        ("q1_your_age", "choice", "Your age?", True, ["18–30", "Older"], False),
        ("q2_tools_used", "choice", "Tools used", False, ["A meter", "An app"], True),
        ("q3_your_job", "tags", "Your job?", True),
    ]


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("- ", ""),
        CLEAN.replace("- ", "  •\t"),
        CLEAN.replace("- ", "* "),
        CLEAN.replace("- ", "-"),
        CLEAN.replace("- ", "– "),
        CLEAN.replace("[ ]", "- []"),
        CLEAN.replace("\n", " \u00a0\n"),
        "\ufeff" + CLEAN,
    ],
)
def test_it_reads_the_same_however_it_was_typed(typed):
    assert survey.parse(typed) == survey.parse(CLEAN)


def test_a_negative_number_keeps_its_sign():
    assert survey.parse("Mood?\n-1\n0\n1")[0]["options"] == survey.parse("Mood?\n- -1\n- 0\n- 1")[0]["options"]
    assert survey.parse("Mood?\n-1\n0\n1")[0]["options"] == ["-1", "0", "1"]


@pytest.mark.parametrize("text", [CLEAN, survey.DEFAULT, "年齢は？\n- 若い\n- 年上\n"])
def test_questions_come_back_as_the_text_that_made_them(text):
    assert survey.as_text(survey.parse(text)) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Age?\n- Old\n- Old", "same option twice"),
        ("Age?\n- Young\n[ ] Old", "to allow several"),
        ("Your name\nYour job", "a question or an option"),
        ("Why?\n" * 101, "between 1 and 100"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        survey.parse(text)
