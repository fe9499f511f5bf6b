from itertools import combinations, permutations
from statistics import mean
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given

from scoring.methods import agreement
from scoring.methods.agreement import alpha, overlap
from tests.generated import Crowd, crowds


@given(crowds())
def test_overlap_is_the_mean_intersection_over_union_of_all_pairs(crowd):
    expected = []
    for unit in range(len(crowd.length)):
        shares = [len(a & b) / len(a | b) if a | b else 1 for a, b in combinations(crowd.on(unit).values(), 2)]
        expected.append(mean(shares) if shares else np.nan)
    np.testing.assert_allclose(overlap(crowd.vectors()), expected)
    with patch.object(agreement, "BLOCK", 3):
        np.testing.assert_allclose(overlap(crowd.vectors()), expected)


@given(crowds())
def test_alpha_follows_its_definition(crowd):
    rated = [list(crowd.on(unit).values()) for unit in range(len(crowd.length))]
    if crowd.shape == "sequence":
        rated = [[{at} & each and {1} for each in row] for unit, row in enumerate(rated) for at in crowd.columns(unit)]
    rated = [row for row in rated if len(row) > 1]
    values = [value for row in rated for value in row]
    apart = [len(a ^ b) for a, b in permutations(values, 2)]
    if not any(apart):
        assert alpha(crowd.vectors()) is None
        return
    observed = sum(len(a ^ b) / (len(row) - 1) for row in rated for a, b in permutations(row, 2)) / len(values)
    assert alpha(crowd.vectors()) == pytest.approx(1 - observed / mean(apart))


def test_alpha_of_two_raters_worked_by_hand():
    # 8 values, 3 of them "1". One unit of four disagrees: observed 2/8, expected 2 * 3 * 5 / (8 * 7).
    rows = [(0, 0), (0, 0), (1, 1), (0, 1)]
    picks = {(unit, worker): {label} for unit, row in enumerate(rows) for worker, label in enumerate(row)}
    assert alpha(Crowd("single", [2] * 4, picks).vectors()) == pytest.approx(8 / 15)


def test_without_judgments_nothing_is_defined():
    nobody = Crowd("sequence", [10, 10], {}).vectors()
    assert np.isnan(overlap(nobody)).all()
    assert alpha(nobody) is None


def test_workers_who_all_saw_an_idle_day_agree():
    assert overlap(Crowd("sequence", [1380], {(0, 0): set(), (0, 1): set()}).vectors()).tolist() == [1]
