from pathlib import Path
from typing import IO, Any

import click

from cafed.console import column_options, existing_path, out_option, tell

COLUMNS = ["hamming", "activity", "f1", "online", "wave", "weight"]


def constant(name: str, meaning: str) -> Any:
    return click.option(f"--{name}", type=float, default=1.0, show_default=True, help=meaning)


@click.command()
@click.argument("answers", nargs=-1, required=True, type=existing_path)
@click.option("--gold", required=True, type=existing_path, help="The expected answers, with an optional difficulty.")
@column_options
@constant("alpha", "The exponent of F1.")
@constant("beta", "The exponent of the Hamming score.")
@constant("gamma", "The exponent of the activity score, and of the true positives in the weight.")
@constant("delta", "The exponent of WAVE in the weight.")
@constant("remember", "How much the past counts in the online score.")
@click.option("--all-columns", is_flag=True, help="Add benchmarks, precision, recall, trust, evidence and vote_weight.")
@out_option
def command(
    answers: tuple[Path, ...],
    gold: Path,
    unit: str | None,
    worker: str | None,
    answer: str | None,
    separator: str | None,
    open_ended: bool,
    all_columns: bool,
    out: IO[str],
    **constants: float,
) -> None:
    """Each worker's scores against gold.

    ANSWERS are tables with a unit, a worker and an answer, or CrowdFlower, Mechanical Turk or Label Studio exports.
    Scores are means over the units that have gold; `online` is the last online score, in the order of the rows.
    """
    import numpy as np
    import pandas as pd

    from annotations.answer_files import Columns, read_answers
    from annotations.spreadsheet import write_csv
    from scoring.methods.assessment import assess
    from scoring.methods.settings import DIFFICULTY, Settings

    settings = Settings(**constants)
    read = read_answers(answers, gold, Columns(unit, worker, answer, separator, open_ended))
    assert read.gold is not None
    given = read.answers
    difficulty = np.array([DIFFICULTY[level] for level in read.difficulty])[given.unit]
    judgments = pd.DataFrame({"worker": given.worker, "unit": given.unit, "difficulty": difficulty, "latest": True})
    table = assess([(given, read.gold, np.arange(len(given)))], judgments, len(read.workers), settings).workers
    tell(read.notes)
    if untested := int((table["benchmarks"] == 0).sum()):
        tell([f"Workers who answered no unit with gold, and so have no scores and the median weight: {untested:,}."])
    shown = COLUMNS + [name for name in table if all_columns and name not in COLUMNS]
    write_csv(table[shown].set_axis(read.workers).reset_index(names="worker"), out)
