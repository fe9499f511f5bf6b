from pathlib import Path
from typing import Any

import click

from cafed.acting import open_project, project_option, run_task
from cafed.console import column_options, existing_path, tell


@click.command("results")
@click.argument("paths", nargs=-1, required=True, type=existing_path)
@project_option
@column_options
@click.option("--closed", is_flag=True, help="Workers picked from a list, however many labels there are.")
@click.option("--name", help="The job's name. By default, that of the files.")
@click.option("--reward", type=click.FloatRange(0, 100_000), help="What one judgment cost.")
def command(paths: tuple[Path, ...], project: str | None, open_ended: bool, closed: bool, **options: Any) -> None:
    """Import results that were gathered elsewhere into a project, as a job.

    PATHS are tables with a unit, a worker and an answer, or CrowdFlower, Mechanical Turk or Label Studio exports.
    """
    if open_ended and closed:
        raise click.UsageError("Give --open or --closed, not both.")
    member = open_project(project)
    from annotations.imports import uploads
    from crowdtruth.importing import tasks

    options["open_ended"] = open_ended if open_ended or closed else None
    upload = uploads.in_place(member, paths, options=options, content=tasks.CONTENT)
    run_task(tasks.request_import(upload))
    upload.refresh_from_db()
    assert upload.result is not None
    tell(upload.result["notes"])
    click.echo("\n".join(tasks.summary(upload.result)))
