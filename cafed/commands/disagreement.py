from pathlib import Path

import click

from cafed.console import column_options, existing_path, tell


@click.command()
@click.argument("answers", nargs=-1, required=True, type=existing_path)
@column_options
@click.option("--without-worker", "without", multiple=True, metavar="NAME", help="Leave a worker out. Repeatable.")
@click.option("--merge", multiple=True, nargs=2, metavar="LABEL INTO", help="Count one label as another. Repeatable.")
@click.option("--drop", multiple=True, metavar="LABEL", help="Remove a label from all answers. Repeatable.")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write to.")
def command(
    answers: tuple[Path, ...],
    without: tuple[str, ...],
    merge: tuple[tuple[str, str], ...],
    drop: tuple[str, ...],
    out: Path,
    unit: str | None,
    worker: str | None,
    answer: str | None,
    separator: str | None,
    open_ended: bool,
) -> None:
    """CrowdTruth's disagreement metrics for units, workers and labels.

    ANSWERS are tables with a unit, a worker and an answer, or CrowdFlower, Mechanical Turk or Label Studio exports.
    Writes units.csv, workers.csv, labels.csv, similarity.csv, soft_labels.csv and summary.csv.
    """
    import pyarrow.csv

    from annotations.errors import BadInput
    from annotations.spreadsheet import inert, write_csv
    from crowdtruth.metrics import disagreement

    tables = {
        name: out / f"{name}.csv" for name in ("units", "workers", "labels", "similarity", "soft_labels", "summary")
    }
    for path in answers:
        if path.resolve() in {table.resolve() for table in tables.values()}:
            raise BadInput(f"The results would overwrite {path}. Give another folder as --out.")
    report = disagreement(
        answers,
        unit=unit,
        worker=worker,
        answer=answer,
        separator=separator,
        open_ended=open_ended,
        without_workers=without,
        merge=dict(merge),
        drop=drop,
    )
    tell(report.notes)
    try:
        out.mkdir(parents=True, exist_ok=True)
        for name, path in tables.items():
            table = getattr(report, name)
            if name == "soft_labels":  # It can have millions of rows, which Arrow writes ten times as fast.
                pyarrow.csv.write_csv(pyarrow.Table.from_pandas(inert(table), preserve_index=False), path)
                continue
            with path.open("w", encoding="utf-8", newline="") as file:
                write_csv(table.reset_index(allow_duplicates=True) if name == "similarity" else table, file)
    except OSError as error:
        raise BadInput(f"Cannot write to {out}: {error.strerror}.") from error
    alpha = "undefined" if report.alpha is None else f"{report.alpha:.3f}"
    click.echo(f"Krippendorff's alpha is {alpha}. The tables are in {out}.", err=True)
