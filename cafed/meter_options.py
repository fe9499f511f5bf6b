"""The options on how to read meter files, which `cafed readings` and `cafed import` share."""

from collections.abc import Callable
from typing import Any

import click

from annotations.readings.types import CHOICES, UNITS

_HELP = {
    "logged": "Whether a long wait between rows is a gap. By default, the rows decide.",
    "decimal": "The decimal mark, if 1,234 leaves doubt.",
    "date_order": "Whether 04/03/2021 is in March or in April.",
}


def choice_option(name: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    choices = click.Choice(list(CHOICES[name]), case_sensitive=False)
    return click.option(f"--{name.replace('_', '-')}", type=choices, help=_HELP[name])


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name in _HELP:
        command = choice_option(name)(command)
    explained = f"For channels whose file names none: {', '.join(UNITS)}. By default, W."
    return click.option("--unit", callback=_unit, metavar="UNIT", help=explained)(command)


def _unit(context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    """In any letter case, except where that tells milliwatts from megawatts."""
    if given is None or given in UNITS:
        return given
    found = [unit for unit in UNITS if unit.lower() == given.lower()]
    if len(found) != 1:
        raise click.BadParameter(f"{given!r} is not one of {', '.join(UNITS)}.")
    return found[0]
