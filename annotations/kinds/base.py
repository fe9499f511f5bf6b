"""What every kind of question provides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from annotations.kinds.vectors import Ints, Ranges, Vectors

Question = Mapping[str, Any]
"""One entry of a template's questions: `name`, `kind` and `prompt`, plus what the kind asks for."""


@dataclass(frozen=True)
class Answers:
    """Clean answers to one question, one per judgment, with what a kind needs to know of their units."""

    values: Sequence[Any]
    unit: Ints
    worker: Ints
    length: Ints
    """(units,) Minutes of a curve, characters of a text."""
    gaps: Ranges
    """Positions without data; a row is a unit."""
    unit_id: Ints
    """(units,)"""
    rank: Ints
    """(judgments,) Where answers must be matched to each other, those of a higher rank are fitted to the lower."""


class Kind(Protocol):
    """A module with these names."""

    SETTINGS: tuple[str, ...]
    """The keys that a question of this kind may have, besides those that all share."""
    MEDIA: tuple[str, ...]
    """The media that it can be asked of; empty for all."""

    def check(self, question: Question) -> None:
        """Raise BadInput unless the question is well formed."""

    def clean(self, question: Question, answer: Any, length: int) -> Any:
        """The answer in its one stored form, or BadInput."""

    def encode(self, question: Question, answers: Answers) -> Vectors: ...

    def decode(self, question: Question, marks: list[list[int]], labels: Sequence[Any]) -> Any:
        """The answer that sets these ranges of columns."""

    def as_text(self, answer: Any) -> str:
        """The answer as one cell of a table."""
