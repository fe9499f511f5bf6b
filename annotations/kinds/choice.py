"""One of the question's `options`, or with `"many": true` any number of them. The answer is always a list."""

from collections.abc import Sequence
from typing import Any

from annotations.errors import BadInput
from annotations.kinds.base import Answers, Question
from annotations.kinds.checks import LONGEST_HINT, check_among, check_flag, check_options, check_text
from annotations.kinds.labelled import decode_labels, encode_labels, labels_as_text
from annotations.kinds.vectors import Vectors

SETTINGS: tuple[str, ...] = ("options", "many", "alone", "hints")
MEDIA: tuple[str, ...] = ()

as_text = labels_as_text


def check(question: Question) -> None:
    options = check_options(question.get("options"))
    check_flag(question, "many")
    if "alone" in question:
        if not question.get("many"):
            raise BadInput("`alone` needs `many`: in a single choice every option stands alone.")
        check_among(question["alone"], options, "`alone`")
    hints = question.get("hints", {})
    if not isinstance(hints, dict):
        raise BadInput("`hints` must give a text by option.")
    for option, hint in hints.items():
        check_among([option], options, "`hints`")
        check_text(hint, f"The hint of “{option}”", LONGEST_HINT)


def clean(question: Question, answer: Any, length: int) -> list[str]:
    picked = [answer] if isinstance(answer, str) else answer
    if not isinstance(picked, list):
        raise BadInput("Give a list of the options picked.")
    for option in picked:
        if option not in question["options"]:
            raise BadInput(f"{option!r:.40} is not one of the options.")
    if not question.get("many") and len(set(picked)) != 1:
        raise BadInput("Pick exactly one option.")
    if len(set(picked)) > 1 and (alone := set(question.get("alone", ())).intersection(picked)):
        raise BadInput(f"“{min(alone)}” cannot be picked together with another option.")
    return [option for option in question["options"] if option in picked]


def encode(question: Question, answers: Answers) -> Vectors:
    return encode_labels("multiple" if question.get("many") else "single", question["options"], answers)


def decode(question: Question, marks: list[list[int]], labels: Sequence[str]) -> list[str]:
    return decode_labels(marks, labels)
