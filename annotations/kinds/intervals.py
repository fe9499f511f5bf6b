"""Stretches of a unit, as half-open ranges of positions: `[[13, 22], [91, 113]]`. An empty list marks nothing."""

from collections.abc import Iterable, Sequence
from typing import Any

from annotations.errors import BadInput
from annotations.kinds.base import Answers, Question
from annotations.kinds.vectors import Ranges, Vectors

SETTINGS: tuple[str, ...] = ()
MEDIA: tuple[str, ...] = ("curve", "video")


def check(question: Question) -> None:
    """An intervals question has no settings."""


def clean(question: Question, answer: Any, length: int) -> list[list[int]]:
    if not isinstance(answer, list):
        raise BadInput("Give a list of [start, end] ranges, or an empty list to mark nothing.")
    for pair in answer:
        if not (isinstance(pair, list) and len(pair) == 2 and all(type(edge) is int for edge in pair)):
            raise BadInput(f"{pair!r:.40} is not a range: give two whole numbers, [start, end].")
        if pair[0] >= pair[1]:
            raise BadInput(f"The range {pair[0]}-{pair[1]} must end after it starts.")
        if pair[0] < 0 or pair[1] > length:
            raise BadInput(f"The range {pair[0]}-{pair[1]} lies outside this unit, which runs from 0 to {length}.")
    return merge(answer)


def merge(ranges: Iterable[Sequence[int]]) -> list[list[int]]:
    """The same positions as sorted ranges that neither overlap nor touch."""
    merged: list[list[int]] = []
    for start, end in sorted(map(tuple, ranges)):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


def without(ranges: Iterable[Sequence[int]], gaps: Sequence[Sequence[int]]) -> list[list[int]]:
    """The parts of the ranges that lie in no gap. Both are sorted."""
    parts = []
    for start, end in ranges:
        for low, high in gaps:
            if low < end and high > start:
                parts.append([start, low])
                start = high
        parts.append([start, end])
    return [part for part in parts if part[0] < part[1]]


def encode(question: Question, answers: Answers) -> Vectors:
    marks = Ranges.from_lists(answers.values)
    return Vectors("sequence", answers.unit, answers.worker, marks, answers.length, answers.gaps)


def decode(question: Question, marks: list[list[int]], labels: Sequence[Any]) -> list[list[int]]:
    return marks


def as_text(answer: list[list[int]]) -> str:
    return " ".join(f"{start}-{end}" for start, end in answer)
