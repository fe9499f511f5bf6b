"""Numbers the units and the workers, whose names may have been retyped or been through a spreadsheet."""

import re

import numpy as np
import pandas as pd

from annotations.answer_files.labels import same, unguarded
from annotations.errors import BadInput
from annotations.kinds.vectors import Ints

_SPREADSHEET_ERROR = r"#(REF!|VALUE!|NAME\?|DIV/0!|NUM!|N/A)"
_ROUNDED = r"\d[.,]\d+E\+\d+"


def numbered(cells: pd.Series, beside: pd.Series, role: str, notes: list[str]) -> tuple[Ints, list[str]]:
    """Each row's number, and the names. `beside` is the other of the two columns.

    `Ann` and `ann`, or `1` and `1.0`, are one name, unless the rows show that such spellings differ: codes can be
    case-sensitive.
    """
    number, distinct = pd.factorize(cells)
    distinct = unguarded(distinct)
    for error in distinct[distinct.str.fullmatch(_SPREADSHEET_ERROR)]:
        raise BadInput(f"A {role} is named {error}, which is a spreadsheet's error. Fill in the {role}.")

    def pairs(own: Ints) -> int:
        return len(pd.unique(own * len(cells) + pd.factorize(beside)[0]))

    for rounded in distinct[distinct.str.fullmatch(_ROUNDED)][:1]:
        if pairs(number) < len(cells):
            raise BadInput(
                f"A spreadsheet has rounded the {role}s' names, as in {rounded}, so that some cannot be told apart. "
                "Use the file as it was exported."
            )
    names = distinct.tolist()
    if distinct.str.fullmatch("[0-9]+").all():
        return number, names
    loose = pd.factorize(np.array([same(name) if _typed(name) else f"\0{name}" for name in names], object))[0]
    if loose.max() + 1 == len(names) or pairs(loose[number]) < pairs(number):
        return number, names
    first = np.unique(loose, return_index=True)[1]
    other = int(np.argmax(first[loose] != np.arange(len(names))))
    notes.append(f"Spellings of a {role} such as {names[first[loose[other]]]!r:.40} and {names[other]!r:.40} are one.")
    return loose[number], [names[each] for each in first.tolist()]


def _typed(name: str) -> bool:
    """Unlike a code such as `xYz9`."""
    return name.islower() or not re.search(r"[a-z]\d*[A-Z]|[A-Z]{2}\d*[a-z]", name)
