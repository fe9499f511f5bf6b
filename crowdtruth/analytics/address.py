"""The address of an analytics page holds its whole view. This changes it, and spells it out as removable chips."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import QueryDict
from django.urls import reverse

from annotations.errors import BadInput
from annotations.models import Project
from crowdtruth.analytics.glossary import METRICS
from crowdtruth.analytics.jobs import JOB_RANGES
from crowdtruth.analytics.query import FilterSerializer, SelectionSerializer
from crowdtruth.analytics.selection import Selection
from crowdtruth.analytics.view import RANGES, Filters, ranges_in


class Chip(NamedTuple):
    text: str
    without: str
    """The address without it."""


class Address:
    def __init__(self, project: Project, section: str, query: QueryDict, selection: Selection | None) -> None:
        self.project, self.section = project, section
        kept = {*SelectionSerializer().fields, *FilterSerializer().fields}
        self._values = {name: values for name, values in query.lists() if name in kept and any(values)}
        if selection:  # A link that is shared must not move on to a newer job.
            self._values["job"] = [str(job) for job in selection.jobs]

    def __call__(self, section: str = "", /, **changes: Any) -> str:
        """A change is a value, a list of them, or None to remove the parameter."""
        query = QueryDict(mutable=True)
        for name, value in (self._values | changes).items():
            query.setlist(
                name, [str(each) for each in (value if isinstance(value, list) else [value]) if each is not None]
            )
        return f"{reverse('analytics', args=[self.project.pk, section or self.section])}?{query.urlencode()}".rstrip(
            "?"
        )

    def after(self, action: str, ticked: list[str], name: str) -> str:
        """Where a button under a table leads, given the rows that were ticked."""
        if action not in ("without", "drop", "merge"):
            raise BadInput(f"{action!r:.40} is not something that can be done to the ticked rows.")
        changes: dict[str, Any] = {action: self._values.get(action, []) + ticked}
        if action == "merge":
            changes["into"] = self._values.get("into", []) + [name.strip() or " + ".join(ticked)[:200]] * len(ticked)
        stale = ("worker", "status") if action == "without" else ("label", "label_a", "label_b")
        return self(**changes | dict.fromkeys(stale))

    def selection_chips(self, selection: Selection) -> Iterator[Chip]:
        for pk, name in self.project.workers.filter(pk__in=selection.without).values_list("pk", "name"):
            yield Chip(f"Without {name}", self(without=[each for each in selection.without if each != pk]))
        for target in dict.fromkeys(selection.merge.values()):
            rest = {old: new for old, new in selection.merge.items() if new != target}
            merged = ", ".join(old for old in selection.merge if old not in rest)
            yield Chip(f"{merged} merged into {target}", self(merge=list(rest), into=list(rest.values())))
        for label in selection.drop:
            yield Chip(f"{label} dropped", self(drop=[each for each in selection.drop if each != label]))

    def filter_chips(self, filters: Filters) -> Iterator[Chip]:
        on_jobs = self.section == "jobs"
        for name in ranges_in(filters, JOB_RANGES if on_jobs else RANGES):
            ends = [
                f"{word} {filters[key]:.3g}"
                for word, end in (("from", "min"), ("to", "max"))
                if (key := f"{name}_{end}") in filters
            ]
            yield Chip(" ".join([METRICS[name].name, *ends]), self(**dict.fromkeys([f"{name}_min", f"{name}_max"])))
        named: dict[str, Any] = (
            {"only_job": self.project.jobs} if on_jobs else {"unit": self.project.units, "worker": self.project.workers}
        )
        for name in sorted(named.keys() & filters.keys()):
            found = named[name].filter(pk=filters[name]).first()
            text = "unknown" if found is None else found.name or found
            yield Chip(f"{name.removeprefix('only_').capitalize()}: {text}", self(**dict.fromkeys([name])))
        texts = {"status": "Workers: {}", "label": "Picked {}", "label_a": "Units with {}", "label_b": "Units with {}"}
        for name in [] if on_jobs else sorted(texts.keys() & filters.keys()):
            yield Chip(texts[name].format(filters[name]), self(**dict.fromkeys([name])))
