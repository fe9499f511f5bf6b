import os
from pathlib import Path
from tempfile import NamedTemporaryFile

import click

from annotations.errors import BadInput
from cafed.console import progress_bar
from cafed.site import migrations


@click.command()
@click.argument("out", type=click.Path(path_type=Path), default=".")
def command(out: Path) -> None:
    """Save the database and all stored files as one zip file, while people work. OUT is a file or a folder."""
    executor = migrations()
    from django.utils import timezone

    from cafed.backup.saving import save

    if out.is_dir():
        out /= f"cafed-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
    draft = None
    try:
        # Only its owner can read a temporary file, and an earlier backup of this name stays until this one is whole.
        with NamedTemporaryFile(dir=out.parent, suffix=".part", delete=False) as file, progress_bar("Saving") as show:
            draft = Path(file.name)
            manifest = save(executor, file.file, show)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(out)
    except OSError as error:
        raise BadInput(f"{out} cannot be written: {error.strerror or error}.") from error
    finally:
        if draft:
            draft.unlink(missing_ok=True)
    click.echo(f"Saved {sum(manifest['rows'].values()):,} rows and {manifest['files']:,} files to {out}.")
