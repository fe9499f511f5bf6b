import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotations.errors import BadInput
from cafed.acting import open_project, project_option
from cafed.console import progress_bar
from scoring.exports.registry import FORMATS, TABLES

if TYPE_CHECKING:
    from annotations.models import Job, Project

LISTING = "\b\nTABLE is one of:\n" + "\n".join(f"  {name:17} {table.meaning}" for name, table in TABLES.items())


@click.command(epilog=LISTING)
@click.argument("table", type=click.Choice(list(TABLES), case_sensitive=False), default="minutes", metavar="[TABLE]")
@project_option
@click.option("--job", help="The job's name or number. By default, all labelling jobs.")
@click.option(
    "--format", type=click.Choice(list(FORMATS), case_sensitive=False), help="By default, as --out ends, or CSV."
)
@click.option("--question", default="", help="If a template has several on the curve.")
@click.option("--labelled-only", is_flag=True, help="Only units that have a label.")
@click.option("--real-names", is_flag=True, help="Workers' real names, in place of pseudonyms.")
@click.option("--with-banned", is_flag=True, help="List the answers of banned workers too.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The data card goes beside this file.")
def command(project: str | None, job: str | None, out: Path | None, **options: Any) -> None:
    """Export labels, judgments or scores: by default, the labels by minute as CSV on standard output."""
    suffix = out.suffix.lstrip(".").lower() if out else ""
    options["format"] = options["format"] or (suffix if suffix in FORMATS else "csv")
    member = open_project(project)
    from scoring.exports import card, making
    from scoring.exports.selection import Selection

    with progress_bar("Exporting") as progress:
        selection = Selection(member.project, job=find_job(member.project, job), progress=progress, **options)
        making.record(member, selection, options)
        if out is None:
            click.echo(card.as_text(making.write(selection, sys.stdout.buffer)[1]), err=True)
            return
        # An earlier file of this name stays until the new one is whole.
        unfinished, card_file = (out.with_name(out.name + end) for end in (".part", ".card.txt"))
        try:
            with unfinished.open("wb") as file:
                rows, facts = making.write(selection, file)
            unfinished.replace(out)
            card_file.write_text(card.as_text(facts), "utf-8")
        except OSError as error:
            raise BadInput(f"{out} cannot be written: {error.strerror or error}.") from error
        finally:
            unfinished.unlink(missing_ok=True)
    click.echo(f"Wrote {rows:,} rows to {out}, and the data card to {card_file}.", err=True)


def find_job(project: Project, name: str | None) -> Job | None:
    from annotations.jobs import labelling_jobs

    if name is None:
        return None
    jobs = list(labelling_jobs(project).select_related("template").order_by("pk"))
    found = [job for job in jobs if str(job.pk) == name] or [
        job for job in jobs if job.name.casefold() == name.casefold()
    ]
    if len(found) != 1:
        listing = ", ".join(f"{job.pk} ({job.name})" for job in found or jobs)
        raise BadInput(f"Choose a job with --job: {listing}." if jobs else "The project has no job yet.")
    return found[0]
