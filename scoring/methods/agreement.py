"""Plain agreement between workers, for answers of any shape: pairwise overlap and Krippendorff's alpha."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from annotations.kinds.pieces import Pieces
from annotations.kinds.vectors import Floats, Ints, Vectors, expand

BLOCK = 500_000
"""About how many ranges are compared at once, which bounds the memory."""


class Pairs:
    """Every two judgments of one unit. The work grows with the ranges drawn, not with their width."""

    def __init__(self, answers: Vectors) -> None:
        self._answers = answers
        marks = answers.marks
        self._start, self._end = _without_missing(answers)
        self._first_range = np.searchsorted(marks.row, np.arange(len(answers) + 1))
        width = self._end - self._start
        self.size: Floats = np.bincount(marks.row, width, len(answers)).astype(np.float64)
        """(judgments,) How many columns each marks."""
        # With all judgments laid end to end, the columns marked so far are a piecewise linear function.
        self._stride = int(answers.length.max(initial=0)) + 1
        edges = np.column_stack([self._start, self._end]) + (marks.row * self._stride)[:, None]
        marked = np.cumsum(width)
        self._edges = np.append(-1.0, edges)
        self._marked = np.append(0.0, np.column_stack([marked - width, marked]))

    def __iter__(self) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Blocks of (first judgment, second judgment, columns that both mark).

        The first has the lower worker number, and one block holds all the pairs in which a worker comes first.
        """
        unit, worker = self._answers.unit, self._answers.worker
        by_worker = np.argsort(worker, kind="stable")
        by_unit = by_worker[np.argsort(unit[by_worker], kind="stable")]
        after = np.empty_like(by_unit)
        after[by_unit] = np.arange(1, len(unit) + 1)
        stop = np.cumsum(np.bincount(unit))[unit]
        work = (stop - after) * np.maximum(np.diff(self._first_range), 1)
        for rows in blocks(by_worker, worker[by_worker], work[by_worker], BLOCK):
            which, place = expand(after[rows], stop[rows])
            first, second = rows[which], by_unit[place]
            yield first, second, self._common(first, second)

    def _common(self, first: Ints, second: Ints) -> Floats:
        pair, index = expand(self._first_range[first], self._first_range[first + 1])
        origin = second[pair] * self._stride
        edges = np.column_stack([origin + self._start[index], origin + self._end[index]])
        marked = np.interp(edges, self._edges, self._marked)
        return np.bincount(pair, marked[:, 1] - marked[:, 0], len(first)).astype(np.float64)


def blocks(rows: Ints, group: Ints, work: Ints, size: int) -> Iterator[Ints]:
    """Cut rows, sorted by group, into runs of about `size` work. No group is split."""
    done = np.cumsum(work)
    ends = np.searchsorted(group, group[np.searchsorted(done, np.arange(size, work.sum(), size))], side="right")
    for first, last in pairwise(sorted({0, *ends.tolist(), len(rows)})):
        yield rows[first:last]


def _without_missing(answers: Vectors) -> tuple[Ints, Ints]:
    """Where each range starts and ends once the missing columns are cut out of its unit."""
    if not len(answers.missing.row):
        return answers.marks.start, answers.marks.end
    pieces = Pieces(answers)
    cover = pieces.cover(answers)
    before = np.append(0, np.cumsum(pieces.width))
    origin = before[np.searchsorted(pieces.unit, answers.unit[cover.row])]
    return before[cover.first] - origin, before[cover.last] - origin


def overlap(answers: Vectors) -> Floats:
    """(units,) The mean, over pairs of judgments, of intersection over union; 1 where both marked nothing.

    NaN for a unit with fewer than two judgments.
    """
    units = len(answers.length)
    pairs = Pairs(answers)
    total = np.zeros(units)
    for first, second, common in pairs:
        union = pairs.size[first] + pairs.size[second] - common
        share = np.divide(common, union, out=np.ones(len(union)), where=union > 0)
        total += np.bincount(answers.unit[first], share, units)
    judgments = np.bincount(answers.unit, minlength=units)
    return np.divide(total, judgments * (judgments - 1) / 2, out=np.full(units, np.nan), where=judgments > 1)


def on_column(yes: Floats, judgments: Ints | int) -> Floats:
    """The share of pairs that say the same about a column, when `yes` of the judgments mark it. NaN without pairs."""
    pairs = judgments * (judgments - 1) / 2
    return 1 - np.divide(yes * (judgments - yes), pairs, out=np.full(len(yes), np.nan), where=pairs > 0)


def alpha(answers: Vectors) -> float | None:
    """Krippendorff's alpha, 1 - observed / expected disagreement. None without pairs or without any variation.

    Two sets of labels are as far apart as the number of labels that only one holds, which for a single choice is the
    nominal alpha. In a sequence each position is rated on its own, as marked or not.
    """
    judgments = np.bincount(answers.unit, minlength=len(answers.length))
    answers = answers.take(judgments[answers.unit] > 1)
    judgments[judgments < 2] = 0
    pieces = Pieces(answers)
    yes, raters = pieces.cover(answers).per_piece(), judgments[pieces.unit]
    observed = np.sum(pieces.width * yes * (raters - yes) / np.maximum(raters - 1, 1))
    if answers.shape == "sequence":
        values, marked = float(pieces.width @ raters), np.array([pieces.width @ yes])
    else:
        values, marked = float(len(answers)), np.bincount(answers.marks.start).astype(np.float64)
    spread = np.sum(marked * (values - marked))
    return float(1 - observed * (values - 1) / spread) if spread else None
