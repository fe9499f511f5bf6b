"""The kinds of question. To add one, write a module that fits `base.Kind` and name it in `KINDS`."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotations.errors import BadInput
from annotations.kinds import boxes, choice, intervals, spans, tags
from annotations.kinds.base import Kind, Question
from annotations.kinds.checks import check_size

KINDS: dict[str, Kind] = {"choice": choice, "spans": spans, "boxes": boxes, "tags": tags, "intervals": intervals}
LARGEST_ANSWER = 2_000_000


def applies(question: Question, answers: Mapping[str, Any]) -> bool:
    """Whether the question is asked of someone who gave these answers to the earlier ones."""
    when = question.get("when")
    return not when or any(option in when["is"] for option in answers.get(when["question"]) or ())


def clean_answers(questions: Sequence[Question], answers: Any, length: int) -> dict[str, Any]:
    """Answers by question name, in their stored form. Only an `optional` question, or one not asked, is left out."""
    if not isinstance(answers, dict):
        raise BadInput("Give the answers as an object, by question name.")
    check_size(answers, "The answer", LARGEST_ANSWER)
    if unknown := answers.keys() - {question["name"] for question in questions}:
        raise BadInput(f"There is no question named {min(unknown)!r:.60}.")
    cleaned: dict[str, Any] = {}
    for question in questions:
        name, answer = question["name"], answers.get(question["name"])
        title = f"“{question['prompt']}” ({name})"
        if not applies(question, cleaned):
            if answer not in (None, []):
                when = question["when"]
                raise BadInput(f"{title} is asked only when {when['question']} is {' or '.join(when['is'])}.")
        elif answer is not None:
            cleaned[name] = KINDS[question["kind"]].clean(question, answer, length)
            if question.get("nonempty") and not cleaned[name]:
                raise BadInput(f"{title} cannot be answered with nothing.")
        elif not question.get("optional"):
            raise BadInput(f"{title} has no answer yet.")
    return cleaned
