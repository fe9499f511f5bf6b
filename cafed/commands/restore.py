import os
from pathlib import Path

import click

from cafed.console import progress_bar, tell
from cafed.site import migrations, open_database


@click.command()
@click.argument("backup", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(backup: Path) -> None:
    """Bring a backup into an empty site, on either database. Stop the site's servers first."""
    executor = migrations()
    from cafed.backup.restoring import restore

    with progress_bar("Restoring") as show:
        manifest = restore(executor, backup, show)
    open_database(click.echo)
    if os.environ.get("CAFED_SECRET_KEY", "") not in ("", manifest["secret_key"]):
        tell(["CAFED_SECRET_KEY differs from the backup's key. Unset it, or set it to the key in the data folder."])
    rows = sum(manifest["rows"].values())
    click.echo(f"Restored {rows:,} rows and {manifest['files']:,} files, as they were at {manifest['created']}.")
