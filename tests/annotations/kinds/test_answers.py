import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.errors import BadInput
from annotations.kinds import KINDS, clean_answers
from annotations.kinds.base import Answers
from annotations.kinds.tags import normalise
from annotations.kinds.vectors import Ranges

LENGTH = 20
RANGES = st.lists(st.lists(st.integers(0, LENGTH), min_size=2, max_size=2, unique=True).map(sorted), max_size=4)
EDGES = st.tuples(*[st.floats(0, 0.4)] * 2, *[st.floats(0.5, 1)] * 2).map(list)
ANSWERS = {
    "choice": st.lists(st.sampled_from("abc")),
    "spans": RANGES,
    "intervals": RANGES,
    "tags": st.lists(st.text(max_size=5), max_size=4),
    "boxes": st.lists(st.fixed_dictionaries({"box": EDGES, "name": st.text(max_size=5)}), max_size=4),
}
QUESTIONS = [
    {"name": "seen", "kind": "choice", "prompt": "Seen?", "options": ["yes", "maybe", "no"]},
    {
        "name": "what",
        "kind": "choice",
        "prompt": "What?",
        "options": ["cat", "dog", "none"],
        "many": True,
        "alone": ["none"],
        "when": {"question": "seen", "is": ["yes", "maybe"]},
    },
    {
        "name": "where",
        "kind": "spans",
        "prompt": "Where?",
        "nonempty": True,
        "when": {"question": "what", "is": ["cat"]},
    },
]


@pytest.mark.parametrize("name", KINDS)
@given(data=st.data())
def test_a_clean_answer_stays_clean_and_comes_back_from_its_vector(name, data):
    kind = KINDS[name]
    question = {"options": list("abc"), "many": True} if name == "choice" else {"named": True}
    answer = kind.clean(question, data.draw(ANSWERS[name]), LENGTH)
    assert kind.clean(question, answer, LENGTH) == answer
    zero = np.zeros(1, np.int64)
    vectors = kind.encode(question, Answers([answer], zero, zero, zero + LENGTH, Ranges.none(), zero, zero))
    assert kind.decode(question, vectors.marks.to_lists(1)[0], vectors.labels) == answer


@pytest.mark.parametrize("typed", ["Caf\u00e9 Noir", " cafe\u0301\u00a0 noir\n", "\u200fCAF\u00c9 no\u00adir\ufeff"])
def test_spellings_that_look_alike_are_one_tag(typed):
    assert normalise(typed) == "caf\u00e9 noir"


@pytest.mark.parametrize(
    ("given_", "stored"),
    [
        ({"seen": "no"}, {"seen": ["no"]}),
        ({"seen": "no", "what": [], "where": None}, {"seen": ["no"]}),
        ({"seen": "maybe", "what": ["dog"]}, {"seen": ["maybe"], "what": ["dog"]}),
        (
            {"seen": "yes", "what": ["dog", "cat"], "where": [[4, 6], [1, 4]]},
            {"seen": ["yes"], "what": ["cat", "dog"], "where": [[1, 6]]},
        ),
    ],
)
def test_only_the_questions_that_apply_are_stored(given_, stored):
    assert clean_answers(QUESTIONS, given_, LENGTH) == stored


@pytest.mark.parametrize(
    ("answers", "says"),
    [
        ({"seen": "yes"}, r"\(what\) has no answer"),
        ({"seen": "no", "what": ["cat"]}, "asked only when seen is yes or maybe"),
        ({"seen": "no", "where": [[0, 1]]}, "asked only when what is cat"),
        ({"seen": "yes", "what": ["cat"], "where": []}, "cannot be answered with nothing"),
        ({"seen": "yes", "what": ["cat"], "where": [[0, 21]]}, "outside this unit"),
        ({"seen": "yes", "what": ["dog", "none"]}, "“none” cannot be picked together"),
        ({"seen": [["yes"]]}, "not one of the options"),
    ],
)
def test_answers_that_do_not_follow_the_questions_are_refused(answers, says):
    with pytest.raises(BadInput, match=says):
        clean_answers(QUESTIONS, answers, LENGTH)
