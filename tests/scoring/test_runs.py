import random

import orjson
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from annotations import benchmarks, standing
from annotations.models import Judgment, Role, Slot
from annotations.slots import recount
from scoring import results
from scoring.models import Run, Settlement
from scoring.runs.project import catch_up
from scoring.runs.publishing import Results, refresh


def labels(lab, job):
    lab.run_tasks()
    rows = lab.api().get(lab.api_url(f"jobs/{job.pk}/consensus/")).json()["results"]
    return {row["unit_id"]: row for row in rows}


def scores(lab):
    lab.run_tasks()
    return {row["name"]: row for row in lab.api().get(lab.api_url("scores/")).json()["results"]}


def gold(lab):
    lab.run_tasks()
    return lab.api().get(lab.api_url("gold/")).json()["results"][0]


def test_a_researcher_alone_gets_her_own_answers_and_idle_is_not_unanswered(lab):
    units = lab.days(3)
    job = lab.job(units)
    lab.work(job, lab.admin, [[5, 9]])
    lab.work(job, lab.admin, [])
    assert {unit: row["label"] for unit, row in labels(lab, job).items()} == {units[0].pk: [[5, 9]], units[1].pk: []}
    assert scores(lab)["lab-admin"]["f1"] is None


def test_gold_is_the_majority_of_experts_in_good_standing_unless_it_is_pinned(lab):
    units = lab.days(1)
    job, experts = lab.job(units), [lab.member(f"expert-{n}", Role.EXPERT) for n in range(3)]
    lab.benchmark(units)
    lab.answer(job, lab.admin, units[0], [[0, 1000]])
    assert gold(lab)["gold"] is None
    for expert, end in zip(experts, (20, 30, 40), strict=True):
        lab.answer(job, expert, units[0], [[10, end]])
    assert gold(lab)["gold"] == [[10, 30]]
    standing.decide([experts[1]], lab.admin, standing="paused")
    assert (gold(lab)["gold"], gold(lab)["ties"]) == ([[10, 20]], [[20, 40]])
    lab.benchmark(units, gold=[[1, 2]])
    assert (gold(lab)["gold"], gold(lab)["pinned"], gold(lab)["tied"]) == ([[1, 2]], True, False)


def test_minutes_without_a_reading_count_nowhere(lab):
    units = lab.days(1, watts=[5] * 100 + [None] * 1340)
    lab.benchmark(units, gold=[[0, 10]])
    lab.answer(lab.job(units), lab.admin, units[0], [[0, 5], [100, 1440]])
    own = scores(lab)["lab-admin"]
    assert (own["hamming"], own["precision"], own["recall"]) == pytest.approx((0.95, 1, 0.5))


def test_a_proven_worker_outweighs_two_who_failed_the_benchmarks(lab):
    units = lab.days(7)
    job = lab.job(units, judgments_per_unit=None)
    lab.benchmark(units[1:], gold=[[600, 660]])
    for name, ranges in {"good": [[600, 660]], "bad-1": [[0, 300]], "bad-2": [[0, 290]]}.items():
        worker = lab.member(name)
        for unit in units:
            lab.answer(job, worker, unit, ranges)
    result = labels(lab, job)[units[0].pk]
    assert (result["majority"], result["consensus"]) == ([[0, 290]], [[600, 660]])


def test_scores_follow_a_ban_a_reinstatement_and_a_promotion(lab):
    units = lab.days(3)
    job, one, two = lab.job(units, scoring={"method": "weighted"}), lab.member("one"), lab.member("two")
    lab.benchmark(units[:1], gold=[[0, 10]])
    for worker, ranges in ((one, [[0, 10]]), (two, [[5, 20]])):
        lab.answer(job, worker, units[0], ranges)
        lab.answer(job, worker, units[1], ranges)

    standing.decide([one], lab.admin, standing="banned")
    assert labels(lab, job)[units[1].pk]["label"] == [[5, 20]]
    assert (scores(lab)["one"]["f1"], scores(lab)["one"]["vote_weight"], scores(lab)["two"]["wave"]) == (1, None, 1)
    standing.decide([one], lab.admin, standing="active", role="expert")
    assert labels(lab, job)[units[1].pk]["label"] == [[0, 10]]

    lab.benchmark(units[2:])
    lab.answer(job, two, units[2], [[50, 60]])
    assert scores(lab)["two"]["benchmarks"] == 1
    lab.answer(job, one, units[2], [[50, 60]])
    assert scores(lab)["two"]["benchmarks"] == 2


def test_a_ruling_outranks_gold_and_closes_the_unit_until_it_is_withdrawn(lab):
    units = lab.days(1)
    job = lab.job(units)
    for answers, expected in (({"active": [[1, 2]]}, (0, "expert")), (None, (3, ""))):
        Settlement.objects.create(job=job, unit=units[0], answers=answers, activity=lab.activity)
        catch_up(lab.project)
        assert job.slots.values_list("wanted", "closure").get() == expected


def test_a_run_is_not_repeated_while_its_inputs_stand(lab):
    job = lab.job(lab.days(2))
    lab.work(job, lab.admin, [])
    catch_up(lab.project)
    before = list(Run.objects.all())
    catch_up(lab.project)
    assert list(Run.objects.all()) == before


def test_choices_and_tags_go_through_the_same_runs(lab):
    template = lab.ask(
        {"name": "mood", "kind": "choice", "prompt": "Mood?", "options": ["calm", "angry"]},
        {"name": "words", "kind": "tags", "prompt": "Words?", "optional": True},
    )
    units = lab.texts(2)
    job = lab.job(units, template)
    lab.benchmark(units[:1], gold={"mood": "calm"}, template=template)
    said = {
        "a": {"mood": "calm", "words": ["Sea "]},
        "b": {"mood": "calm", "words": ["sea", "sky"]},
        "c": {"mood": "angry"},
    }
    for name, answers in said.items():
        worker = lab.member(name)
        for unit in units:
            lab.answer(job, worker, unit, answers)
    assert [scores(lab)[name]["f1"] for name in "abc"] == [1, 1, 0]
    table = results.consensus_run(job).table("units").query(f"unit_id == {units[1].pk}")
    assert [orjson.loads(text) for text in table["majority"]] == [["calm"], ["sea", "sky"]]
    assert "calm" in lab.client().get(lab.url(f"units/{units[1].pk}/")).text


@pytest.mark.parametrize("seed", range(3))
def test_after_any_sequence_of_actions_the_published_scores_equal_fresh_ones(lab, seed):
    random.seed(seed)
    units = lab.days(8)
    jobs = [lab.job(units[:6], judgments_per_unit=2), lab.job(units[3:], judgments_per_unit=None)]
    workers = [lab.member(f"w{n}", Role.EXPERT if n < 2 else Role.ANNOTATOR) for n in range(5)]

    def ranges():
        return [[start := random.randrange(590, 620), start + random.randrange(1, 80)]] * random.choice([0, 1, 1, 1])

    def able():
        return lab.project.workers.exclude(standing__in=["paused", "banned"]).order_by("pk")

    def correct():
        for old in random.sample(
            rows := list(Judgment.objects.filter(worker__in=able()).order_by("pk")), min(1, len(rows))
        ):
            lab.answer(old.job, old.worker, old.unit, ranges())

    def withdraw():
        for benchmark in lab.project.benchmarks.filter(current=True).order_by("pk")[:1]:
            benchmarks.withdraw(lab.admin, benchmark)

    actions = {
        lambda: lab.work(random.choice(jobs), random.choice(able()), ranges()): 12,
        correct: 3,
        lambda: standing.decide(
            [random.choice(workers)], lab.admin, standing=random.choice(["banned", "paused", "active", "active"])
        ): 4,
        lambda: standing.decide([random.choice(workers)], lab.admin, role=random.choice(["expert", "annotator"])): 1,
        lambda: lab.benchmark(
            [random.choice(units)], random.choice([None, ranges()]), difficulty=random.choice(["easy", "difficult"])
        ): 3,
        withdraw: 0.5,
        lab.run_tasks: 2,
    }
    for action in random.choices(list(actions), list(actions.values()), k=70):
        action()
    lab.run_tasks()

    def published():
        runs = [results.scores_run(lab.project), *map(results.consensus_run, jobs)]
        tables = {(run.job_id, table.name): run.table(table.name) for run in runs for table in run.tables.all()}
        return tables, list(Slot.objects.order_by("pk").values_list("taken", "done", "wanted"))

    tables, slots = published()
    Run.objects.all().delete()
    recount(Slot.objects.all())
    catch_up(lab.project)
    fresh_tables, fresh_slots = published()
    assert tables[None, "workers"]["benchmarks"].sum() > 0
    assert slots == fresh_slots
    for name, table in tables.items():
        assert_frame_equal(table, fresh_tables[name], obj=str(name))


def test_a_table_in_several_parts_reads_whole_and_by_unit(lab, monkeypatch):
    monkeypatch.setattr("scoring.models.runs.PART_ROWS", 2)
    table = pd.DataFrame({"unit_id": [1, 1, 1, 5, 3], "kind": pd.Categorical(list("abbca")), "text": list("vwxyz")})
    run = refresh("test", lab.project, None, {}, lambda: Results({"rows": table}))
    assert run.tables.count() == 3
    assert_frame_equal(run.table("rows"), table)
    assert ["".join(run.rows_of("rows", unit)["text"]) for unit in (1, 3, 4, 9)] == ["vwx", "z", "", ""]
