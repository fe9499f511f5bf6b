"""Meter files in, one curve of minutes for each channel and day out."""

from collections.abc import Callable, Sequence
from pathlib import Path

from annotations.readings.types import Options, Reading


def read(paths: Sequence[Path], options: Options, progress: Callable[[float], None] | None = None) -> Reading:
    """Read these files, folders and archives as one. `progress` is told the share done.

    Raises BadInput, or Undecided where an option would settle it. The curves wait in a temporary file, which goes
    when the result does.
    """
    # Django imports this package at every start, and has no need of Arrow until a file is read.
    from annotations.readings.reader import read_files

    return read_files(paths, options, progress or (lambda share: None))
