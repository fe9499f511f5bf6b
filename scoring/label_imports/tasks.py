"""The two tasks of an upload of labels: preview it, and import it. An import is one transaction."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction

from annotations import curve_template
from annotations.errors import BadInput
from annotations.imports import uploads
from annotations.models import Activity, Channel, Medium, Task, Upload
from annotations.readings.notes import listed
from annotations.tabular import NotATable, find_sources, open_tables
from scoring.label_imports import store
from scoring.label_imports.label_studio import read_tasks
from scoring.label_imports.placing import ChannelDays, Placed, matching_channel
from scoring.label_imports.said import Said, Statements, plain
from scoring.label_imports.tables import find_header, read_table

CONTENT = "labels"
SENTENCES = {
    "new": "New {what}: {count}.",
    "changed": "Earlier imported {what} that the files replace: {count}.",
    "known": "Answers that are here already: {count}.",
    "spoken_for": "Left out, because they differ from what that worker answered here: {count}.",
    "not_in_job": "Left out, because the day is not in the chosen job: {count}.",
    "no_day": "Left out, because the project has no readings for that day: {count}.",
    "partial": "Left out, because the labels cover only part of the day: {count}.",
    "other_length": "Left out, because the day here has another length, as in another time zone: {count}.",
}


@dataclass(frozen=True)
class Incoming:
    target: store.Target
    statements: Statements
    channels: dict[str, Channel | None]
    """By the name of the series in the files."""
    placed: Placed


def make_preview(task: Task, upload_id: str) -> None:
    uploads.keep_preview(task, upload_id, lambda upload: _preview(upload, _read(upload, task.report)))


def _preview(upload: Upload, incoming: Incoming) -> dict[str, Any]:
    target, placed, statements = incoming.target, incoming.placed, incoming.statements
    counts = store.plan_gold(target, placed)[1] if _as_gold(upload) else store.plan_judgments(target, placed).counts
    labels = statements.labels.most_common(50)
    preview = {
        "series": [{"name": name, "channel": found and found.pk} for name, found in incoming.channels.items()],
        "labels": [{"name": name, "active": statements.is_active(name)} for name, _ in labels if name],
        "days": len({unit for unit, _ in placed.answers}),
        "workers": len({worker for _, worker in placed.answers}),
    }
    return preview | _outcome(upload, incoming, counts)


def run_import(task: Task, upload_id: str) -> None:
    upload = Upload.objects.filter(pk=upload_id, task=task, result__isnull=True).first()
    if upload is None:
        return
    incoming = _read(upload, task.report)
    target, placed, job = incoming.target, incoming.placed, None
    if not placed.answers:
        causes = summary(_outcome(upload, incoming, {}))[1:]
        raise BadInput(
            " ".join(["None of the labels is on a day of this project. Import the readings first.", *causes])
        )
    with transaction.atomic():
        inputs = {"upload": upload_id, "name": upload.name}
        activity = Activity.objects.create(
            project=upload.project, verb=store.VERB, agent=upload.uploader, parameters=upload.options, inputs=inputs
        )
        if _as_gold(upload):
            gold, counts = store.plan_gold(target, placed)
            store.store_gold(activity, target, gold, upload.options.get("difficulty"))
        else:
            plan = store.plan_judgments(target, placed)
            job, counts = store.store_judgments(activity, target, plan, f"Labels from {upload.name}"[:200]), plan.counts
        upload.result = _outcome(upload, incoming, counts) | {"job": job and job.pk}
        upload.save(update_fields=["result"])


request_preview = partial(uploads.request_preview, make_preview)
request_import = partial(uploads.request_import, run_import)


def summary(outcome: Mapping[str, Any]) -> list[str]:
    """What an import does, in sentences."""
    what, counts = "gold answers" if outcome["gold"] else "judgments", outcome["counts"]
    told = {name: text for name, text in SENTENCES.items() if counts.get(name) or name == "new"}
    lines = [text.format(what=what, count=f"{counts.get(name, 0):,}") for name, text in told.items()]
    unmatched = [name or "the labels that name none" for name in outcome["unmatched"]]
    return [*lines, f"Left out, for want of a channel: {listed(unmatched)}."] if unmatched else lines


def _as_gold(upload: Upload) -> bool:
    return upload.options.get("use") == "gold"


def _outcome(upload: Upload, incoming: Incoming, counts: Mapping[str, int]) -> dict[str, Any]:
    unmatched = [name for name, channel in incoming.channels.items() if channel is None]
    return {"gold": _as_gold(upload), "counts": {**counts, **incoming.placed.left_out}, "unmatched": unmatched}


def _target(upload: Upload) -> store.Target:
    project = upload.project
    job = project.jobs.filter(pk=upload.options.get("job") or 0).select_related("template").first()
    templates = project.templates.filter(name=curve_template.NAME, medium=Medium.CURVE)
    if not (template := job.template if job else templates.order_by("version").last()):
        raise BadInput("This project has no power curves yet. Import the readings first, and then their labels.")
    questions = [each["name"] for each in template.questions if each["kind"] == "intervals"]
    if template.medium != Medium.CURVE or not questions:
        raise BadInput(f"“{job}” does not ask to mark power curves. Choose another job.")
    return store.Target(project, template, questions[0], job)


def _read(upload: Upload, progress: Callable[[float], None]) -> Incoming:
    target, options = _target(upload), upload.options
    with uploads.stored_paths(upload) as paths:
        statements = _statements(paths, options, target.question, progress)
    known = {channel.pk: channel for channel in upload.project.channels.all()}
    chosen = {each["name"]: each.get("channel") for each in options.get("series", [])}
    channels: dict[str, Channel | None] = {}
    joined: dict[Channel, dict[str, Said]] = defaultdict(lambda: defaultdict(Said))
    spellings: dict[str, str] = {}
    for speaker, said in statements.by_speaker.items():
        if speaker.series not in channels:
            choice = chosen.get(speaker.series, options.get("channel"))
            by_hand = speaker.series in chosen or choice
            channels[speaker.series] = (
                known.get(choice or 0) if by_hand else matching_channel(speaker, [*known.values()])
            )
        if channel := channels[speaker.series]:
            worker = (speaker.worker or options.get("worker") or upload.name)[:200]
            joined[channel][spellings.setdefault(plain(worker), worker)].absorb(said)
    placed = Placed()
    for channel, by_worker in joined.items():
        days = ChannelDays(channel)
        for worker, said in by_worker.items():
            days.place(said, worker, placed)
    if options.get("channel") and len(set(map(plain, channels))) > 1:
        raise BadInput(f"The files have labels for {listed(list(channels))}, which cannot all be one channel.")
    return Incoming(target, statements, channels, placed)


def _statements(paths: Sequence[Path], options: dict, question: str, progress: Callable[[float], None]) -> Statements:
    statements, refusals = Statements(options), []
    sources = find_sources(paths)

    def report(share: float) -> None:
        progress((sources.index(source) + share) / len(sources))

    for source in sources:
        try:
            if re.match(rb'[\s\xef\xbb\xbf]*(\[\s*[{\]]|\{.*"(data|annotations)"\s*:)', source.start(2000), re.S):
                read_tasks(source, statements)
            else:
                for table in open_tables(source, find_header):
                    read_table(table, statements, question, report)
        except NotATable as refusal:
            refusals.append(str(refusal))
    if not statements.by_speaker:
        raise BadInput(refusals[0] if refusals else "The files hold no labels.")
    return statements
