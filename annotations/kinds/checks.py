"""Checks on the parts that questions and templates are made of."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import orjson

from annotations.errors import BadInput

MOST_OPTIONS = 1000
LONGEST_OPTION = 200
LONGEST_HINT = 500
NAME = re.compile(r"[a-z][a-z0-9_]{0,49}")


def check_size(value: Any, what: str, most: int) -> None:
    """`most` is in bytes of JSON."""
    try:
        size = len(orjson.dumps(value))
    except orjson.JSONEncodeError as error:
        raise BadInput(f"{what} cannot be stored: {error}.") from None
    if size > most:
        raise BadInput(f"{what} takes {size:,} bytes, and may take {most:,}.")


def check_text(text: Any, what: str, longest: int, may_be_empty: bool = False) -> None:
    if not (isinstance(text, str) and (may_be_empty or text.strip())):
        raise BadInput(f"{what} must be a text{'' if may_be_empty else ' that is not empty'}.")
    if len(text) > longest:
        raise BadInput(f"{what} has {len(text):,} characters, and may have {longest:,}.")
    if "\0" in text:
        raise BadInput(f"{what} holds a broken character. Type it again.")


def check_name(name: Any, what: str) -> None:
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        raise BadInput(f"{what} must start with a small letter, and have at most 50 small letters, digits and _.")


def check_flag(question: Mapping[str, Any], key: str) -> None:
    if not isinstance(question.get(key, False), bool):
        raise BadInput(f"`{key}` must be true or false.")


def check_keys(given: Mapping[str, Any], known: Collection[str]) -> None:
    if unknown := given.keys() - set(known):
        raise BadInput(f"There is no setting {min(unknown)!r:.60}. There are: {', '.join(known)}.")


def check_options(options: Any) -> list[str]:
    if not (isinstance(options, list) and 0 < len(options) <= MOST_OPTIONS):
        raise BadInput(f"`options` must be a list of 1 to {MOST_OPTIONS:,} texts.")
    seen = set()
    for option in options:
        check_text(option, "An option", LONGEST_OPTION)
        if "|" in option or option != " ".join(option.split()):
            raise BadInput(f"The option {option!r:.60} must be one line, without | or spare spaces.")
        if option.casefold() in seen:
            raise BadInput(f"The option “{option}” is there twice.")
        seen.add(option.casefold())
    return options


def check_among(some: Any, options: Collection[str], what: str) -> None:
    if not (isinstance(some, list) and 0 < len(some) <= len(options)):
        raise BadInput(f"{what} must be a list of some of the options.")
    for each in some:
        if each not in options:
            raise BadInput(f"{what} names {each!r:.60}, which is not one of the options.")
