"""What the benchmark needs of a labelling site, and how one is started."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

FIRST_PAGE_LIMIT = 600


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


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command: list, url: str, folder: Path, env: dict[str, str]) -> Iterator[float]:
    """Runs a server from `folder`, with its output in `folder/log`. Yields the seconds until `url` gave a page."""
    with (folder / "log").open("w") as log:
        began = time.perf_counter()
        server = subprocess.Popen(
            command, cwd=folder, env=os.environ | env, stdout=log, stderr=log, start_new_session=True
        )
    try:
        while not _answers(url):
            if server.poll() is not None or time.perf_counter() - began > FIRST_PAGE_LIMIT:
                raise RuntimeError(f"{command[0]} did not start:\n{(folder / 'log').read_text()[-2000:]}")
            time.sleep(0.05)
        yield time.perf_counter() - began
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def _answers(url: str) -> bool:
    try:
        return requests.get(url).ok
    except requests.ConnectionError:
        return False
