"""What-if views of a set of answers: workers left out, labels merged or dropped. The answers stay as they are."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from annotations.errors import BadInput
from annotations.kinds.tags import normalise
from annotations.kinds.vectors import Ranges, Vectors


def relabel(answers: Vectors, merge: Mapping[str, str], drop: Collection[str]) -> Vectors:
    """Rename each label in `merge` to its value, which may be a new name, and remove those in `drop`.

    An answer that loses all its labels picks nothing. Names are matched whatever their letter case.
    """
    if not merge and not drop:
        return answers
    if answers.shape == "sequence":
        raise BadInput("These answers mark positions, so they have no labels to merge or drop.")
    spelling = {normalise(label): label for label in [*merge.values(), *answers.labels]}
    spelling |= {label: label for label in answers.labels}

    def known(name: str) -> str | None:
        return spelling.get(name, spelling.get(normalise(name)))

    for name in [*merge, *drop]:
        if known(name) is None:
            raise BadInput(f"There is no label {name!r:.60}. Some that exist: {', '.join(answers.labels[:20]):.300}.")
    into, dropped = {known(old): known(new) or new for old, new in merge.items()}, set(map(known, drop))

    def final(label: str) -> str:
        seen = {label}
        while into.get(label, label) != label:
            label = into[label]
            if label in seen:
                raise BadInput(f"The merges lead {label!r:.60} back to itself. Merge in one direction only.")
            seen.add(label)
        return label

    names = [None if dropped & {label, final(label)} else final(label) for label in answers.labels]
    labels = [name for name in dict.fromkeys(names) if name is not None]
    number = {name: index for index, name in enumerate(labels)}
    column = np.array([-1 if name is None else number[name] for name in names])[answers.marks.start]
    marks = Ranges.from_cells(answers.marks.row[column >= 0], column[column >= 0])
    return replace(answers, marks=marks, labels=labels, length=np.full(len(answers.length), len(labels)))


def without_unused(answers: Vectors) -> Vectors:
    """Without the labels that no judgment has."""
    used, column = np.unique(answers.marks.start, return_inverse=True)
    labels = [answers.labels[each] for each in used.tolist()]
    marks = Ranges(answers.marks.row, column, column + 1)
    return replace(answers, marks=marks, labels=labels, length=np.full(len(answers.length), len(labels)))
