"""Writes a backup while people work."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any
from zipfile import ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils import timezone

from annotations import storage
from annotations.errors import Refusal
from annotations.models.provenance import software_version
from cafed.backup import tables

FORMAT = 1
MANIFEST = "manifest.json"
FOLDERS = ("uploads", "units", "exports")


def save(executor: MigrationExecutor, out: IO[bytes], progress: Callable[[float], None]) -> dict[str, Any]:
    """Returns the manifest. The database is saved as it is, without being upgraded first."""
    applied = sorted(executor.loader.applied_migrations)
    if not applied:
        raise Refusal(f"There is nothing to back up: no site has been set up in {settings.DATA_DIR}.")
    rows, files, models = {}, 0, models_at(executor, applied)
    with ZipFile(out, "w") as archive:
        with _snapshot():
            created = timezone.now()
            for done, model in enumerate(models):
                progress(done / len(models) / 2)
                with archive.open(table_name(model), "w", force_zip64=True) as member:
                    rows[model._meta.db_table] = tables.write(model, member)
        # A file is stored before any row names it, so all that the snapshot needs is there by now.
        names = [name for folder in FOLDERS for name in storage.names(folder)]
        for done, name in enumerate(names):
            progress(0.5 + done / len(names) / 2)
            with (
                suppress(FileNotFoundError),  # Someone has just deleted it.
                storage.local_file(name) as path,
                path.open("rb") as file,
                archive.open(f"media/{name}", "w", force_zip64=True) as member,
            ):
                shutil.copyfileobj(file, member)
                files += 1
        manifest = {
            "format": FORMAT,
            "software": software_version(),
            "created": created.isoformat(timespec="seconds"),
            "secret_key": settings.SECRET_KEY,
            "migrations": applied,
            "rows": rows,
            "files": files,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
    return manifest


def models_at(executor: MigrationExecutor, applied: list[tuple[str, str]]) -> list[type[Model]]:
    """The tables as they are after these migrations, whatever today's models say."""
    return executor.loader.project_state(applied).apps.get_models(include_auto_created=True)


def table_name(model: type[Model]) -> str:
    return f"tables/{model._meta.db_table}.arrows"


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query in the block sees the database as it was at the first, and no writer has to wait."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        vars(connection)["transaction_mode"] = "DEFERRED"
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        connection.close()  # The next connection has the usual settings.
