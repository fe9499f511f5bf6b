"""The kinds of question. To add one, write a module that fits `base.Kind` and name it in `KINDS`."""

import re
from collections.abc import Sequence
from typing import Any

from annotations.errors import BadInput
from annotations.kinds import choice, intervals, tags
from annotations.kinds.base import Kind, Question

KINDS: dict[str, Kind] = {"intervals": intervals, "choice": choice, "tags": tags}


def check_questions(questions: Any) -> None:
    if not (isinstance(questions, list) and questions and all(isinstance(each, dict) for each in questions)):
        raise BadInput("A template needs a list of at least one question.")
    for question in questions:
        if not (isinstance(question.get("name"), str) and re.fullmatch(r"[a-z][a-z0-9_]{0,49}", question["name"])):
            raise BadInput("Each question needs a `name` of small letters, digits and underscores.")
        if not (isinstance(question.get("prompt"), str) and question["prompt"]):
            raise BadInput(f"The question {question['name']} needs a `prompt`.")
        if question.get("kind") not in list(KINDS):
            raise BadInput(f"The `kind` of {question['name']} must be one of: {', '.join(KINDS)}.")
        KINDS[question["kind"]].check(question)
    if len({question["name"] for question in questions}) < len(questions):
        raise BadInput("The questions' names must differ from each other.")


def clean_answers(questions: Sequence[Question], answers: Any, length: int) -> dict[str, Any]:
    """Answers by question name, in their stored form. A question marked `optional` may be left out."""
    if not isinstance(answers, dict):
        raise BadInput("Give the answers as an object, by question name.")
    if unknown := answers.keys() - {question["name"] for question in questions}:
        raise BadInput(f"There is no question named {min(unknown)!r:.60}.")
    cleaned = {}
    for question in questions:
        answer = answers.get(question["name"])
        if answer is not None:
            cleaned[question["name"]] = KINDS[question["kind"]].clean(question, answer, length)
        elif not question.get("optional"):
            raise BadInput(f"“{question['prompt']}” ({question['name']}) has no answer yet.")
    return cleaned
