"""Any number of short texts in the worker's own words. Spellings that differ only in case or spacing are one label."""

import unicodedata
from collections.abc import Sequence
from itertools import chain
from typing import Any

from annotations.errors import BadInput
from annotations.kinds.base import Answers, Question
from annotations.kinds.labelled import decode_labels, encode_labels, labels_as_text
from annotations.kinds.vectors import Vectors

MOST_TAGS = 200
LONGEST_TAG = 2000

as_text = labels_as_text


def normalise(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\0", "").split())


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
