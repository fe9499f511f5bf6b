import io

import pandas as pd
import pytest

from scoring.methods.consensus import METHODS
from scoring.methods.consensus.frames import consensus

PETS = "unit,worker,answer\n007,a,cat\n007,b,cat\n007,c,dog\nx,a,=dog\nx,b,=dog\n"


def run(cafed, tmp_path, text, *options):
    (tmp_path / "answers.csv").write_text(text)
    return cafed("consensus", tmp_path / "answers.csv", *options)


def table(done):
    assert done.exit_code == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout), dtype={"unit": str, "answer": str}, keep_default_na=False)


@pytest.mark.parametrize("method", METHODS)
def test_each_unit_gets_an_answer_and_a_confidence(cafed, tmp_path, method):
    found = table(run(cafed, tmp_path, PETS, "--method", method))
    assert list(found) == ["unit", "answer", "confidence"]
    assert found[["unit", "answer"]].to_numpy().tolist() == [["007", "cat"], ["x", "'=dog"]]
    assert found["confidence"].between(0.4, 1).all()


def test_intervals_come_back_as_intervals(cafed, tmp_path):
    text = "unit,worker,length,answer\nd,a,60,10-20 40-45\nd,b,60,12-22\nd,c,60,11-21\ne,a,60,\ne,b,60,\n"
    assert table(run(cafed, tmp_path, text))["answer"].tolist() == ["11-21", ""]


def test_several_labels_keep_their_separator(cafed, tmp_path):
    text = "unit,worker,answer\n1,a,red|blue\n1,b,red|blue|green\n1,c,red\n2,a,green\n2,b,green|red\n2,c,green\n"
    assert table(run(cafed, tmp_path, text))["answer"].tolist() == ["blue|red", "green"]


def test_the_weighted_vote_follows_the_gold_and_says_when_there_is_none(cafed, tmp_path):
    rows = [f"{unit},{worker},{'yes' if worker == 'a' else 'no'}\n" for unit in range(9) for worker in "abc"]
    (tmp_path / "gold.csv").write_text("unit,answer\n" + "".join(f"{unit},yes\n" for unit in range(8)))
    text = "unit,worker,answer\n" + "".join(rows)
    assert (
        table(run(cafed, tmp_path, text, "--method", "weighted", "--gold", tmp_path / "gold.csv"))["answer"][8] == "yes"
    )
    assert "Without gold" in run(cafed, tmp_path, text, "--method", "weighted").stderr


def test_an_unknown_method_is_refused_with_the_choices(cafed, tmp_path):
    done = run(cafed, tmp_path, PETS, "--method", "glad")
    assert done.exit_code
    assert "auto, majority, weighted, dawid-skene" in done.stderr


def test_the_function_takes_a_data_frame():
    answers = pd.DataFrame({"task": [1, 1, 1, 2], "worker": list("abca"), "label": [3, 3, 4, 4]})
    assert consensus(answers)[["unit", "answer"]].to_numpy().tolist() == [["1", "3"], ["2", "4"]]


def test_auto_reaches_its_target_on_the_real_choices(real_data):
    folder, accuracies = real_data / "crowd/choices", []
    for peer in pd.read_csv(folder / "baselines.csv").itertuples():
        truth = pd.read_csv(folder / peer.set / "truth.csv", dtype=str).set_index("unit")["answer"]
        found = consensus(folder / peer.set / "answers.csv").set_index("unit")["answer"]
        accuracies.append((found[truth.index] == truth).mean())
        assert accuracies[-1] >= peer.majority - 0.01
    assert sum(accuracies) / len(accuracies) >= 0.848
