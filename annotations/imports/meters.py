"""The two tasks of a meter upload: preview it, and import it."""

from collections.abc import Callable
from functools import partial

from django.db import transaction

from annotations import readings
from annotations.errors import BadInput
from annotations.imports import uploads
from annotations.imports.matching import targets
from annotations.imports.preview import describe
from annotations.imports.store import Import, discard_unpublished
from annotations.models import Activity, Task, Upload
from annotations.readings.types import Options, Reading

READING_SHARE = 0.7
"""About how much of an import's time goes into reading, for the progress bar."""


def make_preview(task: Task, upload_id: str) -> None:
    uploads.keep_preview(task, upload_id, lambda each: describe(each.project, _read(each, task.report), each.options))


def run_import(task: Task, upload_id: str) -> None:
    upload = Upload.objects.filter(pk=upload_id, task=task, result__isnull=True).first()
    if upload is None:
        return
    reading = _read(upload, lambda share: task.report(share * READING_SHARE))
    chosen = targets(upload.project, reading.series, upload.options)
    if not (chosen := [target for target in chosen if target.include]):
        raise BadInput("No channel is ticked, so there is nothing to import.")
    notes = [*reading.notes, *reading.left_out_notes]
    activity = Activity.objects.create(
        project=upload.project,
        verb="import readings",
        agent=upload.uploader,
        parameters=upload.options | {"notes": notes},
        inputs={"upload": upload_id, "name": upload.name},
    )
    incoming = Import(activity)
    try:
        incoming.stage(chosen, lambda share: task.report(READING_SHARE + share * (1 - READING_SHARE)))
        with transaction.atomic():
            upload.result = incoming.publish(upload.name) | {"notes": notes}
            upload.save(update_fields=["result"])
    except Exception:
        discard_unpublished(upload.project)
        activity.delete()
        raise


request_preview = partial(uploads.request_preview, make_preview)
request_import = partial(uploads.request_import, run_import)


def summary(result: dict) -> list[str]:
    """What an import did, in sentences."""
    sentences = {
        "new": "New days: {}.",
        "in_job": "Days in the new job: {}.",
        "nearly_empty": "Nearly empty days, left out of the job: {}.",
        "filled": "Partial days that were filled in: {}.",
        "known": "Days that were here already: {}.",
        "answered": "Partial days left as they are, because they have been labelled: {}.",
        "differs": "Days not imported, because different readings are stored under the same channel and date: {}. "
        "If this is another home, import the file again and give it a household.",
    }
    return [text.format(f"{result[name]:,}") for name, text in sentences.items() if result[name] or name == "new"]


def _read(upload: Upload, progress: Callable[[float], None]) -> Reading:
    chosen = upload.options
    options = Options(
        timezone=chosen.get("timezone") or upload.project.timezone,
        unit=chosen.get("unit") or None,
        date_order=chosen.get("date_order") or None,
        decimal=chosen.get("decimal") or None,
        logged=chosen.get("logged") or None,
        units={channel["key"]: channel["unit"] for channel in chosen.get("channels", []) if channel.get("unit")},
    )
    with uploads.stored_paths(upload) as paths:
        return readings.read(paths, options, progress)
