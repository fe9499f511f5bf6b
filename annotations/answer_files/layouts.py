"""What each platform calls its columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from annotations.errors import BadInput


@dataclass(frozen=True)
class Layout:
    """Column names are given as `key` spells them. Where there are several, the usual one comes first."""

    name: str
    unit: Sequence[str]
    worker: Sequence[str]
    answer: Sequence[str] = ()
    started: Sequence[str] = ()
    submitted: Sequence[str] = ()
    seconds: Sequence[str] = ()
    cost: Sequence[str] = ()
    bookkeeping: str = "$^"
    """Matches the names of the platform's own columns, which hold neither answers nor content."""

    def keeps_books_in(self, column: str) -> bool:
        named = (*self.started, *self.submitted, *self.seconds, *self.cost, "length")
        return key(column) in named or bool(re.search(self.bookkeeping, column, re.IGNORECASE))

    def tells_whereabouts(self, column: str) -> bool:
        """Whether it could hold a worker's address or location. On a platform, only its own columns do."""
        return bool(_WHEREABOUTS.fullmatch(key(column))) and (self is PLAIN or self.keeps_books_in(column))


def _with_ids(*names: str) -> tuple[str, ...]:
    return tuple(name + ending for name in names for ending in ("", "id"))


PLAIN = Layout(
    "table",
    unit=_with_ids("unit", "item", "task", "question", "hit", "example", "instance", "document", "doc", "sample"),
    worker=_with_ids("worker", "annotator", "rater", "coder", "participant", "judge", "labeler", "labeller", "user"),
    answer=(
        "answer",
        "answers",
        "label",
        "labels",
        "response",
        "annotation",
        "annotations",
        "rating",
        "choice",
        "tags",
    ),
    started=("started", "startedat"),
    submitted=("submitted", "submittedat"),
    seconds=("seconds",),
    cost=("cost",),
)
CROWDFLOWER = Layout(
    "CrowdFlower",
    unit=("unitid",),
    worker=("workerid",),
    started=("startedat",),
    submitted=("createdat",),
    bookkeeping=r"^_|_gold(_reason)?$",
)
MECHANICAL_TURK = Layout(
    "Mechanical Turk",
    unit=("hitid",),
    worker=("workerid",),
    started=("accepttime",),
    submitted=("submittime",),
    seconds=("worktimeinseconds",),
    cost=("reward",),
    bookkeeping=r"^(?!(input|answer)[._ ])",
)
LABEL_STUDIO = Layout(
    "Label Studio",
    unit=("id",),
    worker=("annotator",),
    submitted=("createdat",),
    seconds=("leadtime",),
    bookkeeping=r"^(annotation_id|updated_at)$",
)
GOLD_ANSWER = ("answer", "gold", "truth", "groundtruth", "truelabel", "goldlabel", "expected", *PLAIN.answer[1:])

_WHEREABOUTS = re.compile(
    r"(worker|annotator|rater|participant|user|recipient|client|location)?"
    r"(ip|ipaddress|e?mail|emailaddress|address|country|region|state|city|location|zip|zipcode|postcode"
    r"|lat|latitude|lon|lng|longitude)"
)


@lru_cache(maxsize=10_000)
def key(column: str) -> str:
    """A column's name without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", column.casefold()) or column


def recognise(header: Iterable[str]) -> Layout:
    names = {column.casefold() for column in header}
    if {"_unit_id", "_worker_id"} <= names:
        return CROWDFLOWER
    if {"hitid", "workerid"} <= names and any(re.match(r"answer[._ ]", name) for name in names):
        return MECHANICAL_TURK
    return LABEL_STUDIO if {"id", "annotator", "annotation_id"} <= names else PLAIN


def find(header: Sequence[str], names: Sequence[str]) -> list[str]:
    """The columns with the usual name if there are any, and else those with any of the names."""
    usual = [column for column in header if key(column) in names[:1]]
    return usual or [column for column in header if key(column) in names]


def choose(file: str, header: Sequence[str], role: str, asked: str | None, names: Sequence[str]) -> str:
    """The one column that was asked for or, failing that, has one of the names."""
    found = find(header, names)
    if asked:
        found = [asked] if asked in header else find(header, [key(asked), key(f"Answer.{asked}")])
    if len(found) == 1:
        return found[0]
    if found:
        raise BadInput(f"{file}: {listed(found)} could each be the {role} column. {advice(role)}")
    if asked:
        raise BadInput(f"{file} has no column {asked!r:.80}. Its columns are {listed(header)}.")
    raise BadInput(f"{file} has no {role} column. Its columns are {listed(header)}. {advice(role)}")


def advice(role: str) -> str:
    return f"Call one “{role}”, or say which it is (--{role})."


def listed(names: Sequence[str]) -> str:
    return ", ".join(f"{name:.60}" for name in names[:40]) + (", …" if len(names) > 40 else "")
