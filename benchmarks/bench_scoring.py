"""The scoring step beside scikit-learn's metrics, a whole run from database to published, and a decision's delay.

Whatever needs a database runs as `python -m benchmarks.steps` on the data of a site made for it.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import metrics

from benchmarks.report import Figure
from scoring.methods import simulation as sim
from scoring.methods.assessment import Settings, assess
from tests import services

PEER_SAMPLE = 300
SHAPES = {
    "all on benchmarks": {"workers": 500, "benchmarks_count": 200, "each": 200},
    "15% on benchmarks": {"workers": 500, "benchmarks_count": 200, "each": 30, "ordinary": 28_200},
}
"""Two ways for 500 workers and 200 benchmarks to come to 100,000 judgments."""
TENFOLD = {"all on benchmarks": {"workers": 5000}, "15% on benchmarks": {"workers": 5000, "ordinary": 282_000}}


def run():
    yield from scoring_step()
    for shape in SHAPES:
        yield from whole_run(shape)
    for setup in ("embedded", "full"):
        yield from on_a_site(setup)


def scoring_step():
    for workers, benchmarks in [(10, 30), (500, 200), (5000, 200), (500, 2000)]:
        curves, names = sim.mixed_curves(benchmarks, seed=11), list(sim.PROFILES)
        people = [sim.PROFILES[names[place % len(names)]] for place in range(workers)]
        unit, worker = sim.everyone_answers(benchmarks, workers)
        answers = sim.paint(curves, people, unit, worker, seed=12)
        rows = pd.DataFrame({"worker": worker, "unit": unit, "difficulty": curves.difficulty[unit], "latest": True})
        times = []
        for _ in range(3):
            started = time.perf_counter()
            result = assess([(answers, curves.truth, np.arange(len(unit)))], rows, workers, Settings())
            times.append(time.perf_counter() - started)
        ours = min(times)
        theirs = peer_seconds(answers, curves.truth, result.answers)
        yield Figure(
            f"Scoring {workers:,} workers on {benchmarks:,} benchmarks, against scikit-learn",
            theirs / ours,
            "×",
            at_least=100 if len(unit) >= 100_000 else 2,
            detail=f"{ours:.3f} s with trust, WAVE and weights; the peer {theirs:.1f} s, from {PEER_SAMPLE} judgments",
        )


def peer_seconds(answers, gold, ours):
    """The five scores from three calls per judgment, on a sample, scaled up. They must equal ours."""
    rows = np.random.default_rng(1).choice(len(answers), PEER_SAMPLE, replace=False)
    given, expected = np.zeros((2, len(rows), 1440), np.bool_)
    given[answers.marks.take(rows).cells()] = True
    expected[gold.marks.take(answers.unit[rows]).cells()] = True
    started, scores = time.perf_counter(), []
    for truth, answer in zip(expected, given, strict=True):
        empty = {"zero_division": float(not (truth.any() or answer.any()))}
        three = metrics.precision_recall_fscore_support(truth, answer, average="binary", **empty)[:3]
        scores.append([*three, metrics.accuracy_score(truth, answer), metrics.jaccard_score(truth, answer, **empty)])
    seconds = time.perf_counter() - started
    np.testing.assert_allclose(scores, ours[["precision", "recall", "f1", "hamming", "activity"]].iloc[rows])
    return seconds * len(answers) / len(rows)


def whole_run(shape):
    measured = []
    for size in (SHAPES[shape], SHAPES[shape] | TENFOLD[shape]):
        with tempfile.TemporaryDirectory() as folder:
            env = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
            step(env := env | {"CAFED_DATA_DIR": folder}, "build", **size)
            measured.append(step(env, "refresh"))
    usual, large = measured
    yield from within_limits(f"{shape}, SQLite", usual)
    for name, unit in {"seconds": "s", "cpu": "s", "gigabytes": "GB"}.items():
        detail = f"{large[name]:.1f} {unit} for {large['judgments']:,} judgments"
        yield Figure(f"Ten times as many, {shape}: {name}", large[name] / usual[name], "×", at_most=12, detail=detail)


def within_limits(name, measured):
    title, detail = f"Run on {measured['judgments']:,} judgments, {name}", f"{measured['cpu']:.1f} s of CPU"
    yield Figure(title, measured["seconds"], " s", at_most=10, detail=detail)
    yield Figure(f"Its peak of memory, {name}", measured["gigabytes"], " GB", at_most=1)


def on_a_site(setup):
    """New workers mark nothing until they are paused, while runs on 100,000 judgments go on beside them."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        env = os.environ | {"CAFED_DATA_DIR": str(folder / "data")}
        if setup == "full":
            database, broker = (stack.enter_context(each()).url for each in (services.postgres, services.redis))
            env["DATABASE_URL"] = database
        step(env, "build", **SHAPES["15% on benchmarks"])
        first = step(env, "refresh")
        if setup == "full":
            yield from within_limits("15% on benchmarks, PostgreSQL", first)
        start = services.full_setup(folder, database, broker) if setup == "full" else services.embedded_setup(folder)
        site = stack.enter_context(start)
        delays = step(site.env, "decisions", address=site.address)
    detail = f"the slowest of {len(delays)}; median {np.median(delays):.2f} s"
    yield Figure(f"From a submit to the pause, {setup} setup", max(delays), " s", at_most=2, detail=detail)


def step(env, name, **arguments):
    command = [sys.executable, "-m", "benchmarks.steps", name, json.dumps(arguments)]
    return json.loads(subprocess.check_output(command, env=env, cwd=services.ROOT))
