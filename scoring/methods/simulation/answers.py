"""What simulated workers answer. `unit` and `worker` are (judgments,), in order of submission."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from annotations.kinds.vectors import Bools, Floats, Ints, Ranges, Vectors
from scoring.methods.simulation.curves import Curves
from scoring.methods.simulation.people import Profile, cheating, originals, shortfall

Strokes = tuple[Ints, Ints, Ints]
"""Judgment, start and end, in any order. They may overlap or leave the day."""


def paint(curves: Curves, people: Sequence[Profile], unit: Ints, worker: Ints, seed: int) -> Vectors:
    """Each worker's answer on a curve."""
    rng = np.random.default_rng(seed)
    cheats, length = cheating(people, worker), curves.length[unit]
    honest = ~np.any(list(cheats.values()), axis=0)
    everything = np.flatnonzero(cheats["all-active"])
    strokes = [
        *_honest(curves, unit, honest, shortfall(people, worker, rng), rng),
        (everything, np.zeros_like(everything), length[everything]),
        _scribbles(cheats["random"] * rng.integers(1, 7, len(unit)), length, 180, rng),
        _trace([day.above(0.5) for day in curves.days], unit, cheats["lazy-threshold"]),
    ]
    marks = _union(strokes, length).take(originals(people, unit, worker))
    return Vectors("sequence", unit, worker, marks, curves.length)


def choose(
    truth: Vectors, difficulty: Floats, people: Sequence[Profile], unit: Ints, worker: Ints, seed: int
) -> Vectors:
    """Each worker's answer to a single choice. `truth` has one row per unit, and `difficulty` is its D.

    All-idle and lazy workers always take the first option, and all-active ones the last.
    """
    rng = np.random.default_rng(seed)
    cheats, options = cheating(people, worker), truth.length[unit]
    slips = rng.random(len(unit)) < shortfall(people, worker, rng) * (0.2 + difficulty[unit])
    honest = (truth.marks.start[unit] + slips * rng.integers(1, options)) % options
    picked = np.select(
        [cheats["random"], cheats["all-active"], cheats["all-idle"] | cheats["lazy-threshold"]],
        [rng.integers(0, options), options - 1, 0],
        honest,
    )[originals(people, unit, worker)]
    return Vectors("single", unit, worker, Ranges(np.arange(len(unit)), picked, picked + 1), truth.length)


def _honest(curves: Curves, unit: Ints, honest: Bools, lack: Floats, rng: Generator) -> list[Strokes]:
    """People miss bursts, fall for decoys, mark only the high stages of a programme, and are loose at the edges."""
    hard = curves.difficulty[unit]
    fooled, literal = rng.random((2, len(unit))) < lack**2 * hard * 4
    uses = _trace([day.truth for day in curves.days], unit, honest & ~literal)
    stages = _trace([_within(day.above(0.025), day.truth) for day in curves.days], unit, honest & literal)
    decoys = _trace([day.decoys for day in curves.days], unit, honest & fooled)
    strokes = [_scribbles(honest & (rng.random(len(unit)) < 0.15 * lack), curves.length[unit], 12, rng)]
    for row, start, end in (uses, stages, decoys):
        seen = rng.random(len(row)) >= (lack * hard * 0.5)[row]
        row, start, end = row[seen], start[seen], end[seen]
        # Short bursts make people zoom in, so their edges are nearer.
        spread = (0.1 + lack[row]) * np.sqrt(end - start) * 0.8
        early, late = np.rint(rng.normal(0.2, 1, (2, len(row))) * spread).astype(np.int64)
        strokes.append((row, start - early, np.maximum(end + late, start - early + 1)))
    return strokes


def _within(ranges: list[list[int]], bounds: list[list[int]]) -> list[list[int]]:
    cut = ([max(start, first), min(end, last)] for first, last in bounds for start, end in ranges)
    return [pair for pair in cut if pair[0] < pair[1]]


def _trace(per_unit: list[list[list[int]]], unit: Ints, who: Bools) -> Strokes:
    rows = np.flatnonzero(who)
    taken = Ranges.from_lists(per_unit).take(unit[rows])
    return rows[taken.row], taken.start, taken.end


def _scribbles(count: Ints | Bools, length: Ints, longest: int, rng: Generator) -> Strokes:
    row = np.repeat(np.arange(len(count)), count.astype(np.int64))
    start = rng.integers(0, length[row])
    return row, start, start + rng.integers(1, longest + 1, len(row))


def _union(strokes: list[Strokes], length: Ints) -> Ranges:
    row, start, end = map(np.concatenate, zip(*strokes, strict=True))
    start, end = start.clip(0, length[row]), end.clip(0, length[row])
    stride = int(length.max(initial=0)) + 1
    # Sorted apart, the k-th start lies past the (k-1)-th end exactly where a new range opens.
    start, end = (np.sort((row * stride + edge)[start < end]) for edge in (start, end))
    opens = np.ones(len(start), np.bool_)
    opens[1:] = start[1:] > end[:-1]
    return Ranges(start[opens] // stride, start[opens] % stride, end[np.roll(opens, -1)] % stride)
