"""The published runs that the dashboards read."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from django.db.models import Max

from annotations.models import Project
from scoring.methods.policy import Rules
from scoring.models import Run
from scoring.results import Freshness, freshness
from scoring.rules import rules_of
from scoring.runs import digest, pace, scores


@dataclass(frozen=True)
class Board:
    """A project's latest results, each looked up once for a request."""

    project: Project

    @cached_property
    def runs(self) -> dict[str, Run]:
        own = self.project.runs.filter(job=None, topic__in=[scores.TOPIC, pace.TOPIC, digest.TOPIC])
        latest = own.values("topic").annotate(latest=Max("pk")).values("latest")
        return {run.topic: run for run in Run.objects.filter(pk__in=latest)}

    @cached_property
    def rules(self) -> Rules:
        return rules_of(self.project)

    @property
    def scores(self) -> Run | None:
        return self.runs.get(scores.TOPIC)

    @property
    def freshness(self) -> Freshness:
        return freshness(self.project, max(self.runs.values(), key=lambda run: run.pk, default=None))

    def table(self, topic: str, name: str, *columns: str) -> pd.DataFrame:
        """These columns of a run's table. Before the first run it has no rows."""
        run = self.runs.get(topic)
        return run.table(name)[list(columns)] if run else pd.DataFrame(columns=list(columns), dtype=float)
