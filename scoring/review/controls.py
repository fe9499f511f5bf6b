"""Answers as plain form controls, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson
from django.http import QueryDict
from rest_framework import serializers

from annotations.errors import BadInput
from annotations.kinds import applies
from annotations.kinds.base import Question


def control(question: Question, answer: Any) -> dict[str, Any]:
    """What `review/control.html` needs to ask this question, starting from this answer."""
    if question["kind"] == "tags":
        text = "\n".join(answer or [])
    else:
        text = "" if answer is None else orjson.dumps(answer).decode()
    return {"name": _name(question), "id": f"answer-{question['name']}", "answer": answer or [], "text": text}


class AnswersField(serializers.JSONField):
    """Answers by question name. From a form it keeps the controls, which `read` can make sense of."""

    def __init__(self) -> None:
        super().__init__(help_text='By question name, such as {"active": [[420, 435]]}.')

    def get_value(self, data: Any) -> Any:
        return data if isinstance(data, QueryDict) else super().get_value(data)

    def to_internal_value(self, data: Any) -> Any:
        return data


def read(questions: Sequence[Question], given: QueryDict | Mapping[str, Any]) -> Any:
    if not isinstance(given, QueryDict):
        return given
    answers: dict[str, Any] = {}
    for question in questions:
        if applies(question, answers):
            answers[question["name"]] = _answer(question, given.getlist(_name(question)))
    return answers


def _name(question: Question) -> str:
    return f"answers.{question['name']}"


def _answer(question: Question, values: list[str]) -> Any:
    if question["kind"] == "choice":
        picked = [value for value in values if value]
        return picked if picked or question.get("many") else None
    text = "".join(values)
    if question["kind"] == "tags":
        return text.splitlines()
    try:
        return orjson.loads(text.strip() or "null")
    except orjson.JSONDecodeError as error:
        raise BadInput(f"The answer to “{question['prompt']}” is not valid JSON: {error}.") from None
