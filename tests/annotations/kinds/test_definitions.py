from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.errors import BadInput
from annotations.kinds.definitions import check_definition, fill

CHOICE = {"name": "ok", "kind": "choice", "prompt": "Is {term1} fine?", "options": ["yes", "no"]}
SPANS = {"name": "words", "kind": "spans", "prompt": "Which?", "when": {"question": "ok", "is": ["no"]}}
SOUND = {"medium": "text", "needs": ["term1"], "instructions": "", "questions": [CHOICE, SPANS]}


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"script": "alert(1)"}, "no setting 'script'"),
        ({"medium": "audio"}, "must be one of"),
        ({"medium": "image", "needs": [], "questions": [SPANS]}, "spans needs the medium text"),
        ({"medium": "image"}, "Only texts"),
        ({"needs": []}, "Question 1: It uses {term1}"),
        ({"instructions": "x" * 20_001}, "may have 20,000"),
        ({"instructions": "\0"}, "broken character"),
        ({"questions": [CHOICE] * 101}, "1 to 100"),
        ({"questions": [CHOICE, CHOICE]}, "Question 2: An earlier question is named ok"),
        ({"questions": [SPANS, CHOICE]}, "must be an earlier question"),
        ({"questions": [CHOICE, SPANS | {"when": {"question": "ok", "is": ["No"]}}]}, "'No', which is not one"),
        ({"questions": [CHOICE, SPANS | {"extends": "term2"}]}, "uses {term2}"),
        ({"questions": [CHOICE | {"css": "p {}"}]}, "no setting 'css'"),
        ({"questions": [CHOICE | {"many": "yes"}]}, "true or false"),
        ({"questions": [CHOICE | {"options": ["Yes", "yes"]}]}, "twice"),
        ({"questions": [CHOICE | {"options": ["a|b"]}]}, r"without \|"),
        ({"questions": [CHOICE | {"hints": {"maybe": "Unsure"}}]}, "not one of the options"),
        ({"questions": [CHOICE | {"alone": ["no"]}]}, "needs `many`"),
    ],
)
def test_a_faulty_template_is_refused_with_its_cause(change, says):
    with pytest.raises(BadInput, match=says):
        check_definition(SOUND | change)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["yes", "ok", "choice", "boxes", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["question", "is", "yes"]), inner),
    max_leaves=4,
)


@pytest.mark.parametrize("key", [*SOUND, *CHOICE, "when", "hints", "alone", "many", "extends"])
@given(value=JSON)
def test_any_value_is_kept_as_it_is_or_refused_in_words(key, value):
    changed = deepcopy(SOUND)
    (changed if key in SOUND else changed["questions"][key in ("when", "extends")])[key] = value
    try:
        checked = check_definition(changed)
    except BadInput:
        return
    assert checked["questions"] == changed["questions"]


def test_placeholders_are_filled_once_by_code_point():
    highlights = [{"name": "term1", "start": 10, "end": 13}, {"name": "term1", "start": 2, "end": 5}]
    content = {"text": "🌷 red {x} {a}", "highlights": highlights, "fields": {"a": "causes"}}
    assert fill("{term1} {a} {unknown} {", content) == "red {a} causes {unknown} {"
