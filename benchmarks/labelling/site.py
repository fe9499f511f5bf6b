"""What the benchmark needs of a labelling site, and how one is started."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.services import Server, answers


@dataclass(frozen=True)
class Site:
    origin: str
    start_seconds: float
    """From the command, on an empty data folder, to its first page."""
    work_url: str
    cookies: dict[str, str]
    storage: dict[str, str]
    """The browser's local storage for someone who has been here before."""
    curve: str
    """JavaScript: something that names the curve on screen, or nothing while none can be labelled."""
    plot: str
    """Selects the element to drag on."""
    prepare_keys: list[str]
    """Keys to press before a drag marks anything."""
    submit_button: str
    api_round: Callable[[], None]
    """Submits an answer and gets the next unit, on new connections."""
    stored: Callable[[], int]
    """How many answers that mark something the site holds."""


@contextmanager
def serving(command: list, url: str, folder: Path, env: dict[str, str]) -> Iterator[float]:
    """Runs a server from `folder`, with its output in `folder/log`. Yields the seconds until `url` gave a page."""
    began = time.perf_counter()
    with Server(command, folder / "log", ready=lambda: answers(url), cwd=folder, env=os.environ | env):
        yield time.perf_counter() - began
