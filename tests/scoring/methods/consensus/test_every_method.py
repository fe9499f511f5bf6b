"""What holds for every method and shape, and what makes `auto` safe as a default."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.errors import BadInput
from annotations.kinds.intervals import merge
from annotations.kinds.vectors import Ranges, Vectors
from scoring.methods.consensus import METHODS, Signal, combine

SHAPES = ["single", "multiple", "open", "sequence"]
COLUMNS = 6


def vectors(shape, rows, units=None, length=COLUMNS):
    """From (unit, worker, marks) rows."""
    unit, worker = (np.array([row[at] for row in rows], np.int64) for at in (0, 1))
    marks = Ranges.from_lists([row[2] for row in rows])
    return Vectors(shape, unit, worker, marks, np.full(units or unit.max() + 1, length))


@st.composite
def crowds(draw, workers=4):
    shape = draw(st.sampled_from(SHAPES))
    picks = st.sets(st.integers(0, COLUMNS - 1), min_size=shape == "single", max_size=1 if shape == "single" else 4)
    given = draw(st.dictionaries(st.tuples(st.integers(0, 4), st.integers(0, workers - 1)), picks, min_size=1))
    join = merge if shape == "sequence" else sorted
    return vectors(shape, [(*who, join([at, at + 1] for at in columns)) for who, columns in given.items()], units=5)


def noise(answers):
    rng = np.random.default_rng(0)
    return Signal([rng.exponential(50, length) for length in answers.length], np.zeros(len(answers.length), np.int64))


@pytest.mark.parametrize("method", METHODS)
@given(answers=crowds())
def test_answered_units_get_a_confidence_and_the_others_get_nothing(method, answers):
    result = combine(answers, method, signal=noise(answers))
    answered = np.bincount(answers.unit, minlength=5) > 0
    assert np.array_equal(np.isnan(result.confidence), ~answered)
    assert ((result.confidence[answered] >= 0) & (result.confidence[answered] <= 1 + 1e-9)).all()
    assert ((result.probability >= 0) & (result.probability <= 1 + 1e-9)).all()
    assert answered[result.marks.row].all()
    if answers.shape == "single":
        assert result.marks.row.tolist() == np.flatnonzero(answered).tolist()
        assert (result.marks.end - result.marks.start == 1).all()


@given(answers=crowds(workers=1))
def test_a_lone_workers_answers_come_back_as_given(answers):
    found = combine(answers, signal=noise(answers)).marks.take(answers.unit)
    assert found.to_lists(len(answers)) == answers.marks.to_lists(len(answers))


@given(answers=crowds())
def test_the_order_of_the_rows_changes_nothing(answers):
    first, second = combine(answers), combine(answers.take(np.arange(len(answers))[::-1]))
    assert first.marks.to_lists(5) == second.marks.to_lists(5)
    np.testing.assert_allclose(first.confidence, second.confidence, atol=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
def test_agreement_stands_even_among_workers_known_to_be_wrong(shape):
    rows = [(unit, worker, [[0, 1]]) for unit in range(80) for worker in range(3)]
    gold = vectors(shape, [(unit, -1, [[1, 2]]) for unit in range(79)], units=80)
    result = combine(vectors(shape, rows), gold=gold)
    assert result.marks.to_lists(80)[79] == [[0, 1]]
    assert result.confidence[79] < 0.7


@pytest.mark.parametrize("method", ["auto", "weighted"])
@pytest.mark.parametrize("shape", SHAPES)
def test_gold_lets_one_good_worker_outvote_two_who_guess_alike(method, shape):
    rng = np.random.default_rng(1)
    right, guess = rng.integers(0, COLUMNS, (2, 120)).tolist()
    rows = [
        (unit, worker, [[at, at + 1]])
        for unit in range(120)
        for worker, at in enumerate([guess[unit], guess[unit], right[unit]])
    ]
    truth = [[[at, at + 1]] for at in right]
    gold = vectors(shape, [(unit, -1, truth[unit]) for unit in range(40)], units=120)
    found = combine(vectors(shape, rows), method, gold).marks.to_lists(120)
    assert np.mean([found[unit] == truth[unit] for unit in range(40, 120)]) > 0.9


def test_gold_is_the_answer_except_where_it_leaves_columns_open():
    answers = vectors("sequence", [(0, worker, [[0, 5]]) for worker in range(3)], length=10)
    gold = replace(vectors("sequence", [(0, -1, [[6, 8]])], length=10), missing=Ranges.from_lists([[[0, 2]]]))
    assert combine(answers, gold=gold).marks.to_lists(1) == [[[0, 2], [6, 8]]]


@pytest.mark.parametrize("method", METHODS)
def test_minutes_without_a_reading_are_never_marked(method):
    answers = vectors("sequence", [(0, 0, [[0, 9]]), (0, 1, [[0, 9]])], length=10)
    answers = replace(answers, missing=Ranges.from_lists([[[3, 5]]]))
    watts = np.array([90, 90, 90, np.nan, np.nan, 90, 90, 90, 90, 0])
    result = combine(answers, method, signal=Signal([watts], np.zeros(1, np.int64)))
    assert result.marks.to_lists(1) == [[[0, 3], [5, 9]]]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_job_without_answers_has_no_consensus(method, shape):
    result = combine(vectors(shape, [], units=2), method)
    assert result.marks.to_lists(2) == [[], []]
    assert np.isnan(result.confidence).all()


def test_thousands_of_options_need_no_matrices():
    rows = [
        (unit, worker, [[unit + (worker == 2), unit + (worker == 2) + 1]])
        for unit in range(4000)
        for worker in range(3)
    ]
    answers = vectors("single", rows, length=4001)
    assert combine(answers).marks.start.tolist() == list(range(4000))
    with pytest.raises(BadInput, match="4,001 different answers"):
        combine(answers, "dawid-skene")
