"""A full import against reading alone, and an export against pandas writing the same table, on simulated data."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.bench_readings import CAFED, ROWS, measure, simulated
from benchmarks.peers import CACHE
from benchmarks.report import Figure

CHANNELS, DAYS, WORKERS = 20, 365, 3


def _step(home: Path, name: str, *arguments: object) -> str:
    """Runs one of this module's functions in a process of its own, on the embedded database in `home`."""
    call = f"from benchmarks.bench_exports import {name}; {name}(*{[str(each) for each in arguments]})"
    done = subprocess.run([sys.executable, "-c", call], env=os.environ | _env(home), check=True, stdout=subprocess.PIPE)
    return done.stdout.decode()


def _env(home: Path) -> dict[str, str]:
    return {"CAFED_DATA_DIR": str(home)}


def _year() -> Path:
    path = CACHE / "readings" / "year.parquet"
    if not path.exists():
        random, minutes = np.random.default_rng(2), DAYS * 1440
        on = np.repeat(random.random((CHANNELS, minutes // 30)) < 0.1, 30, axis=1)
        watts = (on * random.normal(1500, 200, on.shape) + random.gamma(2, 1, on.shape)).round(1)
        times = pd.date_range("2021-01-01", periods=minutes, freq="min", name="time")
        path.parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame({f"plug {number} (W)": row for number, row in enumerate(watts)}, times).to_parquet(path)
    return path


def make_project() -> None:
    from cafed.site import open_database

    open_database()
    from annotations import membership
    from annotations.models import User

    membership.create_project(User.objects.create_user("admin", is_superuser=True), name="Benchmark")


def label_everything() -> None:
    """Each worker marks the minutes above 100 W, with edges that are a little off."""
    from cafed.site import open_database

    open_database()
    from annotations.kinds.intervals import merge
    from annotations.models import Job, Judgment, Unit, Worker
    from scoring.runs.project import catch_up

    job, random = Job.objects.get(), np.random.default_rng(3)
    workers = [Worker.objects.create(project=job.project, name=f"sim-{number}") for number in range(WORKERS)]
    judgments = []
    for unit in Unit.objects.iterator():
        edges = np.flatnonzero(np.diff(unit.watts > 100, prepend=0, append=0)).reshape(-1, 2)
        for worker in workers:
            marks = merge(np.clip(edges + random.integers(-3, 4, edges.shape), 0, unit.length).tolist())
            facts = {"job": job, "unit_id": unit.pk, "worker": worker, "activity_id": unit.activity_id}
            judgments.append(Judgment(answers={"active": marks}, **facts))
    Judgment.objects.bulk_create(judgments)
    catch_up(job.project)


def time_task() -> None:
    """From the request to the finished file, in a process that is running already, as the server's is."""
    from cafed.site import open_database

    open_database()
    from annotations.models import Task, Worker
    from annotations.runner import finish
    from scoring.exports.making import request_export

    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        export = request_export(Worker.objects.earliest("pk"), table="minutes", format="parquet")
        finish(Task.objects.filter(pk=export.task_id))
        seconds.append(time.perf_counter() - start)
        export.refresh_from_db()
        assert export.rows == CHANNELS * DAYS * 1440
    print(json.dumps(min(seconds)))


def _pandas_writes(path: Path) -> float:
    table, seconds = pd.read_parquet(path), []
    for _ in range(3):
        start = time.perf_counter()
        table.to_parquet(path.with_name("pandas.parquet"))
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def _import_figure(name: str, path: Path, empty: Path) -> Figure:
    alone, full = measure(CAFED, "readings", path)[0], []
    for attempt in range(2):
        home = shutil.copytree(empty, empty.with_name(f"{path.stem}-{attempt}"))
        full.append(measure(CAFED, "import", path, repeats=1, env=_env(home))[0])
    detail = f"cafed import {min(full):.2f} s, cafed readings {alone:.2f} s"
    return Figure(f"Importing {name}, over reading alone", min(full) / alone, "×", at_most=2, detail=detail)


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        _step(empty := Path(folder, "empty"), "make_project")
        yield _import_figure("5 million REFIT-shaped rows", simulated("refit", ROWS), empty)

        home, out = shutil.copytree(empty, Path(folder, "year")), Path(folder, "minutes.parquet")
        measure(CAFED, "import", _year(), repeats=1, env=_env(home))
        _step(home, "label_everything")
        command, memory = measure(CAFED, "export", "--out", out, env=_env(home))
        task, theirs = json.loads(_step(home, "time_task")), _pandas_writes(out)
        for how, ours in {"by the page or the API": task, "by the command, with its start": command}.items():
            name = f"Exporting 10 million minutes to Parquet {how}, over pandas' write alone"
            yield Figure(name, ours / theirs, "×", at_most=2, detail=f"{ours:.2f} s, pandas {theirs:.2f} s")
        yield Figure("Exporting them, peak memory", memory, " MB")
        for format in "csv", "jsonl":
            seconds, _ = measure(CAFED, "export", "--format", format, repeats=1, env=_env(home))
            yield Figure(f"Exporting them as {format}", seconds, " s")
