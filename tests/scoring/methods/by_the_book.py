"""The formulas read literally, column by column and slowly, and random crowds to try them on."""

from dataclasses import dataclass
from fractions import Fraction
from statistics import mean, median

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from annotations.kinds.intervals import merge
from annotations.kinds.vectors import Ranges, Vectors
from scoring.methods.assessment import Settings, assess


def vectors(rows, length, shape="sequence", missing=()):
    """From (unit, worker, marked columns) rows."""

    def ranges(sets):
        single = [[[k, k + 1] for k in sorted(each)] for each in sets]
        return Ranges.from_lists([merge(each) for each in single] if shape == "sequence" else single)

    unit, worker = (np.array([row[i] for row in rows], np.int64) for i in (0, 1))
    return Vectors(shape, unit, worker, ranges([row[2] for row in rows]), np.array(length), ranges(missing))


def columns(ranges, rows):
    return [{k for start, end in row for k in range(start, end)} for row in ranges.to_lists(rows)]


@dataclass
class Crowd:
    answers: list
    """(unit, worker, marked columns), in order of submission."""
    gold: dict
    length: list
    shape: str = "sequence"
    missing: list = ()
    difficulty: list = None

    @property
    def workers(self):
        return max(worker for _, worker, _ in self.answers) + 1

    def vectors(self, rows=None):
        return vectors(self.answers if rows is None else rows, self.length, self.shape, self.missing)

    def question(self):
        gold = self.vectors([(unit, -1, marked) for unit, marked in sorted(self.gold.items())])
        return self.vectors(), gold, np.arange(len(self.answers))

    def judgments(self):
        frame = pd.DataFrame([row[:2] for row in self.answers], columns=["unit", "worker"])
        difficulty = np.array(self.difficulty or [0.3] * len(self.length))[frame["unit"]]
        return frame.assign(difficulty=difficulty, latest=~frame.duplicated(keep="last"))

    def assess(self, **settings):
        return assess([self.question()], self.judgments(), self.workers, Settings(**settings))

    def counted(self, unit):
        return set(range(self.length[unit])) - (self.missing[unit] if self.missing else set())


@st.composite
def crowds(draw):
    shape = draw(st.sampled_from(["sequence", "multiple", "single", "open"]))
    units = draw(st.integers(1, 4))
    length = [draw(st.integers(2, 9)) if shape == "sequence" else 4 for _ in range(units)]

    def marks(unit):
        column = st.integers(0, length[unit] - 1)
        return draw(st.sets(column, min_size=1, max_size=1) if shape == "single" else st.sets(column))

    pairs = draw(st.lists(st.tuples(st.integers(0, units - 1), st.integers(0, 4)), min_size=1, max_size=14))
    gold = {unit: marks(unit) for unit in range(units) if draw(st.integers(0, 4))}
    missing = [marks(unit) if shape != "single" and draw(st.booleans()) else set() for unit in range(units)]
    difficulty = [draw(st.sampled_from([0.2, 0.3, 0.5])) for _ in range(units)]
    return Crowd([(unit, worker, marks(unit)) for unit, worker in pairs], gold, length, shape, missing, difficulty)


def scores(crowd, unit, marked):
    if unit not in crowd.gold or (not crowd.counted(unit) and crowd.shape != "open"):
        return None
    counted = crowd.counted(unit)
    marked, gold = marked & counted, crowd.gold[unit] & counted
    tp, fp, fn = len(marked & gold), len(marked - gold), len(gold - marked)
    tn = 0 if crowd.shape == "open" else len(counted) - tp - fp - fn
    hamming = tp if crowd.shape == "single" else 1 - (fp + fn) / ((tp + fp + fn + tn) or 1)
    if marked and gold:
        four = [tp / (tp + fp + fn), tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)]
    else:
        four = [float(marked == gold)] * 4
    names = ["tp", "fp", "fn", "tn", "hamming", "activity", "precision", "recall", "f1", "idle"]
    return dict(zip(names, [tp, fp, fn, tn, hamming, *four, not gold], strict=True))


def latest(crowd):
    """{(unit, worker): marked columns} of the scored answers, in order of submission."""
    found = {}
    for unit, worker, marked in crowd.answers:
        found.pop((unit, worker), None)
        if scores(crowd, unit, marked):
            found[unit, worker] = marked
    return found


def wave(crowd):
    """P by worker, and Q by (unit, column)."""
    right = {}
    for (unit, worker), marked in latest(crowd).items():
        gold = crowd.gold[unit]
        exist = {"single": gold, "open": gold | marked}.get(crowd.shape, crowd.counted(unit))
        for k in exist & crowd.counted(unit):
            right.setdefault((unit, k), {})[worker] = (k in marked) == (k in gold)
    workers = {worker for _, worker in latest(crowd)}
    p = uniform = {j: 1 / len(workers) for j in workers}
    for _ in range(1000):
        q = {k: sum((1 - x) * (1 - p[j]) for j, x in row.items()) / len(row) for k, row in right.items()}
        ratio = {}
        for j in workers:
            answered = sum(q[k] for k in right if j in right[k])
            ratio[j] = sum(q[k] for k in right if right[k].get(j)) / answered if answered else 1
        previous, p = p, {j: ratio[j] / sum(ratio.values()) for j in workers} if any(ratio.values()) else uniform
        if all(abs(p[j] - previous[j]) < 1e-10 for j in workers):
            break
    return p, {k: weight / sum(q.values()) for k, weight in q.items() if weight}


def expertise(crowd, alpha, beta, gamma, delta):
    p, earned = wave(crowd)[0], {}
    for (unit, worker), marked in latest(crowd).items():
        s = scores(crowd, unit, marked)
        term = crowd.difficulty[unit] * s["f1"] ** alpha * s["hamming"] ** beta * s["tp"] ** gamma
        earned.setdefault(worker, []).append(term)
    known = {j: p[j] ** delta * mean(terms) for j, terms in earned.items()}
    weights = [known.get(j, median(known.values()) if known else 0) for j in range(crowd.workers)]
    return [weight / sum(weights) if any(weights) else 1 / len(weights) for weight in weights]


def vote(crowd, unit, weights):
    """The chosen columns and the tied ones, in exact fractions."""
    given = [(Fraction(weights[worker]), marked) for each, worker, marked in crowd.answers if each == unit]
    if not any(weight for weight, _ in given):
        given = [(Fraction(1), marked) for _, marked in given]
    if not given:
        return set(), set()
    total = sum(weight for weight, _ in given)
    share = {k: sum(weight for weight, marked in given if k in marked) / total for k in crowd.counted(unit)}
    if crowd.shape == "single":
        leaders = {k for k in share if share[k] == max(share.values())}
        return {min(leaders)}, leaders if len(leaders) > 1 else set()
    return {k for k in share if 2 * share[k] >= 1}, {k for k in share if 2 * share[k] == 1}
