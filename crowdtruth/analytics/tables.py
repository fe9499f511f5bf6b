"""The table of each section."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import django_tables2 as tables
import pandas as pd
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from annotations.models import Medium
from crowdtruth.analytics.glossary import METRICS
from crowdtruth.analytics.view import OTHERS, SPAM, View
from crowdtruth.metrics.cells import NOTHING
from frontend.tables import Count, Explained, Score, Table, Tick

SHOWN_LABELS = 6


def _score(name: str, **options: Any) -> Score:
    return Score(*METRICS[name], **options)


def _count(name: str) -> Count:
    return Count(*METRICS[name])


def _link(address: str, text: object) -> str:
    return format_html('<a href="{}">{}</a>', address, text)


class ViewTable(Table):
    def __init__(self, *arguments: Any, view: View, address: Callable[..., str], **options: Any) -> None:
        """`address(section, **filters)` leads to a section, with these filters added to the page's own."""
        super().__init__(*arguments, **options)
        self.view, self.address = view, address

    def shown(self, column: str) -> list[Any]:
        return [row.record[column] for row in self.paginated_rows]


class Units(ViewTable):
    name = tables.Column("Unit")
    vector = Explained(
        "Vector", "How many workers picked each label, or marked each stretch.", empty_values=(), orderable=False
    )
    uqs = _score("uqs")
    clarity = _score("clarity")
    judgments = _count("judgments")

    def render_name(self, record: dict[str, Any]) -> str:
        link = _link(self.address("judgments", unit=record["unit_id"]), record["name"])
        excerpt = format_html('{}<span class="excerpt" dir="auto">{}</span>', link, record["text"] or "")
        if picture := self._pictures.get(record["unit_id"]):
            source = reverse("api:media-detail", args=[self.view.project.pk, picture])
            return format_html('{}<img class="picture" src="{}" alt="" loading="lazy">', excerpt, source)
        return excerpt

    @cached_property
    def _pictures(self) -> dict[int, str]:
        images = self.view.project.units.filter(pk__in=self.shown("unit_id"), medium=Medium.IMAGE).exclude(file="")
        return dict(images.values_list("pk", "hash"))

    def render_vector(self, record: dict[str, Any]) -> str:
        cells = self._vectors.get(record["unit_id"], [])
        if self.view.is_sequence:
            bar = '<rect x="{}" width="{}" height="1" opacity="{}"/>'
            bars = format_html_join(
                "", bar, ((each.start, each.end - each.start, f"{each.share:.2f}") for each in cells if each.votes)
            )
            svg = '<svg class="stretches" viewBox="0 0 {} 1" preserveAspectRatio="none"><title>{}</title>{}</svg>'
            return format_html(svg, record["length"], "The share of workers who marked each stretch", bars)
        # A box's edges say little to a reader.
        box = re.compile(rf"^unit {record['unit_id']} (box \d+):(?: [\d.e-]+){{4}}")
        chips = format_html_join(
            " ",
            "<span>{} <b>{}</b></span>",
            ((box.sub(r"\1", each.label), each.votes) for each in cells[:SHOWN_LABELS]),
        )
        more = f" and {len(cells) - SHOWN_LABELS} more" if len(cells) > SHOWN_LABELS else ""
        return format_html('<span class="vector">{}{}</span>', chips, more)

    @cached_property
    def _vectors(self) -> dict[int, list[Any]]:
        cells: pd.DataFrame = self.view.run.table("soft_labels")
        vectors: dict[int, list[Any]] = {}
        for cell in (
            cells[cells["unit_id"].isin(self.shown("unit_id"))]
            .sort_values("votes", ascending=False, kind="stable")
            .itertuples()
        ):
            vectors.setdefault(cell.unit_id, []).append(cell)
        return vectors


class Workers(ViewTable):
    tick = Tick("ticked", "change", "worker_id")
    name = tables.Column("Worker")
    status = Explained("Status", METRICS["likely_spam"].meaning)
    judgments = _count("judgments")
    wqs = _score("wqs")
    wwa = _score("wwa")
    wua = _score("wua")
    worker_unit_disagreement = _score("worker_unit_disagreement")
    worker_worker_disagreement = _score("worker_worker_disagreement")
    annotations_per_unit = _score("annotations_per_unit")
    median_seconds = _count("median_seconds")

    def render_name(self, record: dict[str, Any]) -> str:
        return _link(self.address("judgments", worker=record["worker_id"]), record["name"])

    def render_status(self, value: str, record: dict[str, Any]) -> str:
        if value == OTHERS:
            return ""
        why = record["reasons"] or "agrees with this group more than with the crowd"
        badge = '<span class="badge {}">{}</span><small class="reasons">{}</small>'
        return format_html(badge, "warn" if value == SPAM else "good", value, why.capitalize())


class Labels(ViewTable):
    tick = Tick("ticked", "change", "label")
    label = tables.Column()
    aqs = _score("aqs")
    ambiguity = _score("ambiguity")
    most_similar = tables.Column("Most similar to")
    clarity = _score("label_clarity")
    frequency = _count("frequency")
    picks = _count("picks")

    def render_tick(self, value: str, column: Tick) -> str:
        return "" if value == NOTHING else column.render(value)  # type: ignore[arg-type]

    def render_label(self, value: str) -> str:
        return _link(self.address("units", label=value), value)


class Judgments(ViewTable):
    unit = tables.Column()
    worker = tables.Column()
    answer = tables.Column(empty_values=(), orderable=False)
    distance = _score("distance")
    seconds = _count("seconds")

    def render_unit(self, record: dict[str, Any]) -> str:
        return _link(
            f"{reverse('unit', args=[self.view.project.pk, record['unit_id']])}?job={record['job_id']}", record["unit"]
        )

    def render_worker(self, record: dict[str, Any]) -> str:
        return _link(reverse("worker", args=[self.view.project.pk, record["worker_id"]]), record["worker"])

    def render_answer(self, record: dict[str, Any]) -> str:
        return self.view.as_text(self._answers[record["id"]]).replace("|", " | ") or NOTHING

    @cached_property
    def _answers(self) -> dict[int, Any]:
        return self.view.answers(self.shown("id"))


class Jobs(Table):
    tick = Tick("job", "together", "job_id")
    name = tables.Column("Job")
    units = Count("Units")
    judgments = _count("judgments")
    workers = Count("Workers")
    likely_spam = _count("likely_spam")
    median_seconds = _count("median_seconds")
    hours = _score("hours", digits=1)
    days = _score("days", digits=1)
    cost = _score("cost")
    cost_per_unit = _score("cost_per_unit")
    mean_uqs = _score("mean_uqs")
    mean_wqs = _score("mean_wqs")
    mean_clarity = _score("mean_clarity")
    alpha = _score("alpha")

    def render_name(self, record: dict[str, Any]) -> str:
        link = _link(f"../units/?job={record['job_id']}&question={record['question']}", record["name"])
        return format_html("{}<small>{}</small>", link, record["question"])
