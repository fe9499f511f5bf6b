"""The URL's parameters, which the pages and the API share."""

from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from annotations.errors import BadInput
from annotations.models import Project
from crowdtruth.analytics.jobs import JOB_RANGES
from crowdtruth.analytics.selection import Selection, select
from crowdtruth.analytics.view import RANGES, Filters


def _ids(meaning: str) -> serializers.ListField:
    child = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    return serializers.ListField(child=child, default=list, max_length=1000, help_text=f"{meaning} Repeatable.")


def _labels(meaning: str) -> serializers.ListField:
    child = serializers.CharField(max_length=2000)
    return serializers.ListField(child=child, default=list, max_length=1000, help_text=f"{meaning} Repeatable.")


class SelectionSerializer(serializers.Serializer):
    """What is measured. Each different selection is computed once, as a task."""

    job = _ids("A job to measure. By default, the newest that has answers.")
    question = serializers.CharField(default="", help_text="The question's name. By default, the first.")
    without = _ids("A worker to leave out.")
    without_spam = serializers.BooleanField(default=False, help_text="Measure, leave out likely spam, measure again.")
    merge = _labels("A label to count as the `into` at the same place.")
    into = _labels("What the `merge` at the same place counts as.")
    drop = _labels("A label to remove from all answers.")

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if len(values["merge"]) != len(values["into"]):
            raise serializers.ValidationError("Give one `into` for each `merge`.")
        return values


class FilterSerializer(serializers.Serializer):
    """What is shown. A filter changes no score."""

    unit = serializers.IntegerField(required=False)
    worker = serializers.IntegerField(required=False)
    status = serializers.CharField(required=False, help_text="Of workers: Likely spam, Group 1, Group 2 … or Others.")
    label = serializers.CharField(required=False, help_text="Judgments that picked it.")  # type: ignore[assignment]
    label_a = serializers.CharField(required=False, help_text="Units on which anyone picked it.")
    label_b = serializers.CharField(required=False, help_text="The same, for a second label.")
    only_job = serializers.IntegerField(required=False, help_text="Narrows the table of jobs.")

    def get_fields(self) -> dict[str, serializers.Field]:
        limits = [f"{name}_{end}" for name in (*RANGES, *JOB_RANGES) for end in ("min", "max")]
        return super().get_fields() | {name: serializers.FloatField(required=False) for name in limits}


def read_query(project: Project, query: QueryDict) -> tuple[Selection | None, Filters]:
    selection, filters = SelectionSerializer(data=query), FilterSerializer(data=query)
    for each in (selection, filters):
        if not each.is_valid():
            name, errors = next(iter(each.errors.items()))
            message = (next(iter(errors.values())) if isinstance(errors, dict) else errors)[0]
            raise BadInput(message if name == "non_field_errors" else f"{name}: {message}")
    return select(project, selection.validated_data), filters.validated_data
