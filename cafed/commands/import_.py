from pathlib import Path

import click

from cafed.acting import open_project, project_option, run_task
from cafed.console import existing_path, tell
from cafed.meter_options import reading_options


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=existing_path)
@project_option
@click.option("--timezone", help="Where days start at midnight. By default, the project's zone.")
@reading_options
@click.option("--household", help="The home that all these channels belong to.")
def command(paths: tuple[Path, ...], project: str | None, **options: str | None) -> None:
    """Import meter files into a project, and make a job of the new days."""
    member = open_project(project)
    from annotations.imports import meters, uploads

    upload = uploads.in_place(member, paths, options={name: value for name, value in options.items() if value})
    run_task(meters.request_import(upload))
    upload.refresh_from_db()
    assert upload.result is not None
    tell(upload.result["notes"])
    click.echo("\n".join(meters.summary(upload.result)))
