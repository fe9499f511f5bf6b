"""Brings a backup into an empty site. It is loaded into the tables of its own release, which are then upgraded."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import pyarrow as pa
from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from annotations.errors import BadInput, Conflict
from annotations.models import User
from cafed.backup import tables
from cafed.backup.saving import FORMAT, MANIFEST, models_at, table_name
from cafed.data_folder import KEY_FILE


def restore(executor: MigrationExecutor, path: Path, progress: Callable[[float], None]) -> dict[str, Any]:
    """Returns the manifest. If it fails, the site is still empty and it can be repeated."""
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise Conflict(
            "This site has accounts, and restoring would replace them. Restore into an empty CAFED_DATA_DIR or, on "
            "PostgreSQL, into an empty database."
        )
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            applied = [(app, name) for app, name in manifest["migrations"]]
            if manifest["format"] > FORMAT or set(applied) - executor.loader.graph.nodes.keys():
                raise BadInput(f"This backup is from a newer release ({manifest['software']}). Upgrade CAFED first.")
            _restore_files(archive, lambda share: progress(share / 2))
            _make_tables(executor, applied)
            _restore_rows(archive, models_at(executor, applied), manifest, lambda share: progress(0.5 + share / 2))
    except (BadZipFile, KeyError, json.JSONDecodeError, SuspiciousFileOperation, pa.ArrowInvalid, OSError) as error:
        if isinstance(error, OSError) and error.strerror:  # Arrow's have none.
            raise BadInput(f"{path} could not be restored: {error.strerror}.") from error
        raise BadInput(f"{path} is not a whole backup made by `cafed backup` ({error}).") from error
    return manifest


def _restore_files(archive: ZipFile, progress: Callable[[float], None]) -> None:
    members = [member for member in archive.namelist() if member.startswith("media/")]
    for done, member in enumerate(members):
        progress(done / len(members))
        name = member.removeprefix("media/")
        default_storage.delete(name)  # Or it would be saved under another name.
        with archive.open(member) as file:
            default_storage.save(name, File(file))


def _make_tables(executor: MigrationExecutor, applied: list[tuple[str, str]]) -> None:
    if executor.loader.applied_migrations.keys() - set(applied):  # A newer release has set this site up already.
        executor.migrate([(app, None) for app in executor.loader.migrated_apps])
    earlier = {parent.key for key in applied for parent in executor.loader.graph.node_map[key].parents}
    MigrationExecutor(connection).migrate([key for key in applied if key not in earlier])


@transaction.atomic
def _restore_rows(archive: ZipFile, models: list, manifest: dict[str, Any], progress: Callable[[float], None]) -> None:
    """Both databases check keys only at the commit, so the order of the tables does not matter."""
    style, rows, done = no_style(), manifest["rows"], 0
    connection.ops.execute_sql_flush(connection.ops.sql_flush(style, [model._meta.db_table for model in models]))
    for model in models:
        with archive.open(table_name(model)) as member:
            count = tables.read(model, member)
            if member.read() or count != rows[model._meta.db_table]:  # Reading to the end checks the checksum.
                raise BadZipFile(f"{member.name} is damaged")
        progress((done := done + count) / max(sum(rows.values()), 1))
    with connection.cursor() as cursor:
        for statement in [*connection.ops.sequence_reset_sql(style, models), "ANALYZE"]:
            cursor.execute(statement)
    key = Path(settings.DATA_DIR, KEY_FILE)
    key.touch(0o600)
    key.write_text(manifest["secret_key"])
