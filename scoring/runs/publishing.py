"""Publishes runs atomically, and finds the latest."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson
import pandas as pd
from django.db import transaction

from annotations.models import Activity, Job, Project
from annotations.models.provenance import software_version
from scoring.models import Run
from scoring.models.runs import parts_of

KEPT = 3
"""Runs of a topic that are kept, so that a page which has just found one can still read its tables."""


@dataclass(frozen=True)
class Results:
    tables: Mapping[str, pd.DataFrame]
    summary: Mapping[str, Any] = field(default_factory=dict)
    parameters: Mapping[str, Any] = field(default_factory=dict)


def latest(topic: str, project: Project, job: Job | None = None) -> Run | None:
    return Run.objects.filter(project=project, job=job, topic=topic).order_by("pk").last()


def refresh(
    topic: str, project: Project, job: Job | None, inputs: Mapping[str, Any], compute: Callable[[], Results]
) -> Run:
    """The latest run if it had these inputs, or else a new one.

    `inputs` must change whenever the results could. Facts are only ever added, so their counts will do.
    """
    fingerprint = hashlib.sha256(json.dumps([software_version(), inputs], sort_keys=True).encode()).hexdigest()
    run = latest(topic, project, job)
    if run and run.fingerprint == fingerprint:
        return run
    results = compute()
    parts = [part for name, table in results.tables.items() for part in parts_of(name, table)]
    with transaction.atomic():
        activity = Activity.objects.create(
            project=project, verb=f"compute {topic}", parameters=_plain(results.parameters), inputs=inputs
        )
        run = Run.objects.create(
            project=project,
            job=job,
            topic=topic,
            fingerprint=fingerprint,
            summary=_plain(results.summary),
            activity=activity,
        )
        for part in parts:
            part.run = run
            part.save()
        for old in Run.objects.filter(project=project, job=job, topic=topic).order_by("-pk")[KEPT:]:
            old.delete()
            old.activity.delete()
    return run


def digest(table: pd.DataFrame) -> str:
    """Stands for a table among a run's inputs."""
    return hashlib.sha256(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes()).hexdigest()[:16]


def as_json(values: list[Any]) -> pd.Series:
    """Answers differ in form from kind to kind, so a table holds them as JSON text."""
    return pd.Series([orjson.dumps(value).decode() for value in values], dtype="str")


def _plain(values: Mapping[str, Any]) -> dict[str, Any]:
    """With NumPy's numbers as Python's, and NaN as None."""
    return orjson.loads(orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY))
