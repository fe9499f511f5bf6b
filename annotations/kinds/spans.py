"""Words of a text, as half-open ranges of Unicode code points: `[[4, 18]]`. An empty list marks nothing.

With `"extends": "term1"` the widget starts from the words of that highlight. Either way the answer holds all the words.
"""

from annotations.kinds import intervals
from annotations.kinds.base import Question
from annotations.kinds.checks import check_name

SETTINGS: tuple[str, ...] = ("extends",)
MEDIA: tuple[str, ...] = ("text",)

clean = intervals.clean
encode = intervals.encode
decode = intervals.decode
as_text = intervals.as_text


def check(question: Question) -> None:
    if "extends" in question:
        check_name(question["extends"], "`extends`")
