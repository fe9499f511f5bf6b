"""Choosing units. The same query string filters the page and the API's list, makes a batch, and feeds a step."""

from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import QueryDict

from annotations.errors import BadInput
from annotations.models import Assignment, Benchmark, Finding, Medium, Project, Template, Unit
from frontend.tables import search


class Whole(filters.NumberFilter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=0, max_value=2**63 - 1, **options)


class UnitFilter(filters.FilterSet):
    q = filters.CharFilter(method="search", label="Part of a name, a household or a date")
    medium = filters.ChoiceFilter(choices=Medium.choices)
    is_a = filters.CharFilter("form", label="Such as sentence, picture or segment")
    offers = filters.CharFilter(label="The names of its highlights and fields, in alphabetical order")
    channel = Whole()
    job = Whole("slots__job")
    activity = Whole(label="What made it")
    parent = Whole()
    first = filters.DateFilter("date", "gte")
    last = filters.DateFilter("date", "lte")
    benchmark = filters.BooleanFilter(method="only_benchmarks")
    bad_data = filters.BooleanFilter(method="only_flagged")
    min_words = Whole("features__words", "gte")
    max_words = Whole("features__words", "lte")
    has_list = filters.BooleanFilter("features__list", label="Holds a list of three or more")
    has_semicolon = filters.BooleanFilter("features__semicolon")
    min_faces = Whole("features__faces", "gte")
    max_faces = Whole("features__faces", "lte")
    finding = filters.CharFilter(method="with_finding", label="`terms`, an object, or a classifier's name")
    min_finding = filters.NumberFilter(method="unchanged", label="The finding's least value; by default 0.5")

    def search(self, units: QuerySet[Unit], name: str, text: str) -> QuerySet[Unit]:
        return search(units, ["name", "channel__name", "channel__household", "date"], text)

    def only_benchmarks(self, units: QuerySet[Unit], name: str, wanted: bool) -> QuerySet[Unit]:
        marked = Q(pk__in=Benchmark.objects.filter(current=True).values("unit"))
        return units.filter(marked if wanted else ~marked)

    def only_flagged(self, units: QuerySet[Unit], name: str, wanted: bool) -> QuerySet[Unit]:
        flagged = Q(pk__in=Assignment.objects.filter(bad_data=True).values("unit"))
        return units.filter(flagged if wanted else ~flagged)

    def with_finding(self, units: QuerySet[Unit], name: str, finding: str) -> QuerySet[Unit]:
        least = self.form.cleaned_data.get("min_finding")
        found = Finding.objects.filter(name=finding, value__gte=0.5 if least is None else float(least))
        return units.filter(Exists(found.filter(unit=OuterRef("pk"))))

    def unchanged(self, units: QuerySet[Unit], name: str, value: Any) -> QuerySet[Unit]:
        return units


def query_of(parameters: QueryDict) -> str:
    """The part of a page's address that selects units."""
    kept = QueryDict(mutable=True)
    kept.update({name: str(value) for name, value in parameters.items() if value and name in UnitFilter.base_filters})
    return kept.urlencode()


def select_units(project: Project, query: str) -> QuerySet[Unit]:
    """A filter that is misspelt is refused, since ignoring it would select too much."""
    chosen = UnitFilter(QueryDict(query), project.units.exclude(medium=Medium.NONE))
    if unknown := set(chosen.data) - set(chosen.filters):
        raise BadInput(f"Units have no filter named {min(unknown)!r:.50}. They have: {', '.join(chosen.filters)}.")
    if not chosen.is_valid():
        raise BadInput(" ".join(f"{name}: {errors[0]}" for name, errors in chosen.errors.items()))
    return chosen.qs


def sorts_of(units: QuerySet[Unit]) -> list[dict[str, Any]]:
    """The medium, form, offers and count of each sort that can be shown to workers. A whole video cannot."""
    shown = units.exclude(medium=Medium.VIDEO, file="").order_by("medium", "form", "offers")
    return [dict(sort) for sort in shown.values("medium", "form", "offers").annotate(count=Count("pk"))]


def offers_of(content: dict[str, Any]) -> str:
    return " ".join(sorted({*content.get("fields", ()), *(each["name"] for each in content.get("highlights", ()))}))


def fits(medium: str, needs: list[str], sort: dict[str, Any]) -> bool:
    return sort["medium"] == medium and set(needs) <= set(sort["offers"].split())


def can_ask(template: Template, unit: Unit) -> bool:
    sort = {"medium": unit.medium, "offers": offers_of(unit.content)}
    return fits(template.medium, template.needs, sort) and (unit.medium != Medium.VIDEO or bool(unit.file))


def fitting(units: QuerySet[Unit], template: Template) -> QuerySet[Unit]:
    units = units.filter(medium=template.medium).exclude(medium=Medium.VIDEO, file="")
    if not template.needs:
        return units
    return units.filter(
        offers__in={sort["offers"] for sort in sorts_of(units) if fits(template.medium, template.needs, sort)}
    )
