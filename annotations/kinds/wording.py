"""Answers in words, for people to read beside their unit."""

from collections.abc import Mapping
from typing import Any

from annotations.kinds import KINDS
from annotations.kinds.base import Question
from annotations.kinds.definitions import fill


def in_words(question: Question, answer: Any, content: Mapping[str, Any]) -> str:
    """Spans as their words, options with their placeholders filled, boxes by their names. Empty for nothing."""
    kind = question["kind"]
    if kind == "spans":
        return " | ".join(content["text"][start:end] for start, end in answer)
    if kind == "choice":
        return " | ".join(fill(option, content) for option in answer)
    if kind == "boxes" and answer:
        names = ", ".join(each["name"] for each in answer if "name" in each)
        return f"{len(answer)} {'box' if len(answer) == 1 else 'boxes'}{names and ': '}{names}"
    if kind == "intervals" and "seconds" in content:
        return " | ".join(f"{start / 10:.1f}–{end / 10:.1f} s" for start, end in answer)
    return KINDS[kind].as_text(answer)
