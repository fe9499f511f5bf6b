"""Can an expert's answer be told from anyone else's? AdaBoost over four base learners, as in Table I."""

import warnings
from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.base import BaseEstimator
from sklearn.ensemble import AdaBoostClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from annotations.kinds.vectors import Bools, Floats, Ints
from scoring.methods.experiments.material import Findings, Material, Progress, need, phases, quietly

SCORES = ["precision", "recall", "hamming", "activity", "difficulty"]
COUNTS = ["tp", "tn", "fp", "fn", "seconds"]
COUNTS += [f"{area}_{measure}" for area in ("toolbox", "panel", "week") for measure in ("moves", "ms")]
MOST_PER_CLASS = 600
"""A model is trained on a sample of at most this many answers of each class, and tested on all."""

LEARNERS: dict[str, Callable[[int], BaseEstimator]] = {
    # Boosting's sample weights sum to 1, so C is scaled back up by the number of rows.
    "Linear SVM": lambda rows: LinearSVC(C=rows),
    "Naive Bayes": lambda rows: GaussianNB(),
    "Random tree": lambda rows: DecisionTreeClassifier(max_features="log2"),
    "Multi-layer perceptron": lambda rows: MLPClassifier((9,), solver="lbfgs", max_iter=25),
}


def expert_classifier(
    material: Material, seed: int, progress: Progress = quietly, folds: int = 10, rounds: int = 10
) -> Findings:
    """Tables: `classification`, by learner, data and way of folding; and `likeness`, by worker."""
    answers = material.scorer().answers
    experts = (answers["f1"].notna() & answers["expert"]).to_numpy()
    parts = phases(answers)
    parts["all"] = np.any(list(parts.values()), axis=0)
    for mask, who in [(experts, "experts"), (parts["all"], "other workers")]:
        need(answers["worker"][mask].nunique(), 2, f"{who} who have answered benchmarks")
        need(int(mask.sum()), folds, f"benchmark answers by {who}")

    features = np.column_stack([answers[SCORES].to_numpy(float), np.log1p(answers[COUNTS].to_numpy(float))])
    worker, rng = answers["worker"].to_numpy(), np.random.default_rng(seed)
    trials = list(product([name for name in parts if parts[name].sum() >= folds], ["answer", "worker"], LEARNERS))
    scores, votes, fold_of = [], [], {}
    for done, (data, by, learner) in enumerate(trials):
        rows = np.flatnonzero(parts[data] | experts)
        if (data, by) not in fold_of:
            fold_of[data, by] = _deal(rows if by == "answer" else worker[rows], experts[rows], folds, rng)
        guess = _cross_validate(features[rows], experts[rows], fold_of[data, by], learner, rounds, rng)
        scores.append({"data": data, "folds_by": by, "learner": learner} | _per_class(experts[rows], guess))
        if (data, by) == ("all", "worker"):
            votes.append(guess)
        progress((done + 1) / len(trials))

    table = pd.DataFrame(scores)
    taken = answers.loc[parts["all"] | experts, ["worker", "expert"]].assign(likeness=np.mean(votes, axis=0))
    likeness = _with_interval(taken.groupby(["worker", "expert"])["likeness"].agg(answers="size", likeness="mean"))
    best = table[table["data"] == "all"].groupby("folds_by")["expert_f1"].max()
    summary = (
        f"The best F1 for recognising experts is {best['answer']:.2f} with the paper's folds, which let one person "
        f"stand on both sides, and {best['worker']:.2f} with folds grouped by worker. Experts are scored against gold "
        "that they helped to make, which flatters both figures."
    )
    if parts["all"].sum() > MOST_PER_CLASS:
        summary += (
            f" Training used at most {MOST_PER_CLASS} answers of each class. Where experts are rare, that keeps them "
            "from being overlooked, at the cost of precision."
        )
    return Findings(summary, {"classification": table, "likeness": likeness.sort_values("likeness", ascending=False)})


def _with_interval(workers: pd.DataFrame) -> pd.DataFrame:
    """Wilson's 95% interval, which stays wide for a worker whose few answers all went the same way."""
    share, pull = workers["likeness"], 1.96**2 / workers["answers"]
    middle, reach = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return workers.assign(low=(middle - reach) / (1 + pull), high=(middle + reach) / (1 + pull)).reset_index()


def _deal(group: Ints, expert: Bools, folds: int, rng: Generator) -> Ints:
    """Each row's fold. Groups are shuffled and dealt out in turn, the experts first, so that both classes spread."""
    group = np.unique(group, return_inverse=True)[1]
    order = np.lexsort([rng.random(group.max() + 1), np.bincount(group, expert) == 0])
    return np.argsort(order)[group] % folds


def _cross_validate(features: Floats, expert: Bools, fold: Ints, learner: str, rounds: int, rng: Generator) -> Bools:
    guess = np.zeros(len(expert), np.bool_)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), threadpool_limits(1):
        for held_out in np.unique(fold):
            classes = [np.flatnonzero((fold != held_out) & (expert == side)) for side in (False, True)]
            if all(map(len, classes)):
                train = np.concatenate([rng.permutation(rows)[:MOST_PER_CLASS] for rows in classes])
                boosted = AdaBoostClassifier(LEARNERS[learner](len(train)), n_estimators=rounds)
                boosted.set_params(random_state=int(rng.integers(2**31)))
                guess[fold == held_out] = _predict(boosted, features[train], expert[train], features[fold == held_out])
    return guess


def _predict(boosted: AdaBoostClassifier, known: Floats, expert: Bools, asked: Floats) -> Bools | bool:
    model = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler(), boosted)
    try:
        with np.errstate(divide="ignore", invalid="ignore"):
            return model.fit(known, expert).predict(asked)
    except ValueError as error:
        if "worse than random" not in str(error):
            raise
        # The features say nothing, so nobody is taken for an expert.
        return False


def _per_class(expert: Bools, guess: Bools) -> dict[str, float]:
    scores = precision_recall_fscore_support(expert, guess, labels=[True, False], average=None, zero_division=np.nan)
    return {
        f"{who}_{name}": float(score[side])
        for side, who in enumerate(["expert", "user"])
        for name, score in zip(["precision", "recall", "f1"], scores[:3], strict=True)
    }
