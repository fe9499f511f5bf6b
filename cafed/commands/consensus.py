from pathlib import Path
from typing import IO, Any

import click

from cafed.console import column_options, existing_path, out_option, tell


@click.command()
@click.argument("answers", nargs=-1, required=True, type=existing_path)
@click.option("--gold", type=existing_path, help="The expected answers on some units.")
@click.option("--method", default="auto", show_default=True, help="auto, majority, weighted or dawid-skene.")
@column_options
@out_option
def command(answers: tuple[Path, ...], gold: Path | None, method: str, out: IO[str], **columns: Any) -> None:
    """One answer per unit, with a confidence.

    ANSWERS are tables with a unit, a worker and an answer, or CrowdFlower, Mechanical Turk or Label Studio exports.
    With a `length` column the answers are intervals, written `13-22 91-113`.
    """
    from annotations.answer_files import Columns
    from annotations.spreadsheet import write_csv
    from scoring.methods.consensus.frames import consensus

    table = consensus(answers, gold, method, Columns(**columns))
    tell(table.attrs["notes"])
    write_csv(table, out)
