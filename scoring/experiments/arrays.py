"""Turns a template's benchmark answers, and what else is known of their workers, into an experiment's material."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from django.db.models import Min, QuerySet

from annotations.arrays import frame
from annotations.kinds.vectors import Ints
from annotations.models import MEASURES, Job, Judgment, Project, Standing, Template
from scoring.arrays import load_evidence
from scoring.methods.experiments.material import Material, TooLittle
from scoring.methods.settings import Settings


@dataclass(frozen=True)
class Loaded:
    material: Material
    ids: dict[str, Ints]
    """For `worker` and for `unit`, the id of each index."""


def load_material(template: Template, settings: Settings) -> Loaded:
    """Banned workers are left out, as are answers in practice jobs."""
    project, evidence = template.project, load_evidence(template.project)
    graded = [each for each in evidence.questions if each.template == template]
    banned = evidence.workers.loc[evidence.workers["standing"] == Standing.BANNED, "worker_id"]
    every = evidence.judgments
    kept = ((every["template_id"] == template.pk) & ~every["worker_id"].isin(banned)).to_numpy()
    if not kept.any():
        raise TooLittle(f"This needs answers on benchmarks of the template “{template}”; there are none.")

    place, workers = np.cumsum(kept) - 1, pd.Index(evidence.workers["worker_id"])
    questions = [(each.answers.take(kept[each.rows]), each.gold, place[each.rows[kept[each.rows]]]) for each in graded]
    given = Judgment.objects.filter(job__project=project)
    measures = frame(given.filter(job__template=template, unit__in=graded[0].units.tolist()), "id", *MEASURES)
    judgments = every[kept].join(measures.set_index("id").astype(np.float64), on="id").reset_index(drop=True)
    timeline = _events(given, workers, "id")
    judgments["time"] = judgments["id"].map(timeline.set_index("id")["time"])
    judgments["expert"] = judgments["as_expert"]
    judgments["coached"] = judgments["id"] > judgments["worker_id"].map(_first_practice(given)).astype(np.float64)
    material = Material(questions, judgments, len(workers), settings, timeline, survey=_survey(project, workers))
    return Loaded(material, {"worker": workers.to_numpy(), "unit": graded[0].units})


def _events(rows: QuerySet, workers: pd.Index, *columns: str) -> pd.DataFrame:
    """The rows' worker index and time in seconds."""
    events = frame(rows, "worker_id", "created", *columns)
    since = pd.to_datetime(events.pop("created"), utc=True) - pd.Timestamp(0, tz="UTC")
    events = events.assign(worker=workers.get_indexer(events.pop("worker_id")), time=since.dt.total_seconds())
    return events[events["worker"] >= 0]


def _first_practice(judgments: QuerySet[Judgment]) -> dict[int, int]:
    """By worker, the id of their first answer in a practice job."""
    return dict(judgments.filter(job__purpose=Job.Purpose.PRACTICE).values_list("worker").annotate(Min("pk")))


def _survey(project: Project, workers: pd.Index) -> pd.DataFrame:
    """Each worker's latest answer to every choice in a survey, one row per option picked, in the options' order."""
    picked, order = {}, dict[tuple[str, str], int]()
    for job in project.jobs.filter(purpose=Job.Purpose.SURVEY).select_related("template").order_by("pk"):
        choices = [question for question in job.template.questions if question["kind"] == "choice"]
        for question in choices:
            for option in question["options"]:
                order.setdefault((question["prompt"], option), len(order))
        for worker, answers in job.judgments.counting().order_by("pk").values_list("worker", "answers"):
            picked |= {(worker, each["prompt"]): answers[each["name"]] for each in choices if each["name"] in answers}
    rows = [(worker, prompt, option) for (worker, prompt), options in picked.items() for option in options]
    table = pd.DataFrame(sorted(rows, key=lambda row: order[row[1:]]), columns=["worker", "question", "answer"])
    return table.assign(worker=workers.get_indexer(table["worker"]))
