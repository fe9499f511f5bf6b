"""The commands that work on a site, from start to exit, in the demo and on 100,000 judgments."""

import tempfile
import time
from pathlib import Path

from benchmarks.bench_scoring import SHAPES, step
from benchmarks.report import Figure
from tests import services

COMMANDS = ["setup", "export judgments --project 1 --out judgments.csv", "backup site.zip"]


def run():
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        with services.embedded_setup(folder, "demo"):
            yield Figure("`cafed demo`, from nothing to its first page", time.perf_counter() - started, " s")
        yield from timed(services.new_site(folder, CAFED_DATA_DIR=f"{folder}/data/demo"), "the demo")
    with tempfile.TemporaryDirectory() as folder:
        site = services.new_site(folder)
        step(site.env, "build", **SHAPES["15% on benchmarks"])
        step(site.env, "refresh")
        yield from timed(site, "100,000 judgments")


def timed(site, size):
    empty = services.new_site(Path(site.folder, "empty"))
    for where, command in [*((site, each) for each in COMMANDS), (empty, "restore ../site.zip")]:
        started = time.perf_counter()
        where.run("cafed", *command.split())
        yield Figure(f"`cafed {command.split()[0]}`, {size}", time.perf_counter() - started, " s")
