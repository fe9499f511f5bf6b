"""One of the question's `options`, or with `"many": true` any number of them. The answer is always a list."""

from collections.abc import Sequence
from typing import Any

from annotations.errors import BadInput
from annotations.kinds.base import Answers, Question
from annotations.kinds.labelled import decode_labels, encode_labels, labels_as_text
from annotations.kinds.vectors import Vectors

as_text = labels_as_text


def check(question: Question) -> None:
    options = question.get("options")
    if not (isinstance(options, list) and options and all(isinstance(each, str) and each for each in options)):
        raise BadInput("A choice needs `options`: a list of texts.")
    if len(set(options)) < len(options):
        raise BadInput("The options of a choice must differ from each other.")


def clean(question: Question, answer: Any, length: int) -> list[str]:
    picked = [answer] if isinstance(answer, str) else answer
    if not isinstance(picked, list):
        raise BadInput("Give a list of the options picked.")
    for option in picked:
        if option not in question["options"]:
            raise BadInput(f"{option!r:.40} is not one of the options.")
    if not question.get("many") and len(set(picked)) != 1:
        raise BadInput("Pick exactly one option.")
    return [option for option in question["options"] if option in picked]


def encode(question: Question, answers: Answers) -> Vectors:
    return encode_labels("multiple" if question.get("many") else "single", question["options"], answers)


def decode(question: Question, marks: list[list[int]], labels: Sequence[str]) -> list[str]:
    return decode_labels(marks, labels)
