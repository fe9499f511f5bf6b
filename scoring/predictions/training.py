"""Trains a job's model in the background, and hands its results down to the dispatcher."""

from collections.abc import Callable
from typing import Any

import numpy as np
import orjson
import pandas as pd
from django.db.models import F, QuerySet

from annotations.arrays import frame, watts
from annotations.errors import BadInput
from annotations.kinds.vectors import Ranges, Vectors
from annotations.models import Job, Medium, Standing, Suggestion, Task, Unit
from annotations.slots import CHUNK, put_first
from annotations.tasks import enqueue
from scoring.methods.prediction import FEWEST_DAYS, Days, predict
from scoring.models import Run
from scoring.runs import consensus
from scoring.runs.publishing import Results, as_json, digest, latest, refresh

TOPIC = "model"
SURE_ENOUGH = 0.5
"""A consensus with less confidence than this teaches the model nothing."""
GROWTH = 1.25
"""The model is trained again when the labelled days have grown by this factor."""
MOST_REORDERED = 2000
LABELS = {"unit_id": "int64", "appliance": "str", "label": "str", "confidence": "float64"}
ACCURACY = {"appliance": "str", "held_out": "str", "days": "int64"} | dict.fromkeys(
    ["model", "fixed", "fitted", "overlap", "confidence"], "float64"
)


def question_of(job: Job) -> str | None:
    """The question that a model can answer: the first that marks intervals on a curve, in a labelling job."""
    if job.template.medium != Medium.CURVE or job.purpose != Job.Purpose.LABELLING:
        return None
    return next((each["name"] for each in job.template.questions if each["kind"] == "intervals"), None)


def model_run(job: Job) -> Run | None:
    return latest(TOPIC, job.project, job)


def training_tasks(job: Job) -> QuerySet[Task]:
    return Task.objects.filter(group=f"model {job.pk}")


def request_training(job: Job) -> Task:
    if question_of(job) is None:
        raise BadInput("A model can only learn from a labelling job that marks intervals on power curves.")
    return enqueue(train, job.project_id, "Train the model", {"job_id": job.pk}, group=f"model {job.pk}", merges=True)


def keep_current(job: Job, crowd: Run) -> None:
    """A job that has a model gets a new one when there is much more to learn, or when days or bans have changed."""
    if not (run := model_run(job)) or training_tasks(job).exclude(state=Task.State.DONE).exists():
        return
    before, now = run.summary["labelled"], len(_people_labels(job, crowd))
    if now >= max(before * GROWTH, before + FEWEST_DAYS) or run.activity.inputs["ground"] != _ground(job):
        request_training(job)


def train(task: Task, job_id: int) -> None:
    from scoring.runs.project import catch_up  # That module calls keep_current.

    catch_up(task.project)
    job = Job.objects.select_related("template").get(pk=job_id)
    crowd = latest(consensus.TOPIC, job.project, job)
    assert crowd
    known = _people_labels(job, crowd)
    lessons = known.loc[(known["source"] != "consensus") | (known["confidence"] >= SURE_ENOUGH), ["label"]]
    inputs = {"labels": digest(lessons.reset_index()), "labelled": len(known), "ground": _ground(job)}
    run = refresh(TOPIC, job.project, job, inputs, lambda: _compute(job, lessons["label"], len(known), task.report))
    labels = run.table("labels")
    _put_least_sure_first(job, labels)
    _suggest(job, labels if job.suggests else labels[:0])


def _people_labels(job: Job, crowd: Run) -> pd.DataFrame:
    units = crowd.table("units")
    return units[units["question"] == question_of(job)].set_index("unit_id")


def _days(job: Job) -> QuerySet[Unit]:
    return job.project.units.filter(medium=Medium.CURVE, covered__gt=0)


def _ground(job: Job) -> dict[str, Any]:
    return {
        "days": _days(job).count(),
        "channels": digest(frame(job.project.channels.order_by("pk"), "id", "household", "appliance")),
        "bans": list(job.project.workers.filter(standing=Standing.BANNED).order_by("pk").values_list("pk", flat=True)),
    }


def _compute(job: Job, lessons: pd.Series, labelled: int, report: Callable[[float], None]) -> Results:
    """One model for each appliance type. A channel that has no type gets its own."""
    days = frame(_days(job).order_by("channel", "date"), "id", "channel_id", "length")
    channels = list(job.project.channels.all())
    types = {each.appliance.casefold(): each.appliance for each in channels}
    days["appliance"] = days["channel_id"].map(
        {each.pk: types[each.appliance.casefold()] or str(each) for each in channels}
    )
    days["household"] = days["channel_id"].map({each.pk: each.household or f"channel {each.pk}" for each in channels})
    days["label"] = days["id"].map(lessons)

    labels, accuracy, waiting, done = (
        [pd.DataFrame(columns=list(LABELS))],
        [pd.DataFrame(columns=list(ACCURACY))],
        {},
        0,
    )
    for appliance, own in days.groupby("appliance"):
        if own["label"].count() < FEWEST_DAYS:
            waiting[appliance] = own["label"].count()
        else:
            found, tested = _learn(own, lambda share: report((done + share * len(own)) / len(days)))  # noqa: B023
            labels.append(found.assign(appliance=appliance))
            accuracy.append(tested.assign(appliance=appliance))
        done += len(own)
    tables = {"labels": pd.concat(labels).astype(LABELS), "accuracy": pd.concat(accuracy).astype(ACCURACY)}
    return Results(tables, {"labelled": labelled, "waiting": waiting}, {"question": question_of(job)})


def _learn(days: pd.DataFrame, report: Callable[[float], None]) -> tuple[pd.DataFrame, pd.DataFrame]:
    ids = days["id"].to_numpy(np.int64)
    readings = dict(zip(np.sort(ids).tolist(), watts(np.sort(ids)), strict=True))
    channel, household = (pd.factorize(days[name])[0] for name in ("channel_id", "household"))
    unit = np.flatnonzero(days["label"].notna())
    marks = Ranges.from_lists([orjson.loads(text) for text in days["label"].dropna()])
    taught = Vectors("sequence", unit, np.full(len(unit), -1), marks, days["length"].to_numpy(np.int64))
    prediction = predict(Days([readings[each] for each in ids.tolist()], channel, household), taught, report)
    answers = as_json(prediction.marks.to_lists(len(ids)))
    found = pd.DataFrame({"unit_id": ids, "label": answers, "confidence": prediction.confidence.round(6)})
    return found, prediction.accuracy


def _put_least_sure_first(job: Job, labels: pd.DataFrame) -> None:
    """Days that have been begun are finished first. Then come those that no model covers, and then the least sure."""
    slots = frame(job.slots.filter(taken__lt=F("wanted")).order_by("rank"), "unit_id", "taken")
    sureness = slots["unit_id"].map(labels.set_index("unit_id")["confidence"]).fillna(-1).mask(slots["taken"] > 0, -2)
    put_first(job, slots["unit_id"][sureness.sort_values(kind="stable").index[:MOST_REORDERED]].tolist())


def _suggest(job: Job, labels: pd.DataFrame) -> None:
    """Every day gets one, also outside the job, since any may be mixed in as a benchmark. They are replaced a part at
    a time, so that no day is without one meanwhile and workers' submissions need not wait."""
    question, answers = question_of(job), labels.set_index("unit_id")["label"]
    stale = pd.Index(job.suggestions.values_list("unit", flat=True)).difference(answers.index).tolist()
    for first in range(0, len(stale), CHUNK):
        job.suggestions.filter(unit__in=stale[first : first + CHUNK]).delete()
    for first in range(0, len(answers), CHUNK):
        part = answers.iloc[first : first + CHUNK].items()
        rows = [Suggestion(job=job, unit_id=unit, answers={question: orjson.loads(text)}) for unit, text in part]
        Suggestion.objects.bulk_create(
            rows, update_conflicts=True, update_fields=["answers"], unique_fields=["job", "unit"]
        )
