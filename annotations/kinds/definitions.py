"""A template as data: what the library holds, what is exported, and what must be true of it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

from annotations.errors import BadInput
from annotations.kinds import KINDS
from annotations.kinds.base import Question
from annotations.kinds.checks import NAME, check_among, check_flag, check_keys, check_name, check_size, check_text

MEDIA = ("curve", "text", "image", "video")
SHARED = ("name", "kind", "prompt", "optional", "nonempty", "when")
LARGEST = 500_000
MOST_QUESTIONS = 100
MOST_NEEDS = 20
LONGEST_PROMPT = 1000
LONGEST_INSTRUCTIONS = 20_000
PLACEHOLDER = re.compile(rf"\{{({NAME.pattern})\}}")


class Definition(TypedDict):
    medium: str
    needs: list[str]
    """The highlights and fields that a unit must have."""
    instructions: str
    questions: list[dict[str, Any]]


def check_definition(given: Mapping[str, Any]) -> Definition:
    check_size(given, "The template", LARGEST)
    check_keys(given, list(Definition.__annotations__))
    medium, needs, instructions = given.get("medium"), given.get("needs", []), given.get("instructions", "")
    if medium not in MEDIA:
        raise BadInput(f"The `medium` must be one of: {', '.join(MEDIA)}.")
    if not (isinstance(needs, list) and len(needs) <= MOST_NEEDS):
        raise BadInput(f"`needs` must be a list of at most {MOST_NEEDS} names of highlights or fields.")
    for need in needs:
        check_name(need, "A name in `needs`")
    if needs and medium != "text":
        raise BadInput("Only texts have highlights and fields, so `needs` must be empty.")
    check_text(instructions, "`instructions`", LONGEST_INSTRUCTIONS, may_be_empty=True)
    questions = given.get("questions")
    if not (isinstance(questions, list) and 0 < len(questions) <= MOST_QUESTIONS):
        raise BadInput(f"A template needs a list of 1 to {MOST_QUESTIONS} `questions`.")
    for at, question in enumerate(questions):
        try:
            _check_question(question, questions[:at], medium, needs)
        except BadInput as error:
            raise BadInput(f"Question {at + 1}: {error}") from None
    return Definition(medium=medium, needs=list(dict.fromkeys(needs)), instructions=instructions, questions=questions)


def as_json(name: str, definition: Definition) -> bytes:
    return (json.dumps({"name": name, **definition}, ensure_ascii=False, indent=2) + "\n").encode()


def lacking(needs: Sequence[str], content: Mapping[str, Any]) -> list[str]:
    """Those of a template's needs that a unit with this content does not meet."""
    has = {each["name"] for each in content.get("highlights", ())} | content.get("fields", {}).keys()
    return [need for need in needs if need not in has]


def fill(text: str, content: Mapping[str, Any]) -> str:
    """The text with each `{name}` replaced by that highlight or field of a unit. The browser does the same."""
    words: dict[str, list[str]] = {}
    for each in sorted(content.get("highlights", ()), key=lambda each: each["start"]):
        words.setdefault(each["name"], []).append(content["text"][each["start"] : each["end"]])
    values = content.get("fields", {}) | {name: " ".join(parts) for name, parts in words.items()}
    return PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)


def _check_question(question: Any, earlier: Sequence[Question], medium: str, needs: Sequence[str]) -> None:
    if not isinstance(question, dict):
        raise BadInput("It must be an object with a `name`, a `kind` and a `prompt`.")
    check_name(question.get("name"), "The name")
    if any(each["name"] == question["name"] for each in earlier):
        raise BadInput(f"An earlier question is named {question['name']} too.")
    check_text(question.get("prompt"), "The prompt", LONGEST_PROMPT)
    if question.get("kind") not in list(KINDS):
        raise BadInput(f"The `kind` must be one of: {', '.join(KINDS)}.")
    kind = KINDS[question["kind"]]
    if kind.MEDIA and medium not in kind.MEDIA:
        raise BadInput(f"The kind {question['kind']} needs the medium {' or '.join(kind.MEDIA)}.")
    check_keys(question, SHARED + kind.SETTINGS)
    check_flag(question, "optional")
    check_flag(question, "nonempty")
    kind.check(question)
    if "when" in question:
        _check_condition(question["when"], earlier)
    for name in _names_used(question):
        if name not in needs:
            raise BadInput(f"It uses {{{name}}}, so the template must need a highlight or field named {name}.")


def _check_condition(when: Any, earlier: Sequence[Question]) -> None:
    if not (isinstance(when, dict) and when.keys() == {"question", "is"}):
        raise BadInput('`when` must look like {"question": "its_name", "is": ["yes"]}.')
    choices = [each for each in earlier if each["name"] == when["question"] and each["kind"] == "choice"]
    if not choices:
        raise BadInput(f"It depends on {when['question']!r:.60}, which must be an earlier question of the kind choice.")
    check_among(when["is"], choices[0]["options"], "`when`")


def _names_used(question: Question) -> Iterator[str]:
    for text in [question["prompt"], *question.get("options", ()), *question.get("hints", {}).values()]:
        yield from PLACEHOLDER.findall(text)
    if "extends" in question:
        yield question["extends"]
