"""Gathers assumptions, so that a thousand files with one trouble give one sentence."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate


class Notes:
    def __init__(self) -> None:
        self._subjects: dict[str, dict[str, None]] = {}
        self._counts: Counter[str] = Counter()

    def add(self, sentence: str, about: str = "", count: int = 0) -> None:
        """In the sentence, {about} stands for all that it was said about and {count} for the sum of the counts."""
        self._subjects.setdefault(sentence, {})[about] = None
        self._counts[sentence] += count

    def __iter__(self) -> Iterator[str]:
        for sentence, subjects in self._subjects.items():
            yield sentence.format(about=listed(list(subjects)), count=f"{self._counts[sentence]:,}")


def listed(names: list[str]) -> str:
    """As many names as fit on a line."""
    shown = max(1, sum(length <= 90 for length in accumulate(len(name) + 2 for name in names)))
    if len(names) > shown + 1:
        names = [*names[:shown], f"{len(names) - shown:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
