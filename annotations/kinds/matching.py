"""Finds which boxes, drawn by different people, are the same object. All units are worked on at once.

The result depends on the boxes alone: not on who drew them, nor on the order of the judgments.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from annotations.kinds.vectors import Bools, Floats, Ints

SAME = 0.5
"""Boxes are the same object from this intersection over union on."""
SAMPLE = 64
"""How typical a box is, is judged against at most this many of its group."""


@dataclass(frozen=True)
class Boxes:
    """Sorted by group, and within it by their edges."""

    edges: Floats
    """(boxes, 4) Left, top, right and bottom."""
    group: Ints
    """Only boxes of one group can match."""
    judgment: Ints

    def take(self, which: Ints | Bools) -> Self:
        return type(self)(self.edges[which], self.group[which], self.judgment[which])


@dataclass(frozen=True)
class Objects:
    of_box: Ints
    """(boxes,) The object that each box is. No judgment has an object twice."""
    edges: Floats
    """(objects, 4) The median of each edge, over the object's boxes of the lowest rank."""
    group: Ints
    """(objects,)"""


def overlap(a: Floats, b: Floats) -> Floats:
    """Intersection over union, row by row."""
    shared = (np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])).clip(min=0)
    common = shared[:, 0] * shared[:, 1]
    return common / (_area(a) + _area(b) - common)


def match(boxes: Boxes, rank: Ints) -> Objects:
    """Rank by rank, a box joins the known object that it overlaps best. Those left over make new objects."""
    of_box = np.full(len(rank), -1)
    edges, group = np.zeros((0, 4)), np.zeros(0, np.int64)
    for level in np.unique(rank):
        free = np.flatnonzero(rank == level)
        of_box[free] = _join(boxes.take(free), edges, group)
        while len(free := free[of_box[free] < 0]):
            rest = boxes.take(free)
            seeds = _seeds(rest)
            joined = _join(rest, rest.edges[seeds], rest.group[seeds])
            found = joined >= 0
            used, number = np.unique(joined[found], return_inverse=True)
            of_box[free[found]] = len(group) + number
            edges = np.concatenate([edges, _medians(rest.edges[found], number)])
            group = np.concatenate([group, rest.group[seeds[used]]])
    return Objects(of_box, edges, group)


def _area(edges: Floats) -> Floats:
    return (edges[:, 2] - edges[:, 0]) * (edges[:, 3] - edges[:, 1])


def _firsts(keys: Ints) -> Ints:
    """Where each key first occurs."""
    return np.unique(keys, return_index=True)[1]


def _seeds(boxes: Boxes) -> Ints:
    """One box per object. The most typical goes first, and takes from each judgment the box that is nearest to it."""
    free = np.lexsort((-_typicality(boxes), boxes.group))
    seeds = []
    while len(free):
        leads = np.diff(boxes.group[free], prepend=-1) > 0
        seeds.append(free[leads])
        near = overlap(boxes.edges[free], boxes.edges[seeds[-1]][np.cumsum(leads) - 1])
        close = np.flatnonzero(near >= SAME)
        close = close[np.argsort(-near[close], kind="stable")]
        rivals = boxes.judgment[free[close]] * len(seeds[-1]) + (np.cumsum(leads) - 1)[close]
        free = np.delete(free, close[_firsts(rivals)])
    return np.sort(np.concatenate(seeds))


def _typicality(boxes: Boxes) -> Floats:
    """(boxes,) The summed overlap with boxes of the group that could be the same object."""
    first = np.searchsorted(boxes.group, boxes.group)
    size = np.searchsorted(boxes.group, boxes.group, side="right") - first
    sample = np.minimum(size, SAMPLE)
    total, rows = np.zeros(len(size)), np.arange(len(size))
    for step in range(sample.max()):
        rows = rows[sample[rows] > step]
        near = overlap(boxes.edges[rows], boxes.edges[first[rows] + step * size[rows] // sample[rows]])
        total[rows] += near * (near >= SAME)
    return total


def _join(boxes: Boxes, edges: Floats, group: Ints) -> Ints:
    """(boxes,) The object that each box joins, or -1. The best overlaps go first, one box of a judgment per object."""
    box, target = _candidates(boxes, edges, group)
    place = boxes.judgment[box] * len(group) + target
    joined = np.full(len(boxes.group), -1)
    while len(box):
        # A pair that is the best of its box, and the best of its place, loses to nothing.
        won = np.intersect1d(_firsts(box), _firsts(place), assume_unique=True)
        joined[box[won]] = target[won]
        left = (joined[box] < 0) & ~np.isin(place, place[won])
        box, target, place = box[left], target[left], place[left]
    return joined


def _candidates(boxes: Boxes, edges: Floats, group: Ints) -> tuple[Ints, Ints]:
    """The pairs of a box and an object that overlap enough, best first."""
    order = np.argsort(group, kind="stable")
    first = np.searchsorted(group[order], boxes.group)
    size = np.searchsorted(group[order], boxes.group, side="right") - first
    rows = np.arange(len(size))
    pairs = [(rows[:0], rows[:0], np.zeros(0))]
    for step in range(size.max(initial=0)):
        rows = rows[size[rows] > step]
        target = order[first[rows] + step]
        near = overlap(boxes.edges[rows], edges[target])
        pairs.append((rows[near >= SAME], target[near >= SAME], near[near >= SAME]))
    box, target, near = map(np.concatenate, zip(*pairs, strict=True))
    best = np.lexsort((box, target, -near))
    return box[best], target[best]


def _medians(edges: Floats, number: Ints) -> Floats:
    size = np.bincount(number)
    first = np.cumsum(size) - size
    ordered = np.column_stack([side[np.lexsort((side, number))] for side in edges.T])
    return (ordered[first + (size - 1) // 2] + ordered[first + size // 2]) / 2
