"""Charts as data. A view builds a `Chart`, and its page shows it with `{% load charts %}{% chart the_chart %}`.

    Chart("line", "Trust over time", Axis("Benchmark", whole=True), Axis("Trust", low=0, high=1),
          [Series("Ada", x=[1, 2, 3], y=[0.9, 0.7, 0.8])], rules=[Rule(0.3, "Flag")])

Values may be lists, arrays or pandas columns. None and NaN are gaps.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import orjson

Kind = Literal["line", "bar", "scatter", "histogram", "heat"]
Values = Collection[Any]


@dataclass(frozen=True)
class Axis:
    title: str
    unit: str = ""
    scale: Literal["number", "log", "category", "time"] = "number"
    """Categories stand in order of first appearance. Bars lie down if the y axis has the categories."""
    low: float | None = None
    high: float | None = None
    whole: bool = False
    """Tick only whole numbers."""
    select: str = ""
    """Lets the user select along this axis, and names the URL parameter that then holds the selection. As django-filter
    reads them: a click on a category sets `NAME`, a drag sets `NAME_min` and `NAME_max`, or on a time axis the dates
    `NAME_after` and `NAME_before`."""


@dataclass(frozen=True)
class Series:
    """All values are as long as `x`."""

    name: str
    x: Values
    y: Values
    low: Values | None = None
    high: Values | None = None
    """With `low`: a band around a line, error bars on bars and points, or the edges of a histogram's bins."""
    value: Values | None = None
    """The colour of each cell of a heat map. The series' name titles the colour scale."""
    labels: Values | None = None
    """What each point is, such as a worker's name."""
    links: Values | None = None
    """Where a click on each point leads."""
    keys: Values | None = None
    """What a click on each category puts into the URL, if not the category as shown."""
    kind: Kind | None = None
    """If not the chart's: points on top of a line, for instance."""
    colour: int | None = None
    """From 1 to 7; by default the next one."""
    dashed: bool = False


@dataclass(frozen=True)
class Rule:
    """A labelled line across the chart, such as a threshold."""

    value: float
    label: str
    axis: Literal["x", "y"] = "y"


@dataclass(frozen=True)
class Chart:
    kind: Kind
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    rules: Sequence[Rule] = field(default_factory=list)
    note: str = ""
    """A sentence under the title on how to read the chart."""
    empty: str = "There is nothing to show yet."
    floor: float | None = None
    """In a heat map, all values up to this have the palest colour."""

    @property
    def has_data(self) -> bool:
        return any(len(series.x) for series in self.series)

    def as_json(self) -> bytes:
        return orjson.dumps(self, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def histogram(title: str, values: Values, x: Axis, y: Axis, bins: int = 20, **more: Any) -> Chart:
    """Counts the values in equal bins between the x axis's limits. `more` is passed on to `Chart`."""
    known = np.asarray(values, np.float64)
    known = known[np.isfinite(known)]
    if not len(known):
        return Chart("histogram", title, x, y, [], **more)
    low, high = known.min() if x.low is None else x.low, known.max() if x.high is None else x.high
    edges = np.histogram_bin_edges(known, bins, (low, high))
    if x.whole:
        step = np.ceil((high - low + 1) / bins)
        edges = np.arange(low, high + step + 0.5, step) - 0.5
    counts = np.histogram(known, edges)[0]
    series = Series(y.title, (edges[:-1] + edges[1:]) / 2, counts, low=edges[:-1], high=edges[1:])
    return Chart("histogram", title, x, y, [series], **more)


def _plain(value: Any) -> Any:
    """What orjson does not know: pandas columns and times, ranges and views of arrays."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Collection):
        return list(value)
    text = str(value.isoformat() if hasattr(value, "isoformat") else value)
    return None if text in ("NaT", "<NA>") else text
