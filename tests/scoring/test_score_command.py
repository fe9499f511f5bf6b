import io

import pandas as pd
import pytest


@pytest.fixture
def score(cafed, tmp_path):
    def run(answers, gold, *options):
        (tmp_path / "answers.csv").write_text(answers)
        (tmp_path / "gold.csv").write_text(gold)
        return cafed("score", tmp_path / "answers.csv", "--gold", tmp_path / "gold.csv", *options)

    return run


def table(result):
    return pd.read_csv(io.StringIO(result.stdout), index_col="worker")


CURVES = "unit,worker,length,answer\nmon,ann,10,0-4\ntue,ann,10,0-2\nwed,=bob,10,1-2\n"
GOLD = "unit,length,answer,difficulty\nmon,10,0-4,easy\ntue,10,0-4,difficult\n"


def test_intervals_are_scored_and_an_untested_worker_has_no_scores(score):
    result = score(CURVES, GOLD)
    combined = 2 / 3 * 0.8 * 0.5
    expected = {"hamming": 0.9, "activity": 0.75, "f1": 5 / 6, "online": (0.5 * combined + 1) / 1.5, "wave": 1}
    assert table(result).loc["ann"].to_dict() == pytest.approx(expected | {"weight": 0.5})
    assert result.stdout.endswith("\n'=bob,,,,,,0.5\n")
    assert "answered no unit with gold" in result.stderr


def test_the_constants_can_be_set_and_the_corrected_scores_shown(score):
    ann = table(score(CURVES, GOLD, "--remember", 0, "--alpha", 0, "--all-columns")).loc["ann"]
    assert ann[["online", "trust", "benchmarks"]].tolist() == pytest.approx([0.4, 0.4, 2])


def test_a_single_choice_is_right_or_wrong(score):
    result = score("unit,worker,answer\n1,ann,cat\n2,ann,dog\n1,bob,cat\n2,bob,fox\n", "unit,answer\n1,cat\n2,dog\n")
    assert table(result)["hamming"].to_dict() == {"ann": 1, "bob": 0.5}


@pytest.mark.parametrize("value", ["-1", "nan", "1e9"])
def test_a_senseless_constant_is_refused(score, value):
    result = score(CURVES, GOLD, "--gamma", value)
    assert (result.exit_code, result.stderr) == (1, "Error: “gamma” must lie between 0 and 20.\n")


def test_the_worked_example(cafed, real_data):
    folder = real_data / "crowd/worked-example"
    found = table(cafed("score", folder / "answers.csv", "--gold", folder / "gold.csv"))
    pd.testing.assert_frame_equal(found, pd.read_csv(folder / "expected.csv", index_col="worker"), atol=1e-6)
