"""`cafed readings` against pandas' read_csv and resample, on simulated files in REFIT's shape and in others."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmarks.peers import CACHE
from benchmarks.report import Figure

ROWS = 5_000_000
CAFED = Path(sys.executable).with_name("cafed")
PANDAS = """
import sys, pandas as pd
from glob import glob
frame = {read}
minutes = frame.resample("1min").mean()
(minutes.resample("1D").sum() / 60).to_csv(sys.stdout)
"""
READ = {
    "refit": 'pd.read_csv(sys.argv[1], index_col="Time", parse_dates=["Time"]).drop(columns="Unix")',
    "iso": 'pd.read_csv(sys.argv[1], index_col="Time", parse_dates=["Time"])',
    "folder": 'pd.concat(pd.read_csv(f, index_col="Time", parse_dates=["Time"]) for f in glob(sys.argv[1] + "/*"))',
    "european": 'pd.read_csv(sys.argv[1], sep=";", decimal=",", index_col="Time", parse_dates=["Time"], '
    'date_format="%d.%m.%Y %H:%M:%S")',
}


def simulated(shape: str, rows: int) -> Path:
    """Nine appliances and their sum, read every 2 to 14 seconds."""
    path = CACHE / "readings" / f"{shape}-{rows}.csv"
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    random, last = np.random.default_rng(1), 1_381_323_977
    options = {"delimiter": ";" if shape == "european" else ",", "quoting_style": "none", "quoting_header": "none"}
    with path.with_suffix(".part").open("wb") as out:
        for start in range(0, rows, 500_000):
            count = min(500_000, rows - start)
            unix = last + random.integers(2, 15, count).cumsum()
            last = unix[-1]
            on = np.repeat(random.random((9, count // 100 + 1)) < 0.2, 100, axis=1)[:, :count]
            watts = on * random.integers(60, 2200, (9, 1)) + random.integers(0, 3, (9, count))
            table = _table(shape, unix, [watts.sum(axis=0) + 150, *watts])
            pyarrow.csv.write_csv(table, out, pyarrow.csv.WriteOptions(include_header=not start, **options))
    return path.with_suffix(".part").rename(path)


def _folder(rows: int) -> Path:
    folder = CACHE / "readings" / f"folder-{rows}"
    if not folder.exists():
        header, *lines = simulated("iso", rows).read_text().splitlines(keepends=True)
        folder.mkdir()
        for first in range(0, rows, 1440):
            (folder / f"part-{first // 1440}.csv").write_text("".join([header, *lines[first : first + 1440]]))
    return folder


def _table(shape: str, unix: np.ndarray, watts: list[np.ndarray]) -> pa.Table:
    times = pa.array(unix.astype("datetime64[s]"))
    columns = dict(zip(["Aggregate", *(f"Appliance{n}" for n in range(1, 10))], watts, strict=True))
    if shape == "refit":
        return pa.table({"Time": times, "Unix": unix} | columns)
    tenths = {f"plug {n}": pa.array(values / 10).cast(pa.string()) for n, values in enumerate(watts[:4])}
    if shape == "iso":
        return pa.table({"Time": times} | tenths)
    commas = {name: pc.replace_substring(cells, ".", ",") for name, cells in tenths.items()}
    return pa.table({"Time": pc.strftime(times, "%d.%m.%Y %H:%M:%S")} | commas)


def measure(*command: object, repeats: int = 2, env: dict[str, str] | None = None) -> tuple[float, float]:
    """The best wall time in seconds, and the peak memory in MB.

    A child starts with its parent's peak memory on record, so a small process in between starts it and reports.
    """
    report = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=s.DEVNULL); "
    report += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-S", "-c", report, *map(str, command)],
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
            cwd=CACHE,
        )
        if done.returncode:
            raise RuntimeError(done.stderr)
        runs.append((time.perf_counter() - start, int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e6))
    return min(runs)


def _against_pandas(name: str, shape: str, rows: int) -> tuple[Figure, float, float]:
    path = _folder(rows) if shape == "folder" else simulated(shape, rows)
    commands = (CAFED, "readings", path), (sys.executable, "-c", PANDAS.format(read=READ[shape]), path)
    turns = [[measure(*command, repeats=1) for command in commands] for _ in range(5)]
    (ours, memory), (theirs, their_memory) = map(min, zip(*turns, strict=True))
    detail = f"{ours:.2f} s and {memory:.0f} MB; pandas {theirs:.2f} s and {their_memory:.0f} MB"
    return Figure(f"{name}, times as fast as pandas", theirs / ours, "×", at_least=2, detail=detail), ours, memory


def run() -> Iterator[Figure]:
    figure, seconds, memory = _against_pandas("Reading 5 million REFIT-shaped rows", "refit", ROWS)
    yield figure
    yield Figure("Reading them, peak memory", memory, " MB", at_most=400)
    long, long_memory = measure(CAFED, "readings", simulated("refit", 10 * ROWS), repeats=1)
    yield Figure("Ten times the rows, time", long / seconds, "×", at_most=11, detail=f"{long:.1f} s")
    yield Figure("Ten times the rows, memory", long_memory / memory, "×", at_most=1.3, detail=f"{long_memory:.0f} MB")
    yield _against_pandas("Reading 5 million rows with ISO times and decimals", "iso", ROWS)[0]
    yield _against_pandas("Reading 2 million rows with day-first dates and decimal commas", "european", 2_000_000)[0]
    yield _against_pandas("Reading a folder of 1,000 files of 1,440 rows", "folder", 1_440_000)[0]
    yield _against_pandas("Reading 10,000 REFIT-shaped rows", "refit", 10_000)[0]
