"""The disagreement metrics beside the `crowdtruth` package on RelEx, and alone on large simulated crowds.

Needs CAFED_REAL_DATA. The package takes minutes on all 46 batches; CAFED_BENCH_BATCHES=3 takes the first three.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from annotations.answer_files import Columns, read_answers
from benchmarks.peers import CACHE, environment
from benchmarks.report import Figure
from crowdtruth.metrics.cells import Cells
from crowdtruth.metrics.quality import quality

PEER = """
import json, sys, time
import crowdtruth
from crowdtruth.configuration import DefaultConfig

folder, labels, out = sys.argv[1], json.loads(sys.argv[2]), sys.argv[3]

class Config(DefaultConfig):
    inputColumns = ["sentence"]
    outputColumns = ["relations"]
    annotation_separator = " "
    open_ended_task = False
    annotation_vector = labels

    def processJudgments(self, judgments):
        judgments["relations"] = judgments["relations"].str.replace("[", "", regex=False)
        judgments["relations"] = judgments["relations"].str.replace("]", "", regex=False).str.lower()
        return judgments

data, config = crowdtruth.load(directory=folder, config=Config())
start = time.perf_counter()
results = crowdtruth.run(data, config)
seconds = time.perf_counter() - start
json.dump({"seconds": seconds, "uqs": {str(k): v for k, v in results["units"]["uqs"].items()}}, open(out, "w"))
"""
READ_ONLY = "import sys, pandas\nfor path in sys.argv[1:]: pandas.read_csv(path)"
CROWDS = {
    "1,000 workers": (1_000, 14, []),
    "20,000 workers": (20_000, 14, []),
    "100,000 open labels": (1_000, 100_000, ["--open"]),
    "intervals": (1_000, 0, []),
}


def run() -> Iterator[Figure]:
    files = sorted(Path(os.environ["CAFED_REAL_DATA"], "crowd/relex").resolve().glob("*.csv"))
    yield from _whole_command(files)
    for name, (workers, labels, options) in CROWDS.items():
        small, large = (_command(_simulated(count, workers, labels), *options) for count in (250_000, 1_000_000))
        yield Figure(f"A million judgments, {name}: memory", large[1], " GB", at_most=2, detail=f"{large[0]:.1f} s")
        detail = f"{small[0]:.1f} s and {large[0]:.1f} s"
        yield Figure(f"Time for four times the judgments, {name}", large[0] / small[0], "×", at_most=5, detail=detail)
    yield from _beside_the_package(files[: int(os.environ.get("CAFED_BENCH_BATCHES", len(files)))])


def _beside_the_package(files: list[Path]) -> Iterator[Figure]:
    read = read_answers(files, columns=Columns(answer="relations"))
    ours = _best(lambda: quality(Cells(read.answers)))
    python = environment("crowdtruth", "crowdtruth==2.1", "pandas<2", "numpy<2") / "python"
    with tempfile.TemporaryDirectory() as folder:
        batches, out = Path(folder, "batches"), Path(folder, "out.json")
        batches.mkdir()
        for file in files:
            # The package counts a worker's repeat on a unit, which we drop, so both get the files without them.
            table = pd.read_csv(file, dtype=str, keep_default_na=False)
            table.drop_duplicates(["_unit_id", "_worker_id"]).to_csv(batches / file.name, index=False)
        labels = json.dumps([label.lower() for label in read.answers.labels])
        subprocess.run([python, "-W", "ignore", "-c", PEER, batches, labels, out], check=True, cwd=folder)
        peer = json.loads(out.read_text())
    detail = f"{ours:.3f} s against {peer['seconds']:.1f} s, on {len(read.answers):,} judgments"
    yield Figure("CrowdTruth 2.0, faster than the package", peer["seconds"] / ours, "×", at_least=500, detail=detail)
    apart = np.abs(quality(Cells(read.answers)).uqs - [peer["uqs"][unit] for unit in read.units]).max()
    yield Figure("Largest difference in UQS from the package", apart, at_most=1e-9)


def _whole_command(files: list[Path]) -> Iterator[Figure]:
    ours = _best(lambda: _command(*files, "--answer", "relations"))
    reading = _best(lambda: subprocess.run([sys.executable, "-c", READ_ONLY, *files], check=True))
    detail = f"{ours:.2f} s against {reading:.2f} s"
    yield Figure("`cafed disagreement` over pandas reading RelEx", ours / reading, "×", at_most=3, detail=detail)


def _best(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _command(*arguments: Path | str) -> tuple[float, float]:
    """Seconds, and the most memory held, in GB."""
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        command = [sys.executable, "-m", "cafed", "disagreement", *map(str, arguments), "--out", out]
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
        if status:
            raise subprocess.CalledProcessError(status, command)
        return time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def _simulated(judgments: int, workers: int, labels: int) -> Path:
    """Thirty judgments a unit. Without labels, the answers are intervals."""
    path = CACHE / f"disagreement-{judgments}-{workers}-{labels}.csv"
    if not path.exists():
        random, units = np.random.default_rng(0), -(-judgments // 30)
        unit = np.repeat(np.arange(units), 30)[:judgments]
        worker = np.concatenate([random.choice(workers, 30, replace=False) for _ in range(units)])[:judgments]
        answers = (
            {"answer": _labels(random, unit, labels)} if labels else {"length": 1440, "answer": _ranges(random, unit)}
        )
        CACHE.mkdir(parents=True, exist_ok=True)
        pd.DataFrame({"unit": unit, "worker": worker, **answers}).to_csv(path, index=False)
    return path


def _labels(random: np.random.Generator, unit: np.ndarray, labels: int) -> pd.Series:
    """One to three labels, of which the first is usually the unit's own."""
    first, *more = random.integers(labels, size=(3, len(unit)))
    first = np.where(random.random(len(unit)) < 0.7, random.integers(labels, size=unit[-1] + 1)[unit], first)
    answer = "w" + pd.Series(first).astype("str")
    for extra, share in zip(more, (0.5, 0.2), strict=True):
        answer += ("|w" + pd.Series(extra).astype("str")).where(random.random(len(unit)) < share, "")
    return answer


def _ranges(random: np.random.Generator, unit: np.ndarray) -> pd.Series:
    """The unit's three bursts of an hour, with each edge up to ten minutes off."""
    answer = pd.Series("", range(len(unit)), "str")
    for earliest in (20, 480, 940):
        start = random.integers(earliest, earliest + 350, unit[-1] + 1)[unit]
        edges = (pd.Series(edge + random.integers(-10, 11, len(unit))).astype("str") for edge in (start, start + 60))
        answer += " " + next(edges) + "-" + next(edges)
    return answer
