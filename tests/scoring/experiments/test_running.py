import io

import pandas as pd
import pytest

from annotations import standing
from annotations.models import Job, Role, Standing, Task
from scoring.experiments import running
from scoring.experiments.catalogue import KINDS
from scoring.models import Block, Experiment
from tests.lab import Lab

CHOICE = {"name": "pick", "kind": "choice", "prompt": "Are you an engineer?", "options": ["yes", "no"]}


def page(lab, experiment):
    response = lab.client().get(lab.url(f"experiments/{experiment['id']}/"))
    assert response.status_code == 200
    return response.context


def test_each_experiment_gives_a_sentence_charts_and_tables_whose_columns_all_show(lab, crowd, run):
    for kind in KINDS.keys() - {"badges", "survey"}:
        found = run(kind, folds=2, rounds=1, repeats=2)
        assert (found["state"], found["judgments"], found["progress"]) == ("done", 72, 1), found["summary"]
        shown = page(lab, found)
        assert {chart.has_data for chart in shown["charts"]} == {True}
        assert {each["name"] for each in shown["tables"]} == found["tables"].keys()
        for each in shown["tables"]:
            hidden = found["tables"][each["name"]][0].keys() - set(each["table"].columns.names())
            assert hidden <= {"link", "worker_id", "unit_id"}
    assert len(lab.client().get(lab.url("experiments/?sort=kind")).context["table"].rows) == 6


def test_an_experiment_keeps_its_parameters_and_its_seed_repeats_it(lab, crowd, run):
    lab.project.policy = {"delta": 2}
    lab.project.save()
    first, again, other = (run("fewest-benchmarks", seed=seed, repeats=2, folds=3) for seed in (5, 5, 6))
    constants = {"alpha": 1, "beta": 1, "gamma": 1, "delta": 2, "remember": 1}
    assert first["parameters"] == {"repeats": 2, "tolerance": 0.005} | constants
    assert first["tables"] == again["tables"] != other["tables"]


def test_likeness_names_workers_leaves_out_the_banned_and_downloads_with_pseudonyms(lab, crowd, run):
    standing.decide([crowd["random-6"]], lab.admin, standing=Standing.BANNED, reason="")
    found = run("classifier", folds=2, rounds=1)
    assert {row["worker"] for row in found["tables"]["likeness"]} == crowd.keys() - {"random-6"}
    response = lab.api().get(lab.api_url(f"experiments/{found['id']}/tables/likeness/"))
    table = pd.read_csv(io.BytesIO(response.content), index_col="worker")
    assert set(table.index) == {worker.pseudonym for name, worker in crowd.items() if name != "random-6"}
    assert table["likeness"][crowd["expert-0"].pseudonym] > table["likeness"][crowd["all-idle-7"].pseudonym]
    assert lab.api().get(lab.api_url(f"experiments/{found['id']}/tables/other/")).status_code == 404


def test_answers_after_practice_are_shown_apart(lab, crowd, run):
    units = list(lab.project.units.order_by("pk")[:3])
    (exercise,) = lab.days(1, "Oven")
    lab.benchmark([exercise], [[1, 2]], practice=True)
    practice = lab.job([exercise], purpose=Job.Purpose.PRACTICE, judgments_per_unit=None)
    second_round = lab.job(units, judgments_per_unit=None)
    for worker in (crowd["weak-5"], crowd["random-6"]):
        lab.answer(practice, worker, exercise, [])
        for unit in units:
            lab.answer(second_round, worker, unit, unit.benchmarks.get().pinned)
    means = pd.DataFrame(run("leave-one-out")["tables"]["means"]).groupby("data")[["n", "f1"]].min()
    assert means["n"].to_dict() == {"after coaching": 3, "before coaching": 9}
    assert means["f1"]["after coaching"] == 1 > means["f1"]["before coaching"]


def test_survey_answers_are_set_against_quality(lab, crowd, run):
    (form,) = lab.texts(1)
    survey = lab.job([form], lab.ask(CHOICE), purpose=Job.Purpose.SURVEY, judgments_per_unit=None)
    for name, worker in reversed(crowd.items()):
        lab.answer(survey, worker, form, {"pick": "yes" if name.startswith("strong") else "no"})
    found = run("survey")
    yes, no = found["tables"]["answers"]
    assert (yes["answer"], yes["workers"], no["workers"]) == ("yes", 2, 4)
    assert yes["quality"] > no["quality"] + 0.2
    assert [chart.title for chart in page(lab, found)["charts"]] == ["Are you an engineer?"]


def test_answers_around_a_badge_are_compared(lab, crowd, run):
    for worker in crowd.values():
        fifth = worker.judgments.order_by("pk")[4].created
        Block.objects.create(worker=worker, number=1, verdict=Block.Verdict.CAREFUL, judged=fifth)
    found = run("badges", window=2)
    assert [point["units"] for point in found["tables"]["trend"]] == [-1.5, -0.5, 0.5, 1.5]
    assert page(lab, found)["charts"][0].has_data


def test_choices_under_a_second_template_are_an_experiment_of_their_own(lab, crowd, run):
    template, units = lab.ask(CHOICE), lab.texts(3)
    job = lab.job(units, template, judgments_per_unit=None)
    lab.benchmark(units, {"pick": "yes"}, template)
    for unit in units:
        for name, pick in {"strong-2": "yes", "random-6": "no", "all-idle-7": "no"}.items():
            lab.answer(job, crowd[name], unit, {"pick": pick})
    found = run("leave-one-out", template=template.pk)
    assert [row["f1"] for row in found["tables"]["means"]] == [0, 1, 1]
    assert {row["unit"] for row in found["tables"]["benchmarks"]} == {"text 0", "text 1", "text 2"}
    assert run("leave-one-out")["judgments"] == 72


@pytest.mark.parametrize("kind", KINDS)
def test_too_little_data_gives_a_sentence(lab, run, kind):
    units = lab.days(1)
    lab.benchmark(units)
    lab.answer(lab.job(units), lab.member("only"), units[0], [])
    found = run(kind)
    assert (found["state"], found["tables"]) == ("too little data", {})
    assert found["summary"].startswith("This needs at least")
    assert page(lab, found)["charts"] == []


def test_bad_requests_are_refused(lab, monkeypatch):
    def post(**body):
        return lab.api().post(lab.api_url("experiments/"), {"kind": "classifier"} | body)

    assert "Mark some" in post().data["detail"]
    lab.benchmark(lab.days(1))
    other = Lab("Other")
    other.benchmark(other.days(1))
    for wrong in [{"kind": "x"}, {"folds": 1}, {"seed": -1}, {"tolerance": "nan"}, {"template": other.template.pk}]:
        assert post(**wrong).data["fields"].keys() == wrong.keys()
    monkeypatch.setattr(running, "MOST_WAITING", 1)
    assert [post().status_code, post().status_code] == [201, 409]


def test_only_the_projects_researchers_see_experiments(lab, run):
    lab.benchmark(lab.days(1))
    path, other = f"experiments/{run('order')['id']}/", Lab("Other")
    for who, status in [
        (lab.member("r", Role.RESEARCHER), 200),
        (lab.member("e", Role.EXPERT), 403),
        (other.admin, 404),
    ]:
        assert lab.api(who).get(lab.api_url(path)).status_code == status
        assert lab.client(who).get(lab.url(path)).status_code == status
    assert other.api().get(other.api_url(path)).status_code == 404


def test_deleting_a_running_experiment_stops_it(lab, crowd, monkeypatch):
    started, reports = lab.api().post(lab.api_url("experiments/"), {"kind": "leave-one-out"}).data, []
    address = lab.api_url(f"experiments/{started['id']}/")
    monkeypatch.setattr(Task, "report", lambda task, share: reports.append((share, lab.api().delete(address))))
    lab.run_tasks()
    assert [share for share, _ in reports] == [1 / 9]
    assert not Experiment.objects.exists()
