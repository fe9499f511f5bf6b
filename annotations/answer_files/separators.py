"""How several labels are written in one cell: `[A] [B]`, a JSON list, one a line, or with bars or commas."""

import ast
import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from annotations.errors import BadInput

MARKS = {"lines": "\n", "bar": "|", "semicolon": ";", "comma": ",", "space": " "}
NAMES = ("none", "brackets", "json", *MARKS)
"""Any other text given as a separator stands for itself."""
FEW_ANSWERS = 30
LONGEST_CELL = 100_000

_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
_ALL_BRACKETED = re.compile(r"(?:\[[^\[\]]*+\][\s,;|]*+)++")
_LIST = re.compile(r"""\[\s*["'{]|\{\s*["']""")
_DECIMAL = re.compile(r"[^,]*\d,\d+(,\d{3})*(?!\d)[^,]*")


def split(cell: str, separator: str) -> list[str]:
    if separator == "none":
        parts = [cell]
    elif separator in ("json", "brackets"):
        listed = _as_list(cell) if separator == "json" or _LIST.match(cell) else None
        parts = listed if listed is not None else _bracketed(cell, separator)
    else:
        parts = cell.split(MARKS.get(separator, separator))
    return [label for part in parts if (label := part.strip())]


def join(labels: Sequence[str], separator: str) -> str:
    if separator == "json":
        return json.dumps(labels, ensure_ascii=False)
    if separator == "brackets":
        return " ".join(f"[{label}]" for label in labels)
    return ("|" if separator == "none" else MARKS.get(separator, separator)).join(labels)


def split_all(cells: list[str], open_ended: bool, known: Collection[str] = ()) -> tuple[str, list[list[str]]]:
    """The separator that most of these distinct cells show, and each cell's labels. `known` are labels for certain.

    Files that are read together may differ, so lists and plain cells are told apart first.
    """
    filled = [cell for cell in cells if cell]
    wrapped = [cell for cell in filled if cell[0] + cell[-1] in ("[]", "{}")]
    several = sum(cell.count("[") > 1 and bool(_ALL_BRACKETED.fullmatch(cell)) for cell in wrapped)
    lists = sum(bool(_LIST.match(cell)) for cell in wrapped)
    mostly = len(wrapped) * 2 > len(filled)
    style = (
        "json" if lists > several or (mostly and not several and any("," in cell for cell in wrapped)) else "brackets"
    )
    labels = {cell: split(cell, style) for cell in wrapped} if mostly or several or lists else {}
    plain = [cell for cell in filled if cell not in labels]
    mark = _mark(plain, open_ended, [*known, *chain.from_iterable(labels.values())] if plain else [])
    parts = [labels[cell] if cell in labels else split(cell, mark) for cell in cells]
    return style if labels and (mostly or mark == "none") else mark, parts


def _mark(cells: list[str], open_ended: bool, known: Collection[str]) -> str:
    holding = {name: [cell for cell in cells if mark in cell] for name, mark in MARKS.items() if name != "space"}
    for name in sorted(holding, key=lambda name: -len(holding[name])):
        if holding[name] and (name in ("lines", "bar") or _separates(name, holding[name], cells, known, open_ended)):
            return name
    return "none"


def _separates(name: str, holding: list[str], cells: list[str], known: Collection[str], open_ended: bool) -> bool:
    """Commas also occur inside labels. They separate if the parts turn up alone, or both first and later."""
    mark, rows = MARKS[name], [row for cell in holding if (row := split(cell.casefold(), name))]
    parts = {part for row in rows for part in row}
    numbers = all(_DECIMAL.fullmatch(cell) for cell in holding)
    if not numbers and not any(f"{mark} " in cell for cell in holding):
        return True
    alone = {cell.casefold() for cell in (*cells, *known)}
    moving = {row[0] for row in rows} & {part for row in rows for part in row[1:]}
    share = len(parts & (alone | moving)) / max(len(parts), 1)
    if numbers and all(re.search(",(5|25|75|0+)$", cell) for cell in holding):
        share = min(share, 0.5)
    if share > 0.5:
        return True
    if open_ended or len(cells) > FEW_ANSWERS:
        keywords = sum(part.count(" ") + 1 for part in parts) <= 2.5 * len(parts)
        return keywords and not numbers and len(holding) * 5 >= len(cells)
    if share:
        raise BadInput(
            f"{holding[0]!r:.80} could be one label or several. Give the separator: {name} if it is several, "
            f"none if it is one (--separator)."
        )
    return False


def _bracketed(cell: str, separator: str) -> list[str]:
    if not _ALL_BRACKETED.fullmatch(cell):
        return [cell]
    parts = _BRACKETED.findall(cell)
    return parts[0].split(",") if separator == "json" and len(parts) == 1 else parts


def _as_list(cell: str) -> list[str] | None:
    """A list as JSON or Python writes it. Numbers keep their spelling."""
    if cell[:1] in ("[", "{"):
        with suppress(ValueError, RecursionError):
            return _leaves(json.loads(cell, parse_int=str, parse_float=str, parse_constant=str))
        if re.match(r"\[\s*['\"]", cell):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return _leaves(ast.literal_eval(cell))
    return None


def _leaves(value: Any) -> list[str]:
    """The texts in a nested answer. A ticked box, `{"cat": true}`, gives its name."""
    if isinstance(value, dict):
        return [
            leaf
            for name, each in value.items()
            if each is not False
            for leaf in _leaves(name if each is True else each)
        ]
    if isinstance(value, list):
        return [leaf for each in value for leaf in _leaves(each)]
    return [] if value is None else [str(value)]
