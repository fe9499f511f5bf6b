"""Turns a template's benchmark answers, and what else is known of their workers, into an experiment's material."""

from dataclasses import dataclass
from itertools import groupby
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from django.db.models import Min, Q

from annotations.arrays import frame
from annotations.kinds.vectors import Ints
from annotations.models import MEASURES, Job, Judgment, Project, Standing, Template
from scoring.arrays import load_evidence
from scoring.badges.rules import awards
from scoring.methods.experiments.material import Material, TooLittle
from scoring.methods.settings import Settings
from scoring.models import Block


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
    timeline = _events(frame(given, "id", "worker_id", "created"), workers)
    judgments["time"] = judgments["id"].map(timeline.set_index("id")["time"])
    judgments["expert"] = judgments["as_expert"]
    judgments["coached"] = judgments["id"] >= judgments["worker_id"].map(_coached_from(project)).astype(np.float64)
    badges, survey = _events(_badges(project), workers), _survey(project, workers)
    material = Material(questions, judgments, len(workers), settings, timeline, badges, survey)
    return Loaded(material, {"worker": workers.to_numpy(), "unit": graded[0].units})


def _events(events: pd.DataFrame, workers: pd.Index) -> pd.DataFrame:
    """With `worker_id` as a worker index, and `created` as a time in seconds."""
    since = pd.to_datetime(events.pop("created"), utc=True) - pd.Timestamp(0, tz="UTC")
    events = events.assign(worker=workers.get_indexer(events.pop("worker_id")), time=since.dt.total_seconds())
    return events[events["worker"] >= 0]


def _coached_from(project: Project) -> dict[int, int]:
    """By worker, the id of their first answer in practice, or in the round that follows a study's coaching."""
    second_rounds = project.studies.filter(coaching__isnull=False, second_round__isnull=False).values("second_round")
    jobs = project.jobs.filter(Q(purpose=Job.Purpose.PRACTICE) | Q(pk__in=second_rounds))
    return dict(Judgment.objects.filter(job__in=jobs).values_list("worker").annotate(Min("pk")))


def _badges(project: Project) -> pd.DataFrame:
    blocks, zone = (
        Block.objects.filter(worker__project=project).order_by("worker", "number"),
        ZoneInfo(project.timezone),
    )
    earned = [
        (worker, award.earned)
        for worker, own in groupby(blocks, lambda block: block.worker_id)
        for award in awards(own, zone)
        if award.earned
    ]
    return pd.DataFrame(earned, columns=["worker_id", "created"])


def _survey(project: Project, workers: pd.Index) -> pd.DataFrame:
    """Each worker's latest answer to every choice in a survey, one row per option picked, in the options' order."""
    picked, order = dict[tuple[int, str], list[str]](), dict[tuple[str, str], int]()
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
