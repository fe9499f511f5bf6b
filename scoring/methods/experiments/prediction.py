"""How well the crowd's vote matches gold on benchmarks that its weights have not seen (Figures 4 to 6)."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd

from annotations.kinds.pieces import Pieces
from annotations.kinds.vectors import Bools, Floats, Ints
from scoring.methods.accuracy import compare
from scoring.methods.assessment import Scorer
from scoring.methods.experiments.material import (
    Findings,
    Material,
    Progress,
    TooLittle,
    mean_interval,
    need,
    phases,
    quantile,
    quietly,
)
from scoring.methods.settings import DIFFICULTY
from scoring.methods.telling import telling_benchmarks
from scoring.methods.voting import vote

MAJORITY, PAPER, CORRECTED = "Plain majority", "Paper's weights", "Corrected weights"
LEVELS = {value: name for name, value in DIFFICULTY.items()}
SCORES = ["f1", "activity", "hamming"]


class Panel:
    """The crowd of one phase: each worker's last answer in it on each benchmark."""

    def __init__(self, material: Material, scorer: Scorer, phase: Bools) -> None:
        self.scorer = scorer
        self.voters: Bools = phase.copy()
        self.voters[phase] = ~scorer.answers.loc[phase, ["worker", "unit"]].duplicated(keep="last")
        self.unit: Ints = scorer.answers["unit"].to_numpy()
        self.worker: Ints = scorer.answers["worker"].to_numpy()
        self.difficulty = scorer.answers[self.voters].groupby("unit")["difficulty"].first()
        self.benchmarks: Ints = self.difficulty.index.to_numpy()
        self._questions = []
        for answers, gold, rows in material.questions:
            # Each judgment stands as a worker of its own, so that one vote can use other weights on every unit.
            own = replace(answers, worker=rows).take(self.voters[rows])
            self._questions.append((own, gold, Pieces(own)))

    def weights(self, training: Ints) -> dict[str, Floats]:
        """(judgments,) By method, the weight of each one's worker when only the training benchmarks are known."""
        among = self.voters & np.isin(self.unit, training)
        learnt = self.scorer.weights(among, self.scorer.wave(among).workers)
        return {PAPER: learnt["weight"][self.worker], CORRECTED: learnt["vote_weight"][self.worker]}

    def predict(self, weights: Floats | None, asked: Ints) -> pd.DataFrame:
        """The SCORES of the vote on each asked benchmark, averaged over the questions."""
        tables = []
        for answers, gold, pieces in self._questions:
            result = vote(answers, weights, pieces)
            unit = asked[result.answered[asked] > 0]
            combined = replace(answers, unit=unit, worker=np.full(len(unit), -1), marks=result.marks.take(unit))
            tables.append(compare(combined, gold)[SCORES].set_axis(unit))
        return pd.concat(tables).groupby(level=0).mean()

    def side_by_side(self, weights: dict[str, Floats], asked: Ints) -> pd.DataFrame:
        methods: dict[str, Floats | None] = {MAJORITY: None, **weights}
        tables = {name: self.predict(each, asked) for name, each in methods.items()}
        table = pd.concat(tables, names=["method", "unit"]).reset_index()
        table.insert(2, "difficulty", table["unit"].map(self.difficulty).map(LEVELS))
        return table


def leave_one_out(material: Material, seed: int, progress: Progress = quietly) -> Findings:
    """Predicts each benchmark with weights from all the others, WAVE included. Tables: `means` and `benchmarks`."""
    panels, tables = _panels(material, least=3), {}
    for done, (phase, panel) in enumerate(panels.items()):
        weights = {name: np.zeros(len(panel.unit)) for name in (PAPER, CORRECTED)}
        for place, unit in enumerate(panel.benchmarks):
            for name, weight in panel.weights(np.delete(panel.benchmarks, place)).items():
                weights[name][panel.unit == unit] = weight[panel.unit == unit]
            progress((done + (place + 1) / len(panel.benchmarks)) / len(panels))
        tables[phase] = panel.side_by_side(weights, panel.benchmarks)
    table = pd.concat(tables, names=["data"]).reset_index("data").reset_index(drop=True)
    means = _means(table, ["data"])
    sentences = [
        f"{_opening(phase)} mean F1 over {rows['n'].max()} benchmarks is {rows['f1'][PAPER]:.3f} with the paper's "
        f"weights, {rows['f1'][CORRECTED]:.3f} with the corrected ones and {rows['f1'][MAJORITY]:.3f} by majority."
        for phase, rows in means.set_index("method").groupby("data", sort=False)
    ]
    return Findings(" ".join(sentences), {"means": means, "benchmarks": table})


def across_difficulties(material: Material, seed: int, progress: Progress = quietly) -> Findings:
    """Predicts the benchmarks of one difficulty with weights from another. Tables: `means` and `benchmarks`."""
    panels, tables = _panels(material, least=2), []
    for done, (phase, panel) in enumerate(panels.items()):
        levels = {LEVELS[value]: units.index.to_numpy() for value, units in panel.difficulty.groupby(panel.difficulty)}
        weights = {level: panel.weights(units) for level, units in levels.items()}
        for known, asked in permutations(levels, 2):
            tables.append(panel.side_by_side(weights[known], levels[asked]).assign(data=phase, trained_on=known))
        progress((done + 1) / len(panels))
    if not tables:
        raise TooLittle("This needs answered benchmarks of at least two difficulties; all have the same.")
    table = pd.concat(tables).set_index(["data", "trained_on"]).reset_index()
    means = _means(table, ["data", "trained_on", "difficulty"])
    best = means[means["method"] == PAPER].nlargest(1, "gain").iloc[0]
    summary = (
        f"With the paper's weights, the best change in mean F1 against plain majority is {best['gain']:+.3f}, from "
        f"training on {best['trained_on']} benchmarks and predicting {best['difficulty']} ones"
        f"{'' if best['data'] == 'all' else ', ' + best['data']}."
    )
    return Findings(summary, {"means": means, "benchmarks": table})


def fewest_benchmarks(
    material: Material, seed: int, progress: Progress = quietly, repeats: int = 10, tolerance: float = 0.005
) -> Findings:
    """Holds out a third of the benchmarks, and predicts them with corrected weights from ever more of the rest.

    Table: `sizes`, with the mean F1 over the repeats. Size 0 is plain majority.
    """
    scorer, rng = material.scorer(), np.random.default_rng(seed)
    panel = Panel(material, scorer, np.any(list(phases(scorer.answers).values()), axis=0))
    _check(panel, least=6)
    held = len(panel.benchmarks) // 3
    most = len(panel.benchmarks) - held
    sizes = [size for size in (1, 2, 3, 5, 8, 12, 20, 35, 60, 100, 200, 500) if size < most]
    rows = []
    for repeat in range(repeats):
        asked, rest = np.split(rng.permutation(panel.benchmarks), [held])

        def f1(training: Ints, asked: Ints = asked) -> float:
            return panel.predict(panel.weights(training)[CORRECTED] if len(training) else None, asked)["f1"].mean()

        ends = {0: f1(rest[:0]), most: f1(rest)}
        for picked, order in {"at random": rest, "most telling first": _most_telling(panel, rest)}.items():
            found = ends | {size: f1(order[:size]) for size in sizes}
            rows += [{"picked": picked, "benchmarks": size, "f1": found[size]} for size in sorted(found)]
        progress((repeat + 1) / repeats)
    table = mean_interval(pd.DataFrame(rows), ["picked", "benchmarks"], "f1").rename(columns={"n": "repeats"})
    whole = table["f1"].iloc[-1]
    short = table["f1"] < whole - tolerance
    enough = table[~short[::-1].groupby(table["picked"]).cummax()[::-1]].groupby("picked")["benchmarks"].min()
    summary = (
        f"Weights from {most} benchmarks give a mean F1 of {whole:.3f} on {held} others, and plain majority gives "
        f"{table['f1'].iloc[0]:.3f}. Benchmarks needed to stay within {tolerance:g} of the first figure: "
        f"{enough['at random']} if picked at random, {enough['most telling first']} if the most telling come first."
    )
    return Findings(summary, {"sizes": table})


def _panels(material: Material, least: int) -> dict[str, Panel]:
    """The phases that have enough benchmarks."""
    scorer = material.scorer()
    panels = {name: Panel(material, scorer, mask) for name, mask in phases(scorer.answers).items()}
    _check(max(panels.values(), key=lambda panel: len(panel.benchmarks)), least)
    return {name: panel for name, panel in panels.items() if len(panel.benchmarks) >= least}


def _check(panel: Panel, least: int) -> None:
    need(len(panel.benchmarks), least, "benchmarks with gold that workers other than experts have answered")
    need(len(np.unique(panel.worker[panel.voters])), 2, "workers other than experts who have answered benchmarks")


def _most_telling(panel: Panel, units: Ints) -> Ints:
    """These benchmarks in order, judged by the answers on them alone."""
    known = panel.scorer.answers[panel.voters & np.isin(panel.unit, units)].assign(latest=True)
    per_unit = known.groupby("unit")[["difficulty", "idle"]].mean().reindex(range(units.max() + 1), fill_value=0)
    rank = telling_benchmarks(known, per_unit["difficulty"].to_numpy(float), per_unit["idle"].to_numpy(bool))
    return units[np.argsort(-rank[units], kind="stable")]


def _means(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Mean scores by method, and the paired `gain` in F1 over plain majority with its 95% margin."""
    majority = table["f1"].where(table["method"] == MAJORITY).groupby([table[key] for key in [*by, "unit"]])
    groups = table.assign(gain=table["f1"] - majority.transform("max")).groupby([*by, "method"], sort=False)
    means = mean_interval(table, [*by, "method"], "f1")
    more = groups[["activity", "hamming", "gain"]].mean().reset_index(drop=True)
    return pd.concat([means, more], axis="columns").assign(
        margin=groups["gain"].sem().to_numpy() * quantile(means["n"])
    )


def _opening(phase: str) -> str:
    return "The" if phase == "all" else f"{phase.capitalize()}, the"
