"""Makes an export. The page and the API do so in a task, into the project's storage; the command does so directly."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.text import slugify

from annotations import storage
from annotations.errors import Refusal
from annotations.models import Activity, Job, Project, Task, Worker
from annotations.tasks import enqueue, run_group
from scoring.exports.card import Card, as_text, make_card
from scoring.exports.selection import Selection
from scoring.models import Export

KEPT = 20
"""Exports of a project that stay on the server."""


def write(selection: Selection, out: IO[bytes]) -> tuple[int, Card]:
    """Covers every answer that was submitted before the call. Returns the number of rows and the data card."""
    _bring_up_to_date(selection.project)
    card = make_card(selection)
    parts = import_string(selection.declared.rows)(selection)
    return import_string(selection.written_as.write)(parts, out, as_text(card)), card


def _bring_up_to_date(project: Project) -> None:
    """Every change asks for a run, so if none is outstanding the methods need not even be imported."""
    runs = Task.objects.filter(group=run_group(project.pk))
    if runs.exclude(state=Task.State.DONE).exists():
        import_string("scoring.runs.project.catch_up")(project)
    if failed := runs.filter(state=Task.State.FAILED).first():
        raise Refusal(f"The labels could not be brought up to date, so nothing was exported. {failed.error}")


@transaction.atomic
def request_export(member: Worker, job: Job | None = None, **options: Any) -> Export:
    selection = Selection(member.project, job=job, **options)
    name = slugify(f"{(job or member.project).name[:60]} {selection.table} {timezone.now():%Y-%m-%d}")
    export = Export(project=member.project, job=job, name=f"{name}.{selection.written_as.suffix}")
    export.activity = record(member, selection, options)
    export.task = enqueue(run_export, member.project_id, f"Export {export.name}", {"export_id": str(export.pk)})
    export.save()
    for old in member.project.exports.select_related("task").order_by("-activity")[KEPT:]:
        if old.state != "writing":
            discard(old)
    return export


def record(member: Worker, selection: Selection, options: Mapping[str, Any]) -> Activity:
    """Who took what out, and whether with real names. Refuses a selection that cannot be exported."""
    inputs = {"jobs": [job.pk for job in selection.jobs]}
    return Activity.objects.create(
        project=member.project, verb="export", agent=member, parameters=options, inputs=inputs
    )


def run_export(task: Task, export_id: str) -> None:
    mine = Export.objects.filter(pk=export_id)
    if not (export := mine.first()):
        return
    selection = Selection(export.project, job=export.job, progress=task.report, **export.activity.parameters)
    try:
        with closing(TemporaryUploadedFile(export.name, None, None, None)) as draft:  # Saving it only moves it.
            path = Path(draft.temporary_file_path())
            with path.open("wb") as out:
                rows, card = write(selection, out)
            size = path.stat().st_size
            storage.delete_folder(export.folder)  # What a killed attempt left.
            default_storage.save(export.path, draft)
    except OSError as error:
        raise Refusal(f"The file could not be written: {error.strerror or error}.") from error
    if not mine.update(rows=rows, size=size, card=card):
        storage.delete_folder(export.folder)


def discard(export: Export) -> None:
    folder = export.folder
    export.delete()
    transaction.on_commit(lambda: storage.delete_folder(folder))
