"""Receives files of any content and keeps them in the project's storage."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from annotations import storage
from annotations.errors import BadInput, Conflict
from annotations.models import Task, Upload, Worker
from annotations.readings.types import Undecided
from annotations.tasks import enqueue


def check_size(size: int) -> None:
    if size > settings.MAX_UPLOAD_BYTES:
        raise BadInput(
            f"This upload has {size / 2**20:,.0f} MB; the limit is {settings.MAX_UPLOAD_BYTES / 2**20:,.0f} MB. "
            "Compress it or send it in parts."
        )


def receive(member: Worker, files: Sequence[File], paths: Sequence[str] = (), **fields: Any) -> Upload:
    """Keep the files, each under its path if paths are given. The upload that is returned is not saved yet."""
    names = [_safe(path) for path in paths or [file.name or "" for file in files]]
    if len(names) != len(files):
        raise BadInput("Give one path for each file, or none at all.")
    if len(set(names)) < len(names):
        raise BadInput("Two of the files have the same name. Upload the folder that holds them, or a zip of it.")
    upload = Upload(project=member.project, uploader=member, name=_name_for(names), **fields)
    upload.files = [{"path": name, "size": file.size} for name, file in zip(names, files, strict=True)]
    try:
        for name, file in zip(names, files, strict=True):
            default_storage.save(f"{folder(upload)}/{name}", file)
    except Exception:
        storage.delete_folder(folder(upload))
        raise
    return upload


def in_place(member: Worker, paths: Sequence[Path], **fields: Any) -> Upload:
    """An upload, not saved yet, of files on this machine. They are read where they lie, and not kept."""
    files = [{"path": path.resolve().name, "local": str(path.resolve())} for path in paths]
    name = _name_for([file["path"] or "/" for file in files])
    return Upload(project=member.project, uploader=member, name=name, files=files, **fields)


def _name_for(paths: Sequence[str]) -> str:
    tops = sorted({PurePosixPath(path).parts[0] for path in paths})
    return (tops[0] if len(tops) == 1 else f"{tops[0]} and {len(tops) - 1} more")[:200]


def folder(upload: Upload) -> str:
    return f"uploads/{upload.pk}"


@contextmanager
def stored_paths(upload: Upload) -> Iterator[list[Path]]:
    """The files and folders as they were given. A command's files are read where they lie."""
    if local := [Path(file["local"]) for file in upload.files if "local" in file]:
        yield local
    else:
        with storage.local_folder(folder(upload)) as files:
            yield sorted(files.iterdir())


def request_preview(make_preview: Callable[..., None], upload: Upload) -> Task:
    upload.confirmed = False
    return start(upload, make_preview, f"Read {upload.name}")


def request_import(run_import: Callable[..., None], upload: Upload) -> Task:
    upload.confirmed = True
    return start(upload, run_import, f"Import {upload.name}", group=f"import {upload.project_id}")


def keep_preview(task: Task, upload_id: str, describe: Callable[[Upload], dict[str, Any]]) -> None:
    # If the upload has been discarded or asked for again, this task's result is not wanted.
    mine = Upload.objects.filter(pk=upload_id, task=task)
    if upload := mine.first():
        try:
            preview = describe(upload)
        except Undecided as question:
            preview = {"question": str(question), "option": question.option, "choices": dict(question.choices)}
        mine.update(preview=preview)


def start(upload: Upload, function: Callable[..., None], title: str, group: str = "") -> Task:
    """Save the upload, and have `function(task, upload_id)` work on it."""
    with transaction.atomic():
        stored = Upload.objects.select_for_update(no_key=True).filter(pk=upload.pk).first()
        if stored and stored.state in ("importing", "imported"):
            raise Conflict(f"This upload is already {stored.state}.")
        upload.task = enqueue(function, upload.project_id, title, {"upload_id": str(upload.pk)}, group=group)
        upload.save()
    return upload.task


@transaction.atomic
def discard(upload: Upload) -> None:
    if Upload.objects.select_for_update().get(pk=upload.pk).state in ("importing", "imported"):
        raise Conflict("Units come from these files, so they are kept.")
    files = folder(upload)
    upload.delete()
    transaction.on_commit(lambda: storage.delete_folder(files))


def _safe(path: str) -> str:
    parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
    if not parts or ".." in parts:
        raise BadInput(f"{path!r:.100} is not a usable file name.")
    return "/".join(parts)
