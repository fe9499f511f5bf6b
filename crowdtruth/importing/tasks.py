"""The tasks of an upload of results: preview it, import it, and forget it if it is never imported.

The files can hold workers' addresses, so they are deleted once they have been imported.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotations import storage
from annotations.answer_files import Results, load_results
from annotations.answer_files.tables import open_all
from annotations.errors import BadInput, Conflict
from annotations.imports import uploads
from annotations.models import Activity, Task, Upload
from annotations.tasks import enqueue
from crowdtruth.importing.incoming import Incoming, columns_of, prepare
from crowdtruth.importing.matching import VERB, Match, match
from crowdtruth.importing.store import store

CONTENT = "results"
KEPT_FOR = timedelta(days=1)
COLUMNS = ("unit", "worker", "answer")
SAMPLE_ROWS = 6
SHOWN_LABELS = 30


@transaction.atomic
def request_preview(upload: Upload) -> Task:
    _request_expiry(upload)
    return uploads.request_preview(make_preview, upload)


@transaction.atomic
def request_import(upload: Upload) -> Task:
    """From the columns that the preview proposed, unless others are given."""
    proposed = (upload.preview or {}).get("proposed", {})
    upload.options |= {name: upload.options.get(name) or proposed.get(name) for name in COLUMNS}
    _request_expiry(upload)
    return uploads.request_import(run_import, upload)


def _request_expiry(upload: Upload) -> None:
    if upload.task_id:  # It was asked for with the upload's first task.
        return
    title, arguments = f"Delete {upload.name} unless it is imported", {"upload_id": str(upload.pk)}
    enqueue(expire, upload.project_id, title, arguments, group=f"expire {upload.pk}", delay=KEPT_FOR.total_seconds())


def expire(task: Task, upload_id: str) -> None:
    for upload in Upload.objects.filter(pk=upload_id, created__lte=timezone.now() - KEPT_FOR):
        with suppress(Conflict):
            uploads.discard(upload)


def make_preview(task: Task, upload_id: str) -> None:
    def describe(upload: Upload) -> dict[str, Any]:
        with uploads.stored_paths(upload) as paths:
            return _preview(upload, paths)

    uploads.keep_preview(task, upload_id, describe)


def run_import(task: Task, upload_id: str) -> None:
    upload = Upload.objects.filter(pk=upload_id, task=task).first()
    if upload and upload.result is None:
        with uploads.stored_paths(upload) as paths:
            incoming = prepare(_load(upload, paths), upload.options)
        found = match(upload.project, incoming)
        job = found.job
        if not found.known.all():
            activity = Activity(
                project=upload.project,
                verb=VERB,
                agent=upload.uploader,
                parameters=asdict(incoming.read.columns) | {"notes": incoming.notes},
                inputs={"upload": upload_id, "name": upload.name},
            )
            name = upload.options.get("name") or upload.name
            job = store(activity, name, incoming, found, task.report)
        upload.result = _counts(incoming, found) | {"job": job and job.pk}
        upload.save(update_fields=["result"])
    if upload:
        storage.delete_folder(uploads.folder(upload))
        Task.objects.filter(group=f"expire {upload_id}", state=Task.State.WAITING).delete()


def summary(counts: dict[str, Any]) -> list[str]:
    """What an import did, in sentences."""
    lines = [f"New judgments: {counts['new']:,}."]
    lines += [f"Judgments that were here already: {counts['known']:,}."] if counts["known"] else []
    return [*lines, f"The files hold {counts['units']:,} units and {counts['workers']:,} workers."]


def _load(upload: Upload, paths: Sequence[Path]) -> Results:
    return load_results(paths, columns_of(upload.options), every_column=True)


def _counts(incoming: Incoming, found: Match) -> dict[str, Any]:
    read, known = incoming.read, int(found.known.sum())
    return {
        "units": len(read.units),
        "workers": len(read.workers),
        "new": len(read.answers) - known,
        "known": known,
        "repeats": read.repeats,
        "empty": read.empty,
        "single": read.single,
        "notes": incoming.notes,
    }


def _preview(upload: Upload, paths: Sequence[Path]) -> dict[str, Any]:
    """Where the files cannot be read as the options stand, `question` says why, beside the columns to choose from."""
    first = next(open_all(paths, []), None)
    preview: dict[str, Any] = {"columns": list(dict.fromkeys(first.header if first else [])), "proposed": {}}
    try:
        results = _load(upload, paths)
        results.answer = next(iter(results.answer_columns()), None)
        preview["layout"], preview["answer_columns"] = results.layout.name, results.answer_columns()
        preview["proposed"] = {"unit": results.unit, "worker": results.worker, "answer": results.answer}
        incoming = prepare(results, upload.options)
    except BadInput as question:
        return preview | {"question": str(question)}
    found, read = match(upload.project, incoming), incoming.read
    picks = np.bincount(read.answers.marks.start, minlength=len(read.answers.labels))[: len(read.answers.labels)]
    written = results.table[results.answer].iloc[read.rows[:SAMPLE_ROWS]].str[:300]
    return (
        preview
        | _counts(incoming, found)
        | {
            "proposed": asdict(read.columns) | {"reward": incoming.reward},
            "shape": read.answers.shape,
            "continues": found.job and found.job.name,
            "label_count": len(picks),
            "labels": [
                [read.answers.labels[each][:80], int(picks[each])]
                for each in np.argsort(-picks, kind="stable")[:SHOWN_LABELS].tolist()
            ],
            "sample": [
                {
                    "unit": incoming.units[read.answers.unit[row]]["name"],
                    "text": incoming.units[read.answers.unit[row]]["content"].get("text", "")[:600],
                    "worker": incoming.workers[read.answers.worker[row]],
                    "written": cell,
                    "answer": incoming.answers[row][:20],
                }
                for row, cell in enumerate(written)
            ],
        }
    )
