"""A survey's questions as text that anyone can edit: a question a line, with its options on the lines below."""

import re
from collections.abc import Sequence
from typing import Any

from django.utils.text import slugify

from annotations.errors import BadInput
from annotations.kinds.base import Question

MOST_QUESTIONS, MOST_OPTIONS = 100, 300
OPTION = re.compile(r"(?:[-*+–—]\s+|[-–—](?!\d)|[•◦○·]|\(\s?\))?\s*(?P<box>\[[ xX]?\]|☐)?\s*(?P<text>.*)")
ASKS = ("?", "？", "؟", ":", "*")

DEFAULT = """\
How old are you?
- Under 25
- 25 to 44
- 45 to 64
- 65 or older

What is the highest level of education that you have finished?
- School
- Vocational training
- University, in science or engineering
- University, in another subject

How familiar are you with energy terms such as watt and kilowatt-hour?
- Not at all
- I have heard them
- I can explain them
- I use them in my work

How well do you know how household appliances use power?
- Not at all
- A little
- Well
- Very well

Which of these have you done?
[ ] Read my electricity bill closely
[ ] Measured an appliance with a power meter
[ ] Looked at a power curve
[ ] Labelled data of any kind

What is your occupation?
"""


def parse(text: str) -> list[dict[str, Any]]:
    """Options that start with `[ ]` allow several. A question without options takes free text."""
    asked: list[tuple[str, list[re.Match[str]]]] = []
    follows = False
    for line in map(str.strip, text.removeprefix("\ufeff").splitlines()):
        option = OPTION.fullmatch(line)
        assert option
        options = asked[-1][1] if asked else []
        if _is_marked(option) and not asked:
            raise BadInput(f"The survey starts with the option “{option['text']:.60}”. Put its question above it.")
        # Options may come without bullets, but not once the question has some with them.
        bare = follows and not line.endswith(ASKS) and not (options and _is_marked(options[-1]))
        if option["text"] and (_is_marked(option) or bare or (asked and line.startswith("-"))):
            options.append(option)
        elif option["text"]:
            asked.append((line, []))
        follows = bool(line and asked)
    if not 0 < len(asked) <= MOST_QUESTIONS:
        raise BadInput(f"A survey needs between 1 and {MOST_QUESTIONS} questions.")
    return [_question(number, *each) for number, each in enumerate(asked, 1)]


def as_text(questions: Sequence[Question]) -> str:
    blocks = []
    for question in questions:
        bullet = "[ ]" if question.get("many") else "-"
        lines = [question["prompt"] + ("" if question.get("optional") else " *")]
        blocks.append("\n".join(lines + [f"{bullet} {option}" for option in question.get("options", ())]))
    return "\n\n".join(blocks) + "\n"


def _is_marked(option: re.Match[str]) -> bool:
    return option.start("text") > 0


def _question(number: int, line: str, lines: list[re.Match[str]]) -> dict[str, Any]:
    prompt, options = line.removesuffix("*").strip(), [option["text"] for option in lines]
    if all(option.string.startswith("-") for option in lines):  # Then the dash of “-25” is a bullet, and no sign.
        options = [each["text"] if _is_marked(each) else each["text"][1:] for each in lines]
    if not prompt:
        raise BadInput(f"Question {number} has no text.")
    name = f"q{number}_{slugify(prompt).replace('-', '_')}"[:40].rstrip("_")
    question = {"name": name, "kind": "tags", "prompt": prompt, "optional": not line.endswith("*")}
    if not options:
        return question
    boxes = {bool(option["box"]) for option in lines}
    if len(boxes) > 1:
        raise BadInput(f"Start all the options of “{prompt:.60}” with “[ ]” to allow several, or none of them.")
    if len(set(options)) < len(options):
        raise BadInput(f"“{prompt:.60}” has the same option twice.")
    if len(options) > MOST_OPTIONS:
        raise BadInput(f"“{prompt:.60}” has more than {MOST_OPTIONS} options.")
    if len(options) == 1 and not _is_marked(lines[0]):
        raise BadInput(
            f"Is “{options[0]:.60}” a question or an option? "
            "Put an empty line before a question, or “-” before an option."
        )
    return question | {"kind": "choice", "options": options, "many": boxes.pop()}
