from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from annotations.errors import BadInput
from crowdtruth.metrics import disagreement, report


def table(**answers):
    """Each worker's answers, one for each unit."""
    rows = [(unit, worker, answer) for worker, said in answers.items() for unit, answer in enumerate(said)]
    return pd.DataFrame(rows, columns=["unit", "worker", "answer"])


def noisy(truth, random, right=0.85):
    return np.where(random.random(len(truth)) < right, truth, random.choice(list("abcde"), len(truth)))


def simulated(seed=0, units=40, **others):
    """Twelve careful workers, and any others as functions of the truth and the generator."""
    random = np.random.default_rng(seed)
    truth = random.choice(list("abcde"), units)
    careful = {f"careful {n}": noisy(truth, random) for n in range(12)}
    return table(**careful, **{name: answer(truth, random) for name, answer in others.items()})


@pytest.mark.parametrize("open_ended", [False, True])
def test_when_all_agree_every_score_is_perfect(open_ended):
    found = disagreement(table(a="xyz", b="xyz", c="xyz"), open_ended=open_ended)
    np.testing.assert_allclose(found.units[["uqs", "clarity"]], 1)
    np.testing.assert_allclose(found.workers[["wqs", "wwa", "wua", "annotations_per_unit"]], 1)
    np.testing.assert_allclose(found.workers[["worker_unit_disagreement", "worker_worker_disagreement"]], 0, atol=1e-12)
    np.testing.assert_allclose(found.labels[["aqs", "clarity", "frequency"]], 1)
    assert found.alpha == 1


def test_when_none_agree_the_scores_are_at_their_lowest():
    found = disagreement(table(a="xyz", b="yzx", c="zxy"))
    assert found.units["uqs"].tolist() == found.workers["wqs"].tolist() == [0, 0, 0]
    assert found.workers["worker_unit_disagreement"].tolist() == [1, 1, 1]
    np.testing.assert_allclose(found.units["clarity"], 3**-0.5)
    assert found.alpha < 0


def test_one_outlier_scores_zero_and_stops_counting():
    found = disagreement(table(a="xyxyxy", b="xyxyxy", c="xyxyxy", odd="zzzzzz"))
    np.testing.assert_allclose(found.workers["wqs"], [1, 1, 1, 0], atol=1e-3)
    np.testing.assert_allclose(found.units["uqs"], 1)
    assert found.workers["likely_spam"].tolist() == [False, False, False, True]
    assert found.soft_labels.query("unit == 0")[["label", "share", "uas"]].values.tolist() == [
        ["x", 0.75, 1],
        ["z", 0.25, 0],
    ]


def test_order_and_renaming_change_nothing():
    answers = simulated(many=lambda truth, random: [f"{label}|a" for label in truth]).sample(frac=0.8, random_state=1)
    other = answers.sample(frac=1, random_state=2)
    other = other.assign(
        unit=100 - other["unit"], worker=other["worker"].str[::-1], answer=other["answer"].str.replace("a", "z")
    )
    first, second = disagreement(answers), disagreement(other)
    back = {
        "units": second.units.assign(unit=100 - second.units["unit"]),
        "workers": second.workers.assign(worker=second.workers["worker"].str[::-1]),
        "labels": second.labels.replace("z", "a"),
    }
    for name, renamed in back.items():
        tables = (
            each.set_index(name[:-1]).sort_index().select_dtypes("number") for each in (getattr(first, name), renamed)
        )
        assert_frame_equal(*tables)
    assert first.alpha == pytest.approx(second.alpha)


def test_a_unit_with_one_judgment_has_no_quality_and_changes_no_other():
    answers = simulated()
    found = disagreement(pd.concat([answers, pd.DataFrame({"unit": [99], "worker": "alone", "answer": "a"})]))
    assert found.units["uqs"].isna().tolist() == [False] * 40 + [True]
    assert found.workers.iloc[-1][["wqs", "worker_unit_disagreement", "worker_worker_disagreement"]].isna().all()
    np.testing.assert_allclose(found.units["uqs"][:40], disagreement(answers).units["uqs"])


def test_nothing_is_a_label_only_if_somebody_picked_nothing():
    assert disagreement(table(a=["x", ""], b=["y", ""])).labels["label"].tolist() == ["x", "y", "(nothing)"]
    assert disagreement(table(a="x", b="y")).labels["label"].tolist() == ["x", "y"]


def test_on_a_curve_clarity_is_overlap_however_long_the_stretch():
    found = disagreement(table(a=["0-900", "0-10", ""], b=["0-900", "5-15", ""]).assign(length=1380))
    np.testing.assert_allclose(found.units[["clarity", "uqs"]], [[1, 1], [1 / 3, 0.5], [1, 1]])
    assert found.labels.empty
    stretches = found.soft_labels.query("unit > 0")[["start", "end", "share"]]
    assert stretches.values.tolist() == [[0, 5, 0.5], [5, 10, 1], [10, 15, 0.5], [15, 1380, 0], [0, 1380, 0]]


def test_a_selection_gives_what_edited_answers_would():
    answers = simulated()
    chosen = disagreement(answers, without_workers=["careful 0"], merge={"A": "b", "b": "ab"}, drop=["e"])
    edited = answers[answers["worker"] != "careful 0"].replace({"answer": {"a": "ab", "b": "ab", "e": ""}})
    for name in ("units", "workers", "labels"):
        assert_frame_equal(getattr(chosen, name), getattr(disagreement(edited), name))


@pytest.mark.parametrize(
    ("selection", "cause"),
    [
        ({"without_workers": ["c"]}, "no worker 'c'"),
        ({"without_workers": ["a", "b"]}, "No judgments are left"),
        ({"drop": ["q"]}, "no label 'q'"),
        ({"merge": {"x": "y", "y": "x"}}, "back to itself"),
    ],
)
def test_a_selection_that_cannot_be_made_is_refused(selection, cause):
    with pytest.raises(BadInput, match=cause):
        disagreement(table(a="xy", b="xy"), **selection)


def test_too_many_comparisons_are_refused(monkeypatch):
    monkeypatch.setattr(report, "MOST_COMPARISONS", 8)
    with pytest.raises(BadInput, match="takes 9 comparisons"):
        disagreement(table(a="x", b="x", c="y"))


@pytest.mark.parametrize("seed", range(3))
def test_a_group_that_reads_a_label_differently_is_told_from_spam(seed):
    def school(truth, random):
        return noisy(np.select([truth == "a", truth == "b", truth == "c"], ["b", "c", "a"], truth), random, 0.95)

    others = {
        **{f"school {n}": school for n in range(3)},
        **{f"same {n}": lambda truth, random: ["a"] * len(truth) for n in range(2)},
        "random": lambda truth, random: noisy(truth, random, 0),
        "everything": lambda truth, random: ["a|b|c|d|e"] * len(truth),
    }
    workers = disagreement(simulated(seed, **others)).workers.set_index("worker")
    assert workers["group"].dropna().to_dict() == {"school 0": 1, "school 1": 1, "school 2": 1}
    assert workers.index[workers["likely_spam"]].tolist() == ["same 0", "same 1", "random", "everything"]
    assert "the same answer" in workers.loc["same 0", "reasons"]
    assert "marks far more" in workers.loc["everything", "reasons"]


def test_a_careful_crowd_has_no_spam_and_no_groups():
    workers = disagreement(simulated()).workers
    assert not workers["likely_spam"].any()
    assert workers["group"].isna().all()


def test_the_example_in_the_docs_runs():
    page = (Path(__file__).parents[3] / "docs/disagreement.md").read_text(encoding="utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert names["report"].units.sort_values("uqs")["unit"].tolist() == [2, 1]
