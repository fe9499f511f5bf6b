"""Vectors whose columns are named labels, as `choice` and `tags` have them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from annotations.kinds.base import Answers
from annotations.kinds.vectors import Ranges, Shape, Vectors


def encode_labels(shape: Shape, labels: Sequence[str], answers: Answers) -> Vectors:
    column = {label: index for index, label in enumerate(labels)}
    counts = np.fromiter(map(len, answers.values), np.int64, len(answers.values))
    picked = np.fromiter(map(column.__getitem__, chain.from_iterable(answers.values)), np.int64, int(counts.sum()))
    marks = Ranges.from_cells(np.repeat(np.arange(len(counts)), counts), picked)
    return Vectors(shape, answers.unit, answers.worker, marks, np.full(len(answers.length), len(labels)), labels=labels)


def decode_labels(marks: list[list[int]], labels: Sequence[str]) -> list[str]:
    return [label for start, end in marks for label in labels[start:end]]


def labels_as_text(answer: list[str]) -> str:
    return "|".join(answer)
