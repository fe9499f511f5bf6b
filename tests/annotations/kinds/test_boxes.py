import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.errors import BadInput
from annotations.kinds import boxes
from annotations.kinds.base import Answers
from annotations.kinds.matching import overlap
from annotations.kinds.vectors import Ranges

FREE, CLASSES = {"named": True}, {"options": ["cat", "dog"]}


def box(left, top, size=0.2, name=None):
    return {"box": [left, top, round(left + size, 5), round(top + size, 5)]} | ({"name": name} if name else {})


def labelled(values, units=None, ranks=None, question=FREE):
    """The set of labels that each answer comes to."""
    unit, count = np.array(units or [0] * len(values)), len(values)
    answers = Answers(
        [boxes.clean(question, each, 0) for each in values],
        unit,
        np.arange(count),
        np.zeros(unit.max() + 1, np.int64),
        Ranges.none(),
        np.arange(unit.max() + 1) + 100,
        np.array(ranks or [0] * count),
    )
    vectors = boxes.encode(question, answers)
    assert len(set(vectors.labels)) == len(vectors.labels)
    return [{vectors.labels[start] for start, _ in row} for row in vectors.marks.to_lists(count)]


def test_boxes_that_overlap_are_one_object_with_the_median_edges_and_the_commonest_name():
    answers = [[box(0.1, 0.1, name="Rose")], [box(0.11, 0.12, name="rose ")], [box(0.13, 0.11, name="peony")]]
    first, second, third, far = labelled([*answers, [box(0.6, 0.6)]])
    assert first == second == third != far
    assert [boxes.box_of(label) for label in first] == [box(0.11, 0.11, name="rose")]


@pytest.mark.parametrize(("right", "same"), [(0.25, True), (0.249, False)])
def test_half_of_the_union_must_be_shared(right, same):
    wide, narrow = labelled([[{"box": [0, 0, 0.5, 0.5]}], [{"box": [0, 0, right, 0.5]}]])
    assert (wide == narrow) == same


def test_the_same_box_on_two_units_has_two_labels():
    here, there = labelled([[box(0.1, 0.1)]] * 2, units=[0, 1])
    assert here.isdisjoint(there)


def test_of_two_objects_that_overlap_a_box_joins_the_nearer():
    front, back = box(0.1, 0.1), box(0.14, 0.1)
    both, _, only_front, only_back = labelled([[front, back], [front, back], [front], [back]])
    assert only_front != only_back
    assert only_front | only_back == both


def test_boxes_with_options_match_only_under_the_same_name():
    cat, dog, cat_too = labelled([[box(0.1, 0.1, name=name)] for name in ("cat", "dog", "cat")], question=CLASSES)
    assert cat == cat_too != dog


def test_no_crowd_moves_or_renames_a_box_of_a_lower_rank():
    gold, near, nearer_to_that = box(0.1, 0.1), box(0.15, 0.1, name="rose"), box(0.2, 0.1, name="rose")
    found = labelled([[gold], [near], *[[nearer_to_that]] * 5], ranks=[0] + [1] * 6)
    assert found[0] == found[1] != found[2]
    assert [boxes.box_of(label) for label in found[0]] == [gold]


def test_nobody_need_have_drawn_anything():
    assert labelled([[], []]) == [set(), set()]


def crowd(seed):
    """Edges on a coarse grid, so that ties abound."""
    random = np.random.default_rng(seed)

    def some():
        corners = random.integers(0, 4, (random.integers(0, 5), 4)) / 10 + [0, 0, 0.4, 0.4]
        return [{"box": edges, "name": str(random.choice(["cat", "dog"]))} for edges in corners.tolist()]

    count = int(random.integers(1, 12))
    question = [FREE, CLASSES][seed % 2]
    return [some() for _ in range(count)], random.integers(0, 3, count).tolist(), question, random


@given(st.integers(0, 100_000))
def test_the_order_of_judgments_changes_nothing(seed):
    values, units, question, random = crowd(seed)
    ranks = random.integers(0, 2, len(values)).tolist()
    order = random.permutation(len(values))
    found = labelled(values, units, ranks, question)
    shuffled = [[column[each] for each in order] for column in (values, units, ranks)]
    assert labelled(*shuffled, question) == [found[each] for each in order]


@given(st.integers(0, 100_000))
def test_each_box_counts_once_and_other_units_have_no_say(seed):
    values, units, question, _ = crowd(seed)
    found = labelled(values, units, question=question)
    assert list(map(len, found)) == [len(boxes.clean(question, each, 0)) for each in values]
    own = [at for at, unit in enumerate(units) if unit == units[0]]
    assert labelled([values[at] for at in own], [units[0]] * len(own), question=question) == [found[at] for at in own]


@given(st.integers(0, 100_000))
def test_a_match_with_gold_is_the_greedy_one_whoever_else_answered(seed):
    random = np.random.default_rng(seed)
    gold, *others = (random.uniform(0, 0.25, (3, 4)).round(4) + np.array([0, 0, 0.5, 0.5]) for _ in range(5))
    values = [[{"box": edges} for edges in each.tolist()] for each in (gold, *others)]
    found = labelled(values, ranks=[0, 1, 1, 1, 1])
    for drawn, labels in zip(others, found[1:], strict=True):
        near, hit = overlap(np.repeat(gold, 3, 0), np.tile(drawn, (3, 1))).reshape(3, 3), []
        while near.max() >= 0.5:
            row, column = np.unravel_index(near.argmax(), near.shape)
            hit.append(gold[row].round(5).tolist())
            near[row], near[:, column] = 0, 0
        assert sorted(boxes.box_of(label)["box"] for label in labels & found[0]) == sorted(hit)


def test_an_answer_has_one_stored_form():
    messy = [{"box": [0.5, -0.0, 1, 0.333333333], "name": " TULIP"}, {"box": [0, 0, 0.1, 0.1], "name": ""}] * 2
    assert boxes.clean(FREE, messy, 0) == [{"box": [0, 0, 0.1, 0.1]}, {"box": [0.5, 0, 1, 0.33333], "name": "tulip"}]


@pytest.mark.parametrize(
    ("question", "answer", "says"),
    [
        (FREE, [[0, 0, 1, 1]], "is not a box"),
        (FREE, [{"box": [10, 10, 200, 200]}], "fractions"),
        (FREE, [{"box": [0, 0, float("nan"), 1]}], "fractions"),
        (FREE, [{"box": [0, 0, True, 1]}], "fractions"),
        (FREE, [{"box": [0.5, 0, 0.2, 1]}], "no area"),
        (FREE, [box(0, 0)] * 501, "at most 500"),
        (FREE, [box(0, 0, name=7)], "must be a text"),
        ({}, [box(0, 0, name="rose")], "no names"),
        (CLASSES, [box(0, 0)], "one of the options"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(question, answer, says):
    with pytest.raises(BadInput, match=says):
        boxes.clean(question, answer, 0)
