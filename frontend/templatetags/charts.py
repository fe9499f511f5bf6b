"""`{% chart %}` and `{% sparkline %}`."""

from typing import Any

import numpy as np
from django import template
from django.utils.html import format_html

from frontend.charts import Chart, Values

register = template.Library()

WIDTH, HEIGHT, MARGIN = 96, 24, 2


@register.inclusion_tag("frontend/chart.html")
def chart(chart: Chart) -> dict[str, Any]:
    # With no "<" left in it, no text can end the script element that holds the data.
    return {"chart": chart, "json": chart.as_json().replace(b"<", rb"\u003c").decode()}


@register.simple_tag
def sparkline(values: Values | None, low: float = 0, high: float = 1, label: str = "Trend") -> str:
    """A word-sized line of the values between `low` and `high`, with a dot on the last. It needs no script."""
    known = np.asarray([] if values is None else values, np.float64)
    known = known[np.isfinite(known)]
    if not len(known):
        return ""
    shown = known[np.linspace(len(known) - 1, 0, min(len(known), WIDTH // 2)).round().astype(int)]
    x = np.linspace(WIDTH - MARGIN, MARGIN, len(shown)).round().astype(int).tolist()
    y = np.interp(shown, [low, high], [HEIGHT - MARGIN, MARGIN]).round(1).tolist()
    return format_html(
        '<svg class="sparkline" width="{width}" height="{height}" role="img" aria-label="{label}">'
        '<polyline points="{points}" fill="none" stroke="currentColor" stroke-width="1.5" stroke-linejoin="round"/>'
        '<circle cx="{x}" cy="{y}" r="2" fill="currentColor"/></svg>',
        width=WIDTH,
        height=HEIGHT,
        label=f"{label}: from {known[0]:.2f} to {known[-1]:.2f}",
        points=" ".join(map("{},{}".format, x, y, strict=False)),
        x=x[0],
        y=y[0],
    )
