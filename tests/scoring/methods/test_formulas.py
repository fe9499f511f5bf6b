"""The fast code gives what a literal reading of each formula gives, for every shape of answer."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.methods.accuracy import compare
from scoring.methods.gold import make_gold
from scoring.methods.voting import vote
from tests.scoring.methods import by_the_book as book

exponents = st.sampled_from([0, 0.5, 1, 2])


@given(book.crowds())
def test_accuracy(crowd):
    table = compare(*crowd.question()[:2])
    for (unit, _, marked), row in zip(crowd.answers, table.to_dict("records"), strict=True):
        expected = book.scores(crowd, unit, marked) or dict.fromkeys(row, np.nan) | {"idle": False}
        assert row == pytest.approx(expected, nan_ok=True)


@given(book.crowds(), exponents, exponents, exponents, st.sampled_from([0, 0.5, 1]))
def test_online_score(crowd, alpha, beta, gamma, remember):
    current, expected = {}, []
    for unit, worker, marked in crowd.answers:
        if s := book.scores(crowd, unit, marked):
            c, d = s["f1"] ** alpha * s["hamming"] ** beta * s["activity"] ** gamma, crowd.difficulty[unit]
            current[worker] = (d * c + remember * current[worker]) / (d + remember) if worker in current else c
        expected.append(current[worker] if s else np.nan)
    result = crowd.assess(alpha=alpha, beta=beta, gamma=gamma, remember=remember)
    np.testing.assert_allclose(result.answers["online"], expected, atol=1e-12)
    assert result.workers["online"].dropna().to_dict() == pytest.approx(current)


@given(book.crowds())
def test_trust(crowd):
    counted, expected = {}, {}
    for (unit, worker), marked in book.latest(crowd).items():
        s, gain = book.scores(crowd, unit, marked), crowd.difficulty[unit] / (crowd.difficulty[unit] + 1)
        grade = s["hamming"] if s["idle"] else s["f1"] * s["hamming"] * s["activity"]
        if not s["idle"] or grade < expected.get(worker, 0.5):
            counted[worker] = [(w * (1 - gain), g) for w, g in counted.get(worker, [])] + [(gain, grade)]
            expected[worker] = sum(w * g for w, g in counted[worker]) / sum(w for w, _ in counted[worker])
    assert crowd.assess().workers["trust"].dropna().to_dict() == pytest.approx(expected)


@settings(max_examples=100)
@given(book.crowds(), exponents, exponents, exponents, st.sampled_from([0, 1, 2]))
def test_wave_and_weights(crowd, alpha, beta, gamma, delta):
    result = crowd.assess(alpha=alpha, beta=beta, gamma=gamma, delta=delta)
    p, q = book.wave(crowd)
    assert result.workers["wave"].dropna().to_dict() == pytest.approx(p, abs=1e-8)
    found = {(row.unit, k): row.weight for row in result.minutes.itertuples() for k in range(row.start, row.end)}
    assert all(found.get(k, 0) == pytest.approx(q.get(k, 0), abs=1e-8) for k in found | q)
    np.testing.assert_allclose(result.workers["weight"], book.expertise(crowd, alpha, beta, gamma, delta), atol=1e-6)
    assert result.workers["vote_weight"].sum() == pytest.approx(1)


def test_wave_is_the_leading_eigenvector_when_everyone_answers_everything():
    right = (np.random.default_rng(1).random((60, 5)) < [0.9, 0.8, 0.7, 0.6, 0.5]).astype(float)
    crowd = book.Crowd([(0, j, set(np.flatnonzero(right[:, j]))) for j in range(5)], {0: set(range(60))}, [60])
    values, directions = np.linalg.eig(right.T @ (1 - right) @ (1 - np.eye(5)))
    leading = directions[:, values.real.argmax()].real
    np.testing.assert_allclose(crowd.assess().workers["wave"], leading / leading.sum(), atol=1e-8)


@settings(max_examples=100)
@given(book.crowds(), st.none() | st.lists(st.integers(0, 4), min_size=5, max_size=5))
def test_votes(crowd, tenths):
    result = vote(crowd.vectors(), None if tenths is None else np.array(tenths) / 10)
    units = len(crowd.length)
    expected = [book.vote(crowd, unit, [Fraction(n, 10) for n in tenths or [1] * 5]) for unit in range(units)]
    assert book.columns(result.marks, units) == [chosen for chosen, _ in expected]
    assert result.tied.tolist() == [bool(ties) for _, ties in expected]
    assert result.answered.tolist() == [sum(row[0] == unit for row in crowd.answers) for unit in range(units)]


@settings(max_examples=100)
@given(book.crowds(), st.booleans())
def test_gold(crowd, with_pins):
    pins = crowd.gold if with_pins else {}
    gold = make_gold(crowd.vectors(), crowd.vectors([(unit, -1, marked) for unit, marked in pins.items()]))
    found = dict(zip(gold.unit.tolist(), book.columns(gold.marks, len(gold)), strict=True))
    for unit, missing in enumerate(book.columns(gold.missing, len(crowd.length))):
        chosen, ties = book.vote(crowd, unit, [1] * 5)
        if unit in pins:
            assert (found[unit], missing) == (pins[unit] & crowd.counted(unit), crowd.missing[unit])
        elif all(row[0] != unit for row in crowd.answers) or (ties and crowd.shape == "single"):
            assert unit not in found
        else:
            assert (found[unit], missing) == (chosen - ties, crowd.missing[unit] | ties)
