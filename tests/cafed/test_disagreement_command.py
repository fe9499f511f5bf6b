import numpy as np
import pandas as pd


def test_the_tables_are_written_with_undefined_values_empty_and_formulas_inert(cafed, tmp_path):
    (tmp_path / "answers.csv").write_text("unit,worker,answer\n007,=cmd(),=x\n007,b,=x\n007,b,y\n2,c,y\n")
    done = cafed("disagreement", tmp_path / "answers.csv", "--out", tmp_path / "new/out")
    assert done.exit_code == 0
    assert "Repeats of a worker on a unit" in done.stderr
    assert (tmp_path / "new/out/units.csv").read_text() == "unit,uqs,clarity,judgments\n007,1,1,2\n2,,1,1\n"
    assert pd.read_csv(tmp_path / "new/out/workers.csv")["worker"].tolist() == ["'=cmd()", "b", "c"]
    assert (tmp_path / "new/out/similarity.csv").read_text().startswith("label,'=x,y\n")


def test_workers_are_left_out_and_labels_merged(cafed, tmp_path):
    (tmp_path / "answers.csv").write_text("unit,worker,answer\n1,a,x\n1,b,y\n1,c,z\n")
    cafed("disagreement", tmp_path / "answers.csv", "--without-worker", "c", "--merge", "x", "y", "--out", tmp_path)
    assert pd.read_csv(tmp_path / "summary.csv")[["workers", "mean_uqs"]].values.tolist() == [[2, 1]]


def test_the_answers_are_never_overwritten(cafed, tmp_path):
    (tmp_path / "labels.csv").write_text("unit,worker,answer\n1,a,x\n")
    done = cafed("disagreement", tmp_path / "labels.csv", "--out", tmp_path)
    assert (done.exit_code, (tmp_path / "labels.csv").read_text()) == (1, "unit,worker,answer\n1,a,x\n")
    assert "would overwrite" in done.stderr


def test_a_real_batch_gives_the_scores_of_the_authors_package(cafed, real_data, tmp_path):
    cafed("disagreement", real_data / "crowd/relex/RelEx_batch_01.csv", "--answer", "relations", "--out", tmp_path)
    for name in ("units.csv", "workers.csv", "labels.csv"):
        expected = pd.read_csv(real_data / "crowd/relex-expected/batch_01" / name, index_col=0)
        found = pd.read_csv(tmp_path / name, index_col=0)
        np.testing.assert_allclose(found.loc[expected.index, expected.columns], expected, atol=1e-8)
