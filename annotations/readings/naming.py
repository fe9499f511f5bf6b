"""What the names of files and folders say about the household and the thing metered."""

import re
from pathlib import PurePosixPath

from annotations.tabular.sources import Source, without_packing

_HOUSE = re.compile(r"(?<![a-z])(house(?:hold)?|home|building|dwelling)[ _-]?(\d{1,5})(?!\d|-\d\d(?!\d))", re.I)
_DATA_SETS = {"REFIT": "refit", "UK-DALE": "uk[-_ ]?dale", "REDD": "redd|low_freq"}
_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
_PERIOD = re.compile(
    r"(?<!\d)(\d\d?[-_.]){1,2}(19|20)\d\d(?!\d)|(?<!\d)(19|20)\d\d([-_.T ]?\d\d){0,5}(?!\d)|\d{10,13}|\(\d+\)"
    rf"|(?<![a-z])({_MONTH}|copy|(part|day|week|month|chunk|page|sheet|q)[ _-]?\d+)(?![a-z])|^\d+$",
    re.I,
)


def stem(source: Source) -> str:
    return PurePosixPath(without_packing(source.path.name) or "file").stem


def folders(source: Source) -> list[str]:
    """The folders below the one that was asked for. Those above it are where the files happen to lie."""
    below = list(source.path.parts[-len(PurePosixPath(source.name).parts) : -1])
    return below[1:] if below[:1] == [source.root] else below


def household_of(source: Source, data_set: str = "") -> str:
    """`House 2` for a file or folder such as CLEAN_House2.csv or house_2, after the data set if that is known."""
    names = [stem(source), *reversed(folders(source)), source.root, source.path.parent.name]
    match = next(filter(None, map(_HOUSE.search, names)), None)
    if not match:
        return ""
    near = [stem(source), *reversed(source.path.parts[-4:-1])] if data_set else names[:1]
    named = (
        name for part in near for name, spelt in _DATA_SETS.items() if re.search(rf"(?i)(?<![a-z])({spelt})", part)
    )
    prefix = data_set if data_set in _DATA_SETS else next(named, "")
    return f"{prefix} {match[1].title()} {int(match[2])}".strip()


def subject_of(source: Source, sheet: str = "") -> str:
    """The path without what only tells one period from the next: `fridge` for fridge/2021-05.csv."""
    parts = filter(None, map(without_period, [*folders(source), stem(source), sheet]))
    return " ".join(dict.fromkeys(parts)) or without_period(source.root)


def without_period(name: str) -> str:
    return re.sub(r"[-_. ]{2,}", " ", _PERIOD.sub("", name)).strip("-_. ")
