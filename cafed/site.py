"""Starts Django for commands and servers."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.db.migrations.executor import MigrationExecutor


def start_django() -> None:
    import django
    from django.apps import apps

    if not apps.ready:
        os.environ["DJANGO_SETTINGS_MODULE"] = "cafed.settings"
        django.setup()


def migrations() -> MigrationExecutor:
    """Start Django, and find out what the database has and lacks."""
    start_django()
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    from annotations.errors import Refusal

    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise Refusal(f"The database cannot be opened: {error}") from error
    if executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys():
        raise Refusal("This database was last used by a newer release of CAFED. Upgrade this one to open it.")
    return executor


def open_database(tell: Callable[[str], None] = lambda message: None) -> None:
    """Start Django, with the database migrated."""
    executor = migrations()
    from django.core.management import call_command
    from django.db import connection

    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if connection.vendor == "sqlite" and executor.loader.applied_migrations:
            tell(f"The database is about to be upgraded. A copy of it as it was is in {_keep_copy()}.")
        tell("Preparing the database…")
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _keep_copy() -> Path:
    """Of the embedded database. Migrations leave the stored files alone."""
    from django.conf import settings
    from django.db import OperationalError, connection
    from django.utils import timezone

    from annotations.errors import Refusal

    copy = Path(settings.DATA_DIR, "before-upgrades", f"{timezone.now():%Y-%m-%d-%H%M%S-%f}.sqlite3")
    copy.parent.mkdir(exist_ok=True)
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(copy)])
    except OperationalError as error:
        copy.unlink(missing_ok=True)
        raise Refusal(f"The database was not upgraded, because no copy of it could be made: {error}.") from error
    return copy
