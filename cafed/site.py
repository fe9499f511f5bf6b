"""Starts Django for commands and servers."""

import os
from collections.abc import Callable


def start_django() -> None:
    import django
    from django.apps import apps

    if not apps.ready:
        os.environ["DJANGO_SETTINGS_MODULE"] = "cafed.settings"
        django.setup()


def open_database(tell: Callable[[str], None] = lambda message: None) -> None:
    """Start Django, with the database migrated."""
    start_django()
    from django.core.management import call_command
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    from annotations.errors import Refusal

    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise Refusal(f"The database cannot be opened: {error}") from error
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        tell("Preparing the database…")
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
