import re
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from annotations import standing
from annotations.dispatch import next_turn
from annotations.models import Role
from scoring.badges import judging, rules
from scoring.badges.rules import BLOCK
from scoring.methods.accuracy import compare
from scoring.methods.simulation import PROFILES, everyone_answers, mixed_curves, paint
from scoring.models import Block
from scoring.studies.facts import earned_badges

RIGHT, NEAR, WRONG = [[600, 660]], [[615, 675]], [[0, 60]]


def earned(lab, worker):
    lab.run_tasks()
    return [
        each["name"] for each in lab.api(worker).get(lab.api_url("badges/mine/")).json()["badges"] if each["earned"]
    ]


def board(lab, worker):
    rows = lab.api(worker).get(lab.api_url("leaderboard/")).json()["results"]
    return [(row["rank"], row["name"], row["points"]) for row in rows]


def join(lab, worker, listed=True):
    return lab.api(worker).post(lab.api_url("leaderboard/"), {"listed": listed})


@pytest.fixture
def job(lab):
    """Three blocks of units that go out in order. The first ten are benchmarks."""
    units = lab.days(3 * BLOCK)
    lab.benchmark(units[:10], RIGHT)
    return lab.job(units, judgments_per_unit=None, mix_benchmarks=False)


def work(lab, job, worker, answer, count=BLOCK):
    return [lab.work(job, worker, answer) for _ in range(count)]


def verdicts(profile, workers=100, benchmarks=40):
    """Every verdict that these simulated workers could get, whenever their blocks end."""
    curves = mixed_curves(benchmarks, seed=3)
    unit, worker = everyone_answers(benchmarks, workers)
    scores = compare(paint(curves, [PROFILES[profile]] * workers, unit, worker, seed=4), curves.truth)
    f1 = scores.loc[~scores["idle"], "f1"].to_numpy().reshape(-1, workers).T
    orders = np.random.default_rng(5).permuted(f1, axis=1)
    return np.array([rules.verdict(each[:count]) for each in orders for count in range(rules.FEWEST, len(each), 4)])


@pytest.mark.parametrize("profile", ["all-idle", "all-active", "random"])
def test_no_blind_spammer_ever_has_a_careful_block(profile):
    assert set(verdicts(profile)) == {"unproven"}


def test_marking_only_the_peaks_is_right_on_easy_days_but_next_to_never_careful():
    assert (verdicts("lazy-threshold") != "unproven").mean() < 0.005


def test_honest_simulated_workers_mostly_do_and_the_better_ones_are_sharp_more_often():
    strong, average, weak = (verdicts(profile) for profile in ("strong", "average", "weak"))
    assert (strong != "unproven").mean() > 0.9
    assert (average != "unproven").mean() > 0.7
    assert (strong == "sharp").mean() > (average == "sharp").mean() > (weak == "sharp").mean()


def test_badges_follow_from_the_blocks_and_keep_the_time_at_which_they_were_first_earned():
    start = datetime(2021, 5, 1, tzinfo=UTC)
    given = ["careful", "sharp", "unproven", "careful", "careful", "careful", "unproven"]
    blocks = [Block(verdict=verdict, judged=start + timedelta(hours=12 * n)) for n, verdict in enumerate(given)]
    found = {
        each.badge.name: (each.earned - start).total_seconds() / 3600
        for each in rules.awards(blocks, UTC)
        if each.earned
    }
    assert found == {"Good start": 0, "Sharp eye": 12, "Hundred": 48, "Regular": 48, "Steady hand": 60}


def test_accuracy_decides_between_workers_of_equal_volume(lab, job):
    people = {name: lab.member(name) for name in ("exact", "near", "spammer", "private")}
    for worker, answer in zip(people.values(), (RIGHT, NEAR, [], RIGHT), strict=True):
        last = work(lab, job, worker, answer)[-1]
        join(lab, worker, worker.name != "private")
    assert [earned(lab, worker) for worker in people.values()][:3] == [["Good start", "Sharp eye"], ["Good start"], []]
    assert board(lab, worker) == [(1, "exact", 50), (2, "near", 25)]
    assert {each.earned for each in earned_badges(lab.project) if each.worker == worker.pk} == {
        last.judgments.get().created
    }
    join(lab, people["exact"], False)
    standing.decide([people["near"]], lab.admin, standing="banned")
    assert (board(lab, worker), join(lab, lab.member("expert", Role.EXPERT)).status_code) == ([], 403)


def test_spam_after_a_good_start_earns_nothing_even_when_no_benchmark_is_left(lab, job):
    turncoat, honest = lab.member("turncoat"), lab.member("honest")
    first = work(lab, job, turncoat, RIGHT)
    lab.run_tasks()
    work(lab, job, turncoat, WRONG, 1)
    lab.answer(job, turncoat, first[0].unit, RIGHT)  # Sending a good benchmark again must not vouch for this block.
    work(lab, job, turncoat, WRONG, BLOCK - 1)
    lab.run_tasks()
    assert list(turncoat.blocks.values_list("verdict", flat=True)) == ["sharp"]
    work(lab, job, honest, RIGHT, 2 * BLOCK - 5)
    lab.run_tasks()
    assert list(turncoat.blocks.order_by("number").values_list("verdict", flat=True)) == ["sharp", "unproven"]


def test_a_block_that_nothing_can_check_is_unproven_in_the_end(lab, job, monkeypatch):
    monkeypatch.setattr(judging, "PATIENCE", 2)
    worker = lab.member("alone")
    work(lab, job, worker, RIGHT, 3 * BLOCK)
    lab.run_tasks()
    assert list(worker.blocks.order_by("number").values_list("verdict", flat=True)) == ["sharp", "unproven"]


def test_nothing_that_a_worker_sees_within_a_block_depends_on_benchmarks_or_accuracy(lab):
    """One worker gets only benchmarks and is right, another gets only ordinary units and is wrong."""
    job, people = lab.job(lab.days(BLOCK, "Oven")), [lab.member("worker-a"), lab.member("worker-b")]
    lab.benchmark(lab.days(BLOCK), RIGHT)
    lab.run_tasks()

    def view(worker):
        page = re.sub(r'worker-[ab]|value="\w{64}"', "", lab.client(worker).get(lab.url("my-work/")).text)
        own = [lab.api(worker).get(lab.api_url(path)).json() for path in ("badges/mine/", "jobs/offered/", "")]
        return page, own, next_turn(job, worker).done

    def answer(count):
        for worker, chance, ranges in zip(people, (1, 0), (RIGHT, WRONG), strict=True):
            for _ in range(count):
                lab.project.workers.filter(pk=worker.pk).update(benchmark_chance=chance)
                assert lab.work(job, worker, ranges).hidden == bool(chance)
            next_turn(job, worker)
        lab.run_tasks()

    for count in (12, BLOCK - 13):
        answer(count)
        assert view(people[0]) == view(people[1])
    lab.work(job, people[0], RIGHT)
    assert earned(lab, people[0]) == ["Good start", "Sharp eye"]


def test_correcting_an_answer_moves_neither_a_block_nor_its_verdict(lab, job):
    worker = lab.member("prober")
    given = work(lab, job, worker, NEAR, BLOCK + 3)
    lab.run_tasks()
    before = lab.api(worker).get(lab.api_url("badges/mine/")).json()
    for assignment in given[:10]:
        lab.answer(job, worker, assignment.unit, RIGHT)
    lab.run_tasks()
    assert lab.api(worker).get(lab.api_url("badges/mine/")).json() == before
    assert (before["points"], before["in_block"]) == (25, 3)
