"""Starts a step in the background, and runs it."""

from typing import Any

from django.db import transaction
from django.utils.module_loading import import_string

from annotations.imports import uploads
from annotations.models import Activity, Task, Upload, Worker
from annotations.selection import fits, sorts_of
from annotations.tasks import enqueue
from crowdtruth.ingest.files import add_files
from crowdtruth.ingest.steps import STEPS
from crowdtruth.ingest.store import Store
from crowdtruth.ingest.text_files import Options
from crowdtruth.library import LIBRARY, adopt
from crowdtruth.models import Ingest


def group(project_id: int) -> str:
    """Tasks that add units by hash take turns, or two could add the same one."""
    return f"ingest {project_id}"


@transaction.atomic
def start(member: Worker, step: str, settings: dict[str, Any], upload: Upload | None = None) -> Ingest:
    title, inputs = STEPS[step].title, {}
    if upload:
        upload.result = {}  # From now on its files are kept.
        upload.save()
        inputs = {"upload": str(upload.pk), "name": upload.name}
    activity = Activity.objects.create(
        project=member.project, verb=title[0].lower() + title[1:], agent=member, parameters=settings, inputs=inputs
    )
    ingest = Ingest.objects.create(project=member.project, step=step, activity=activity, upload=upload)
    ingest.task = enqueue(run_step, member.project_id, title, {"ingest_id": ingest.pk}, group=group(member.project_id))
    ingest.save()
    return ingest


def run_step(task: Task, ingest_id: int) -> None:
    ingest = Ingest.objects.get(pk=ingest_id)
    store = Store(ingest.activity, task.report)
    try:
        import_string(f"{__package__}.{STEPS[ingest.step].function}")(store, **ingest.activity.parameters)
    finally:
        offer_templates(ingest.activity)
        ingest.result = store.result()
        ingest.save()


def add_upload(store: Store, scene_change: float, **options: str) -> None:
    upload = store.activity.ingest.upload
    assert upload
    with uploads.stored_paths(upload) as paths:
        add_files(store, paths, Options(**options), scene_change)


def offer_templates(activity: Activity) -> None:
    """Give the project the library's templates that fit what this activity made."""
    sorts = sorts_of(activity.project.units.filter(activity=activity))
    for name, template in LIBRARY.items():
        if any(fits(template["medium"], template["needs"], sort) for sort in sorts):
            adopt(activity, name)
