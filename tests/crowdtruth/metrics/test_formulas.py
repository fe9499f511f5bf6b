from math import isnan, nan
from unittest.mock import patch

import pytest
from hypothesis import given, settings

from crowdtruth.metrics import label_quality, labels, measure
from scoring.methods import agreement
from tests.crowdtruth.metrics import literal
from tests.generated import crowds

LABELLED = ("single", "multiple", "open")


def measured(crowd):
    """In tiny blocks, so that the joins between blocks are tested too."""
    with (
        patch.object(agreement, "BLOCK", 7),
        patch.object(label_quality, "BLOCK", 20),
        patch.object(labels, "BLOCK", 9),
    ):
        return measure(crowd.vectors(), range(len(crowd.length)), range(10))


def column(label):
    return literal.NOTHING if label == "(nothing)" else int(label.split()[1])


def close(value):
    return pytest.approx(value, abs=1e-6, nan_ok=True)


@settings(max_examples=60)
@given(crowds())
def test_the_2_0_scores_follow_their_formulas(crowd):
    report, w = measured(crowd), literal.vectors(crowd)
    expected = literal.quality(w, range(-1, max(crowd.length)), closed=crowd.shape in ("single", "multiple"))
    for row in report.units.itertuples():
        assert row.uqs == close(expected["uqs"].get(row.unit, nan))
    for row in report.workers.itertuples():
        assert [row.wqs, row.wwa, row.wua] == close(
            [expected[name].get(row.worker, nan) for name in ("wqs", "wwa", "wua")]
        )
    for row in report.labels.itertuples():
        used = any(a == column(row.label) for _, a in expected["uas"])
        assert row.aqs == close(expected["aqs"][column(row.label)] if used else nan)
    for row in report.soft_labels.itertuples():
        for a in range(row.start, row.end) if crowd.shape == "sequence" else [column(row.label)]:
            assert row.uas == close(expected["uas"].get((row.unit, a), 0 if len(w[row.unit]) > 1 else nan))
            assert row.unit_annotation_score == close(literal.unit_annotation_score(w[row.unit], a))


@given(crowds())
def test_the_worker_metrics_follow_their_formulas(crowd):
    w = literal.vectors(crowd)
    for row in measured(crowd).workers.itertuples():
        assert row.worker_unit_disagreement == close(literal.worker_unit_disagreement(w, row.worker))
        assert row.worker_worker_disagreement == close(literal.worker_worker_disagreement(crowd, w, row.worker))
        picks = [len(each[row.worker] - {literal.NOTHING}) for each in w.values() if row.worker in each]
        assert row.annotations_per_unit == close(literal.mean(picks))


@given(crowds(LABELLED))
def test_the_unit_and_label_metrics_follow_their_formulas(crowd):
    report, w = measured(crowd), literal.vectors(crowd)
    for row in report.units.itertuples():
        assert row.clarity == close(max(literal.unit_annotation_score(w[row.unit], a) for a in range(-1, 6)))
    for row in report.labels.itertuples():
        a = column(row.label)
        similar = {b: literal.similarity(w, a, column(b)) for b in report.labels["label"] if b != row.label}
        assert report.similarity.loc[row.label, list(similar)].tolist() == close(list(similar.values()))
        assert row.ambiguity == close(max((value for value in similar.values() if not isnan(value)), default=nan))
        assert row.ambiguity == close(similar.get(row.most_similar, nan))
        assert row.clarity == close(max(literal.unit_annotation_score(each, a) for each in w.values()))
        assert row.frequency == sum(any(a in picked for picked in each.values()) for each in w.values())
