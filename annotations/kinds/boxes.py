"""Rectangles on a picture: `[{"box": [left, top, right, bottom], "name": "rose"}]`, in fractions of its size.

With `"named": true` a box may have a name in the worker's own words. With `options` it must have one of those, and
matches only boxes of that name. A column of the vector is one object on one unit, as `matching` finds them.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from annotations.errors import BadInput
from annotations.kinds.base import Answers, Question
from annotations.kinds.checks import LONGEST_OPTION, check_flag, check_options
from annotations.kinds.labelled import decode_labels
from annotations.kinds.matching import Boxes, match
from annotations.kinds.tags import normalise
from annotations.kinds.vectors import Ints, Ranges, Vectors

SETTINGS: tuple[str, ...] = ("named", "options")
MEDIA: tuple[str, ...] = ("image",)
MOST_BOXES = 500
DECIMALS = 5
THINNEST = 5e-5

Box = dict[str, Any]


def check(question: Question) -> None:
    check_flag(question, "named")
    if "options" in question:
        check_options(question["options"])
        if question.get("named"):
            raise BadInput("Boxes take their names from `options`, or are freely `named`, but not both.")


def clean(question: Question, answer: Any, length: int) -> list[Box]:
    if not (isinstance(answer, list) and len(answer) <= MOST_BOXES):
        raise BadInput(f"Give a list of at most {MOST_BOXES} boxes, or an empty list to mark nothing.")
    for each in answer:
        if not (isinstance(each, dict) and "box" in each and each.keys() <= {"box", "name"}):
            raise BadInput(f'{each!r:.60} is not a box: give {{"box": [left, top, right, bottom]}}, and maybe a name.')
    distinct = {(_edges(each["box"]), _name(question, each.get("name"))) for each in answer}
    return [_box(*each) for each in sorted(distinct)]


def encode(question: Question, answers: Answers) -> Vectors:
    drawn = list(chain.from_iterable(answers.values))
    judgment = np.repeat(np.arange(len(answers.values)), np.fromiter(map(len, answers.values), np.int64))
    edges = np.array([each["box"] for each in drawn], np.float64).reshape(-1, 4)
    names = sorted({each.get("name", "") for each in drawn} | {""})
    codes = {name: code for code, name in enumerate(names)}
    name = np.fromiter((codes[each.get("name", "")] for each in drawn), np.int64, len(drawn))
    group = answers.unit[judgment] * len(names) + name * ("options" in question)

    order = np.lexsort((name, *edges.T[::-1], group))
    boxes, name = Boxes(edges, group, judgment).take(order), name[order]
    rank = answers.rank[boxes.judgment]
    objects = match(boxes, rank)

    unit = objects.group // len(names)
    by_place = np.lexsort((*objects.edges.T[::-1], unit))
    column = np.argsort(by_place)[objects.of_box]
    unit_ids, places = answers.unit_id[unit[by_place]].tolist(), objects.edges[by_place].round(DECIMALS).tolist()
    seen: Counter[int] = Counter()
    labels = []
    for unit_id, place, code in zip(unit_ids, places, _commonest(column, name, rank).tolist(), strict=True):
        seen[unit_id] += 1
        labels.append(f"unit {unit_id} box {seen[unit_id]}: {as_text([_box(place, names[code])])}")
    marks = Ranges.from_cells(boxes.judgment, column)
    return Vectors(
        "open", answers.unit, answers.worker, marks, np.full(len(answers.length), len(labels)), labels=labels
    )


def decode(question: Question, marks: list[list[int]], labels: Sequence[str]) -> list[Box]:
    return [box_of(label) for label in decode_labels(marks, labels)]


def box_of(label: str) -> Box:
    """The box that a column stands for."""
    parts = label.partition(": ")[2].split(" ", 4)
    return _box(list(map(float, parts[:4])), "".join(parts[4:]))


def as_text(answer: list[Box]) -> str:
    return "|".join(" ".join([*(f"{edge:g}" for edge in each["box"]), each.get("name", "")]).strip() for each in answer)


def _box(edges: Sequence[float], name: str) -> Box:
    return {"box": list(edges), "name": name} if name else {"box": list(edges)}


def _edges(edges: Any) -> tuple[float, ...]:
    numbers = isinstance(edges, list) and len(edges) == 4 and all(type(edge) in (int, float) for edge in edges)
    if not (numbers and all(0 <= edge <= 1 for edge in edges)):
        raise BadInput(f"{edges!r:.60} is not [left, top, right, bottom], in fractions of the picture from 0 to 1.")
    left, top, right, bottom = rounded = tuple(abs(round(float(edge), DECIMALS)) for edge in edges)
    if min(right - left, bottom - top) < THINNEST:
        raise BadInput(f"The box {edges} has no area. Its right must lie past its left, and its bottom past its top.")
    return rounded


def _name(question: Question, name: Any) -> str:
    if "options" in question:
        if name not in question["options"]:
            raise BadInput("Each box needs one of the options as its name.")
        return name
    if name in (None, ""):
        return ""
    if not question.get("named"):
        raise BadInput("These boxes take no names.")
    if not (isinstance(name, str) and len(name) <= LONGEST_OPTION):
        raise BadInput(f"The name of a box must be a text of at most {LONGEST_OPTION} characters.")
    return normalise(name.replace("|", " "))


def _commonest(column: Ints, name: Ints, rank: Ints) -> Ints:
    """(columns,) The commonest name among the object's boxes of the lowest rank. Name 0 is none, and yields to any."""
    lowest = np.full(column.max(initial=-1) + 1, rank.max(initial=0))
    np.minimum.at(lowest, column, rank)
    leading = rank == lowest[column]
    width = name.max(initial=0) + 1
    pairs, votes = np.unique(column[leading] * width + name[leading], return_counts=True)
    column, name = np.divmod(pairs, width)
    best = np.lexsort((name, -votes, name == 0, column))
    return name[best[np.unique(column[best], return_index=True)[1]]]
