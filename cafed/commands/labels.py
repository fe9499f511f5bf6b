from pathlib import Path
from typing import Any

import click

from annotations.errors import BadInput
from cafed.acting import open_project, project_option, run_task
from cafed.commands.export import find_job
from cafed.console import existing_path
from cafed.meter_options import choice_option


@click.command("labels")
@click.argument("paths", nargs=-1, required=True, type=existing_path)
@project_option
@click.option("--as", "use", type=click.Choice(["judgments", "gold"]), default="judgments", show_default=True)
@click.option("--job", help="Add the judgments to this job, by name or number. By default, to a new one.")
@click.option("--worker", help="Whose labels these are, if the files do not say.")
@click.option("--channel", help="The channel, after its household if it has one, if the files name another or none.")
@click.option(
    "--active", multiple=True, help="A label that means active. By default, all but idle, off, 0 and the like."
)
@click.option("--difficulty", type=click.Choice(["easy", "medium", "difficult"]), help="For gold.")
@choice_option("date_order")
def command(paths: tuple[Path, ...], project: str | None, job: str | None, channel: str | None, **options: Any) -> None:
    """Import labels on power curves, as judgments or as gold.

    PATHS are exports of CAFED, TRAINSET or Label Studio. The readings must have been imported already.
    """
    member = open_project(project)
    from annotations.imports import uploads
    from scoring.label_imports import tasks
    from scoring.label_imports.placing import matching_channel
    from scoring.label_imports.said import Speaker

    if found := find_job(member.project, job):
        options["job"] = found.pk
    if channel:
        channels = list(member.project.channels.all())
        if not (named := matching_channel(Speaker("", channel, ""), channels)):
            raise BadInput(f"Choose one channel with --channel: {', '.join(map(str, channels[:30]))}.")
        options["channel"] = named.pk
    upload = uploads.in_place(member, paths, options=options, content=tasks.CONTENT)
    run_task(tasks.request_import(upload))
    upload.refresh_from_db()
    assert upload.result is not None
    click.echo("\n".join(tasks.summary(upload.result)))
