import csv
from pathlib import Path
from typing import IO, Any

import click

from annotations.readings import read
from annotations.readings.types import Options, Undecided
from cafed.console import existing_path, out_option, progress_bar, tell
from cafed.meter_options import reading_options


@click.command()
@click.argument("paths", nargs=-1, required=True, type=existing_path)
@click.option("--timezone", help="Whose days to cut, such as Europe/London.  [default: UTC]")
@reading_options
@out_option
def command(paths: tuple[Path, ...], out: IO[str], **options: Any) -> None:
    """List the days that importing these meter files would create."""
    import numpy as np

    from annotations.spreadsheet import inert_text

    try:
        with progress_bar("Reading") as progress:
            reading = read(paths, Options(**options), progress)
    except Undecided as question:
        flag = "--" + question.option.replace("_", "-")
        raise click.ClickException(f"{question} ({flag} {'|'.join(question.choices)})") from question
    tell(reading.notes)
    tell(reading.left_out_notes)
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["channel", "date", "minutes", "covered_minutes", "wh"])
    for series in reading.series:
        channel = inert_text(f"{series.household} {series.name}".strip())
        rows = []
        for day in series.days:
            covered = day.watts[~np.isnan(day.watts)]
            wh = round(float(covered.sum(dtype=np.float64)) / 60, 1) + 0.0
            rows.append([channel, day.date, len(day.watts), len(covered), wh])
        writer.writerows(rows)
