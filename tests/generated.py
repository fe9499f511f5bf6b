"""Small answer sets for tests: written out as sets of columns, or generated."""

from dataclasses import dataclass, field

import numpy as np
from hypothesis import strategies as st

from annotations.kinds.intervals import merge
from annotations.kinds.vectors import Ranges, Vectors


@dataclass
class Crowd:
    shape: str
    length: list
    picks: dict
    """The set of columns that each (unit, worker) marked."""
    missing: dict = field(default_factory=dict)

    def vectors(self):
        def ranges(columns):
            single = [[column, column + 1] for column in sorted(columns)]
            return merge(single) if self.shape == "sequence" else single

        unit, worker = np.array(list(self.picks), np.int64).reshape(-1, 2).T
        marks = Ranges.from_lists([ranges(columns) for columns in self.picks.values()])
        missing = Ranges.from_lists([ranges(self.missing.get(each, ())) for each in range(len(self.length))])
        labels = () if self.shape == "sequence" else [f"label {column}" for column in range(self.length[0])]
        return Vectors(self.shape, unit, worker, marks, np.array(self.length), missing, labels)

    def columns(self, unit):
        return set(range(self.length[unit])) - self.missing.get(unit, set())

    def on(self, unit):
        """What each worker marked on a unit, without its missing columns."""
        return {worker: picked & self.columns(unit) for (each, worker), picked in self.picks.items() if each == unit}


@st.composite
def crowds(draw, shapes=("single", "multiple", "open", "sequence")):
    shape = draw(st.sampled_from(shapes))
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    units, workers, labels = (int(random.integers(low, high)) for low, high in [(1, 8), (2, 7), (2, 6)])
    length = random.integers(3, 12, units).tolist() if shape == "sequence" else [labels] * units
    present, marked = random.uniform(0.5, 1), random.uniform(0.15, 0.6)

    def some(count, share):
        return set(np.flatnonzero(random.random(count) < share).tolist())

    keys = [(unit, worker) for unit in range(units) for worker in some(workers, present)] or [(0, 0)]
    picks = {
        keys[index]: {int(random.integers(labels))} if shape == "single" else some(length[keys[index][0]], marked)
        for index in random.permutation(len(keys))
    }
    missing = {unit: some(length[unit], 0.2) for unit in some(units, 0.5)} if shape == "sequence" else {}
    return Crowd(shape, length, picks, missing)
