"""Any number of short texts in the worker's own words. Spellings that differ only in case or spacing are one label."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain
from typing import Any

from annotations.errors import BadInput
from annotations.kinds.base import Answers, Question
from annotations.kinds.labelled import decode_labels, encode_labels, labels_as_text
from annotations.kinds.vectors import Vectors

SETTINGS: tuple[str, ...] = ()
MEDIA: tuple[str, ...] = ()
MOST_TAGS = 200
LONGEST_TAG = 2000
_UNSEEN = re.compile(r"[\0\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]")
"""What comes along when text is pasted: soft hyphens, zero-width spaces, marks of direction, halves of emoji."""

as_text = labels_as_text


def normalise(text: str) -> str:
    folded = unicodedata.normalize("NFKC", _UNSEEN.sub("", text)).casefold()
    # Folding can take a letter apart, as with ΐ.
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def check(question: Question) -> None:
    """A tags question has no settings."""


def clean(question: Question, answer: Any, length: int) -> list[str]:
    if not (isinstance(answer, list) and all(isinstance(tag, str) for tag in answer)):
        raise BadInput("Give a list of texts.")
    if len(answer) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in answer):
        raise BadInput(f"Give at most {MOST_TAGS} texts of at most {LONGEST_TAG:,} characters each.")
    return sorted(set(map(normalise, answer)) - {""})


def encode(question: Question, answers: Answers) -> Vectors:
    return encode_labels("open", sorted(set(chain.from_iterable(answers.values))), answers)


def decode(question: Question, marks: list[list[int]], labels: Sequence[str]) -> list[str]:
    return decode_labels(marks, labels)
