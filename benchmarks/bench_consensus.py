"""Consensus on the public choices and spans beside crowd-kit, and on simulated curve crowds. Needs CAFED_REAL_DATA."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from annotations.answer_files import read_answers
from annotations.kinds.vectors import Vectors
from benchmarks.peers import CACHE, environment
from benchmarks.report import Figure
from scoring.methods.accuracy import Comparison
from scoring.methods.consensus import METHODS, Consensus, Signal, combine
from scoring.methods.consensus.evidence import Evidence
from scoring.methods.consensus.frames import consensus
from scoring.methods.consensus.votes import gold_weights
from scoring.methods.simulation import PROFILES, Curves, everyone_answers, mixed_curves, paint, some_answer

PEER = """
import json, sys, time
import pandas as pd
from crowdkit.aggregation import DawidSkene, MajorityVote

found = {}
for folder in sys.argv[1:]:
    answers = pd.read_csv(folder + "/answers.csv").rename(columns={"unit": "task", "answer": "label"})
    truth = pd.read_csv(folder + "/truth.csv").set_index("unit")["answer"]
    for name, method in {"majority": MajorityVote, "dawid-skene": DawidSkene}.items():
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            labels = method().fit_predict(answers)
            seconds.append(time.perf_counter() - start)
        found.setdefault(name, []).append([min(seconds), float((labels[truth.index] == truth).mean())])
print(json.dumps(found))
"""
CROWDS = {
    "honest": "strong strong average average average average weak weak",
    "mixed": "expert strong strong average average average weak weak random lazy-threshold",
    "half cheats": "strong average average weak weak all-idle all-active random lazy-threshold lazy-threshold",
}
DAYS, DAYS_PER_CHANNEL, BENCHMARKS = 480, 10, 20
SEEDS = (101, 102, 103)
"""The method's settings were chosen on other seeds."""


def run() -> Iterator[Figure]:
    data = Path(os.environ["CAFED_REAL_DATA"], "crowd").resolve()
    yield from _choices(data / "choices")
    yield from _spans(data / "spans")
    yield from _curves()
    yield from _growth()
    yield from _beside_crowd_kit(data / "choices")


def _choices(root: Path) -> Iterator[Figure]:
    rows = []
    for peer in pd.read_csv(root / "baselines.csv").itertuples():
        folder = root / peer.set
        truth = _truth(folder)
        found = {method: consensus(folder / "answers.csv", method=method).set_index("unit") for method in METHODS}
        accuracy = {method: (table["answer"][truth.index] == truth).mean() for method, table in found.items()}
        confidence = found["auto"]["confidence"][truth.index].mean()
        seconds = _command(folder / "answers.csv")
        rows.append((accuracy["auto"], peer.ebcc_published, seconds))
        detail = f"mean confidence {confidence:.3f}; Dawid-Skene {accuracy['dawid-skene']:.4f}, "
        detail += f"published majority {peer.majority} and EBCC {peer.ebcc_published}"
        yield Figure(f"Accuracy on {peer.set}", accuracy["auto"], at_least=peer.majority - 0.01, detail=detail)
    ours, ebcc, seconds = np.array(rows).T
    yield Figure("Mean accuracy on choices", ours.mean(), at_least=0.848, detail=f"EBCC {ebcc.mean():.4f}")
    yield Figure("`cafed consensus` on the slowest set of choices", seconds.max(), " s", at_most=3)


def _spans(folder: Path) -> Iterator[Figure]:
    read = read_answers(folder / "answers.csv", folder / "truth.csv")
    assert read.gold is not None
    answers, truth = read.answers, read.gold

    def f1(method: str, half: np.ndarray) -> float:
        scores = [_scores(combine(answers, method, truth.take(own)), truth.take(~own)) for own in (half, ~half)]
        return _f1(pd.concat(scores))

    alternate = np.arange(len(truth)) % 2 == 0
    detail = ", ".join(f"{method} {f1(method, alternate):.3f}" for method in METHODS if method != "auto")
    yield Figure("Token F1 on spans, alternate units as gold", f1("auto", alternate), at_least=0.77, detail=detail)
    splits = [f1("auto", np.random.default_rng(seed).permutation(alternate)) for seed in range(100, 105)]
    yield Figure("The same on five random halves", np.mean(splits), detail=f"{min(splits):.3f} to {max(splits):.3f}")
    result = combine(answers)
    scores = _scores(result, truth)
    detail = f"mean confidence {result.confidence[truth.unit].mean():.3f}, mean overlap {scores['activity'].mean():.3f}"
    yield Figure("The same without gold", _f1(scores), detail=detail)
    seconds = _command(folder / "answers.csv", "--gold", folder / "truth.csv")
    yield Figure("`cafed consensus` on spans", seconds, " s", at_most=15)


def _curves() -> Iterator[Figure]:
    for name, profiles in CROWDS.items():
        for per_unit in (3, 5):
            wrong = pd.DataFrame([_wrong_minutes(profiles, per_unit, seed) for seed in SEEDS]).mean()
            detail = "wrong minutes a day: " + ", ".join(f"{method} {each:.1f}" for method, each in wrong.items())
            title = f"Simulated curves, {name} crowd, {per_unit} a day: wrong minutes against the paper's vote"
            yield Figure(title, wrong["auto"] / wrong["paper's vote"], "×", at_most=0.5, detail=detail)


def _wrong_minutes(profiles: str, per_unit: int, seed: int) -> dict[str, float]:
    """Everyone answers the benchmarks, and only the other days are scored."""
    curves, people = mixed_curves(DAYS, seed, DAYS_PER_CHANNEL), [PROFILES[name] for name in profiles.split() * 2]
    rng = np.random.default_rng(seed)
    tested = rng.permutation(DAYS) < BENCHMARKS
    unit, worker = some_answer(DAYS, len(people), per_unit, seed)
    benchmark, everyone = everyone_answers(BENCHMARKS, len(people))
    unit, worker = np.r_[np.flatnonzero(tested)[benchmark], unit[~tested[unit]]], np.r_[everyone, worker[~tested[unit]]]
    answers, gold, signal = paint(curves, people, unit, worker, seed), curves.truth.take(tested), _signal(curves)
    noisy = [watts * rng.lognormal(0, 0.15, len(watts)) + rng.exponential(10, len(watts)) for watts in signal.watts]
    paper = gold_weights(Evidence(answers, gold), curves.difficulty, "weight")
    results = {
        "majority": combine(answers, "majority"),
        "paper's vote": combine(answers, "weighted", weights=paper),
        "Dawid-Skene": combine(answers, "dawid-skene", gold),
        "auto": combine(answers, gold=gold, signal=signal),
        "auto on noisy curves": combine(answers, gold=gold, signal=replace(signal, watts=noisy)),
        "auto without curves": combine(answers, gold=gold),
    }
    rest = curves.truth.take(~tested)
    return {name: _scores(result, rest)[["fp", "fn"]].sum(axis=1).mean() for name, result in results.items()}


def _growth() -> Iterator[Figure]:
    people, days = [PROFILES[name] for name in CROWDS["mixed"].split() * 20], mixed_curves(2000, 1, 50).days

    def seconds(copies: int) -> float:
        curves = Curves(list(days) * copies)
        answers = paint(curves, people, *some_answer(len(curves), len(people), 5, seed=2), seed=3)
        gold, signal = curves.truth.take(np.arange(50)), _signal(curves)
        return _best(lambda: combine(answers, gold=gold, signal=signal), 2)

    small, large = seconds(1), seconds(10)
    yield Figure("auto on 100,000 simulated curve judgments", large, " s", at_most=5)
    yield Figure("Time for ten times the judgments", large / small, "×", at_most=12)


def _beside_crowd_kit(root: Path) -> Iterator[Figure]:
    python = environment("crowd-kit", "crowd-kit==1.4.2", "scikit-learn<1.6") / "python"
    folders = [root / name for name in pd.read_csv(root / "baselines.csv")["set"]]
    done = subprocess.run([python, "-c", PEER, *folders], check=True, cwd=CACHE, stdout=subprocess.PIPE)
    peer = {method: np.array(rows).T for method, rows in json.loads(done.stdout).items()}
    frames = [pd.read_csv(folder / "answers.csv") for folder in folders]
    for method, rival, target in [
        ("dawid-skene", "dawid-skene", 10),
        ("majority", "majority", 2),
        ("auto", "dawid-skene", 2),
    ]:
        seconds = sum(_best(lambda: consensus(frame, method=method)) for frame in frames)  # noqa: B023
        theirs = peer[rival][0].sum()
        detail = f"nine data frames in {seconds:.2f} s against {theirs:.2f} s"
        yield Figure(f"Speed of {method} against crowd-kit's {rival}", theirs / seconds, "×", target, detail=detail)
    found = [consensus(frame, method="dawid-skene").set_index("unit")["answer"] for frame in frames]
    accuracy = np.mean(
        [(ours[truth.index] == truth).mean() for ours, truth in zip(found, map(_truth, folders), strict=True)]
    )
    yield Figure("Mean accuracy of Dawid-Skene, at least crowd-kit's", accuracy, at_least=peer["dawid-skene"][1].mean())


def _truth(folder: Path) -> pd.Series:
    return pd.read_csv(folder / "truth.csv", dtype=str).set_index("unit")["answer"]


def _signal(curves: Curves) -> Signal:
    channel = pd.factorize(pd.Series([f"{day.household} {day.appliance}" for day in curves.days]))[0]
    return Signal([day.watts for day in curves.days], channel)


def _scores(result: Consensus, truth: Vectors) -> pd.DataFrame:
    marks = result.marks.take(truth.unit)
    return Comparison(replace(truth, worker=np.zeros(len(truth), np.int64), marks=marks), truth).scores()


def _f1(scores: pd.DataFrame) -> float:
    return 2 * scores["tp"].sum() / (2 * scores["tp"].sum() + scores["fp"].sum() + scores["fn"].sum())


def _command(*arguments: object) -> float:
    command = [sys.executable, "-m", "cafed", "consensus", *map(str, arguments)]
    return _best(lambda: subprocess.run(command, check=True, capture_output=True), 1)


def _best(work: Callable[[], object], times: int = 3) -> float:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)
