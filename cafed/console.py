"""What the commands on files share: results go to standard output or `--out`, notes to standard error."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

existing_path = click.Path(exists=True, path_type=Path)
out_option = click.option(
    "--out",
    type=click.File("w", encoding="utf-8", lazy=True, atomic=True),
    default="-",
    help="Write the CSV to this file instead of standard output.",
)


def column_options(command: Callable[..., None]) -> Callable[..., None]:
    """How to read a file of answers. The values are the fields of `annotations.answer_files.Columns`."""
    separator = "What stands between labels: none, brackets, json, lines, bar, comma, semicolon, space, or any text."
    options = [
        click.option("--unit", metavar="COLUMN", help="The column that names the unit."),
        click.option("--worker", metavar="COLUMN", help="The column that names the worker."),
        click.option("--answer", metavar="COLUMN", help="The column that holds the answers."),
        click.option("--separator", help=separator),
        click.option("--open", "open_ended", is_flag=True, help="Workers wrote their own labels."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def tell(notes: Iterable[object]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share done. The bar shows on a terminal only, after a second."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())  # Its own lock would start a second interpreter.
    with tqdm(total=1.0, desc=label, delay=1, leave=False, bar_format="{l_bar}{bar}| {remaining}") as bar:
        yield lambda share: bar.update(min(share, 1.0) - bar.n)
