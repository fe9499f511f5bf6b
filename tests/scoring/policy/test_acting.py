import uuid

import pytest

from annotations import benchmarks, standing
from annotations.dispatch import next_turn
from annotations.models import Judgment, Role
from scoring.policy import acting
from scoring.runs.scores import refresh_scores
from tests.crew import Crew

MIDDLING = [[600, 622]]
"""Scores about 0.19: under the limits for trust, but too good for a pause."""


@pytest.fixture
def crew(lab):
    return Crew(lab)


def state(worker):
    return worker.standing, bool(worker.flag)


@pytest.mark.parametrize(("kind", "needed"), [("curve", 5), ("tags", 5), ("spans", 5), ("boxes", 5), ("choice", 11)])
def test_someone_who_is_always_wrong_is_paused_at_the_minimum_evidence_without_a_run(lab, kind, needed):
    crew = Crew(lab, kind, benchmarks=12)
    worker = crew.worker("spammer", "-" * (needed - 1))
    assert state(worker) == ("active", False)
    crew.answers(worker, "-")
    decision = worker.decisions.get()
    assert (worker.standing, decision.activity.agent) == ("paused", None)
    assert decision.reason.startswith(f"Trust is 0.00 after {needed} benchmarks")


def test_a_lucky_guess_does_not_put_off_a_pause(lab):
    assert Crew(lab, "choice").worker("guesser", "-" * 10 + "+").standing == "paused"


def test_withdrawing_benchmarks_pauses_nobody_at_their_next_good_answer(lab):
    crew = Crew(lab, "choice")
    worker = crew.worker("uneven", "+-" * 10)
    for benchmark in lab.project.benchmarks.filter(unit__in=crew.units[:20:2]):
        benchmarks.withdraw(lab.admin, benchmark)
    assert state(crew.answers(worker, "+")) == ("active", True)


def test_the_policy_gives_trust_and_takes_it_back(crew):
    worker = crew.worker("careful", "+" * 9)
    assert (worker.standing, worker.unproven) == ("active", False)
    before = worker.benchmark_chance
    assert crew.answers(worker, "+").standing == "trusted"
    assert 0.1 <= worker.benchmark_chance < before
    assert crew.answers(worker, [[600, 635]]).standing == "trusted", "a little under the threshold"
    assert crew.answers(worker, "-").standing == "active"
    assert worker.decisions.latest("pk").reason == "Trust has fallen under 0.80."


def test_a_persons_trust_outlasts_middling_work_but_not_a_run_of_failures(crew):
    worker = crew.worker("friend", "+-")
    crew.decide(worker, standing="trusted")
    assert worker.benchmark_chance == 0.1
    assert state(crew.answers(worker, "+-+-+")) == ("trusted", False)
    assert state(crew.answers(worker, *[MIDDLING] * 8)) == ("trusted", True)
    assert crew.answers(worker, "-----").standing == "paused"


@pytest.mark.parametrize("by_undoing", [False, True])
def test_a_reinstated_worker_is_paused_again_on_new_evidence_only(crew, by_undoing):
    worker = crew.worker("spammer", "-" * 12)
    crew.undo(worker) if by_undoing else crew.decide(worker, standing="active")
    assert (state(worker), worker.benchmark_chance) == (("active", False), 0.5)
    assert state(crew.answers(worker, "----")) == ("active", False)
    assert crew.answers(worker, "-").standing == "paused"


def test_trust_that_a_person_took_back_is_not_given_again_on_the_old_evidence(crew):
    worker = crew.worker("careful", "+" * 10)
    assert crew.undo(worker).standing == "active"
    assert crew.answers(worker, "+" * 9).standing == "active"
    assert crew.answers(worker, "+").standing == "trusted"


def test_undoing_a_ban_leaves_the_policy_where_it_was(crew):
    worker = crew.worker("careful", "+" * 10)
    crew.decide(worker, standing="banned")
    assert crew.undo(worker).standing == "trusted"
    assert crew.answers(worker, "-").standing == "active"


@pytest.mark.parametrize("role", [Role.EXPERT, Role.RESEARCHER, Role.ADMIN])
def test_only_annotators_are_paused(crew, role):
    assert state(crew.worker("senior", "-" * 6, role=role)) == ("active", True)


@pytest.mark.parametrize(("kind", "needed"), [("curve", 5), ("choice", 11)])
def test_a_change_of_gold_flags_and_does_not_count_toward_a_pause(lab, kind, needed):
    crew = Crew(lab, kind)
    worker = crew.worker("honest", "+" * 12)
    lab.benchmark(crew.units[:12], crew.wrong, crew.template)
    assert state(crew.settled(worker)) == ("active", True)
    assert crew.answers(worker, "-").standing == "active"
    assert crew.answers(worker, "+").standing == "active"
    assert crew.answers(worker, "-" * (needed + 1)).standing == "paused"


def test_gold_that_experts_give_later_pauses_nobody(lab):
    crew = Crew(lab, pinned=False)
    worker = crew.worker("early", "-" * 8)
    crew.worker("expert", "+" * 13, role=Role.EXPERT)
    assert state(crew.settled(worker)) == ("active", True)
    assert crew.answers(worker, "----").standing == "active"
    assert crew.answers(worker, "-").standing == "paused"


def test_gold_that_changes_with_an_experts_ban_pauses_nobody(lab):
    crew = Crew(lab, pinned=False, benchmarks=8)
    first, second, _ = (
        crew.worker(name, answers * 8, role=Role.EXPERT, run=False) for name, answers in zip("abc", "++-", strict=True)
    )
    worker = crew.worker("honest", "+" * 6)
    standing.decide([first, second], lab.admin, standing="banned")
    assert state(crew.answers(worker, "+")) == ("active", True)


def test_a_change_of_difficulty_does_not_wipe_the_slate(crew):
    worker = crew.worker("spammer", "----")
    crew.lab.benchmark(crew.units, difficulty="easy")
    assert crew.answers(worker, "-").standing == "paused"


def test_stricter_settings_flag_and_then_need_new_evidence_to_pause(crew):
    half = [[600, 640]]
    worker = crew.worker("average", *[half] * 6)
    crew.set_policy(pause_below=0.7, flag_below=0.7, recent_below=0.7)
    assert state(crew.settled(worker)) == ("active", True)
    assert crew.answers(worker, *[half] * 4).standing == "active"
    assert crew.answers(worker, half).standing == "paused"


def test_a_pause_on_gold_that_was_wrong_is_pointed_out(crew):
    worker = crew.worker("wronged", "-----")
    crew.lab.benchmark(crew.units[:5], crew.wrong)
    assert crew.settled(worker).standing == "paused"
    assert worker.flag.startswith("Their scores no longer call for this pause")


def test_a_dismissed_flag_stays_away_until_there_is_new_evidence(crew):
    worker = crew.worker("weak", *[MIDDLING] * 5)
    assert state(worker) == ("active", True)
    crew.decide(worker, "dismiss/", reason="Still learning")
    assert not worker.flag
    assert crew.undo(worker).flag
    crew.decide(worker, "dismiss/")
    crew.lab.benchmark(crew.units[:5], crew.wrong)
    assert not crew.answers(worker, *[MIDDLING] * 4).flag
    assert crew.answers(worker, MIDDLING).flag


def ring(crew, count, start=0):
    """Two accounts give the same slightly wrong answers, and three others their own."""
    lab = crew.lab
    people = [lab.project.workers.filter(name=name).first() or lab.member(name) for name in ("a", "b", "c", "d", "e")]
    for step in range(start, start + count):
        for worker, shift in zip(people, [1, 1, 2, 3, 4], strict=True):
            crew.answers(worker, [[600, 660], [700 + 10 * step + shift, 701 + 10 * step + shift]], run=False)
    crew.settled(people[0])
    return [lab.project.workers.get(pk=worker.pk) for worker in people]


def test_accounts_that_copy_are_flagged_and_not_trusted(crew):
    people = ring(crew, 10)
    assert people[0].flag == "May be copying: the very same answer as b on 10 of 10 shared units."
    assert [state(worker) for worker in people] == [("active", True)] * 2 + [("trusted", False)] * 3

    crew.decide(people[0], "dismiss/")
    assert [bool(worker.flag) for worker in ring(crew, 1, 10)[:2]] == [False, True]
    assert "on 6 of 6 shared units" in ring(crew, 5, 11)[0].flag


@pytest.mark.parametrize("suggested", [False, True])
def test_copying_shows_on_ordinary_units_unless_both_took_a_suggestion(lab, suggested):
    crew = Crew(lab, benchmarks=6)
    lab.project.benchmarks.all().delete()
    first = ring(crew, 5)[0]
    Judgment.objects.update(suggested=suggested)
    lab.run_tasks()
    first.refresh_from_db()
    assert bool(first.flag) != suggested


def test_two_careful_workers_who_agree_without_gold_are_not_suspected(lab):
    units = lab.days(12)
    job, people = lab.job(units), [lab.member(name) for name in ("a", "b", "c")]
    for unit in units:
        for worker, end in zip(people, [660, 660, 661], strict=True):
            lab.answer(job, worker, unit, [[600, end]])
    lab.run_tasks()
    assert not lab.project.workers.exclude(flag="").exists()


def test_a_run_finds_nothing_to_change_after_the_quick_task(crew):
    answers = {"good": ["+" * 10], "weak": [MIDDLING] * 5, "bad": ["-----"], "new": ["+"]}
    people = [crew.worker(name, *given, run=False) for name, given in answers.items()]
    crew.judged(people[0])
    before = list(crew.lab.project.workers.order_by("pk").values())
    crew.settled(people[0])
    assert list(crew.lab.project.workers.order_by("pk").values()) == before


def test_a_run_does_not_overwrite_what_a_newer_answer_led_to(crew):
    worker = crew.worker("improving", *[MIDDLING] * 5)
    old = refresh_scores(crew.lab.project)
    crew.answers(worker, "++")
    acting.review_workers(crew.lab.project, old)
    worker.refresh_from_db()
    assert not worker.flag


@pytest.mark.parametrize("meanwhile", ["gold", "decision"])
def test_the_quick_task_does_not_act_on_what_changed_while_it_scored(crew, monkeypatch, meanwhile):
    worker = crew.worker("spammer", "-----", run=False)
    changes = {
        "gold": lambda: crew.lab.benchmark(crew.units, crew.wrong),
        "decision": lambda: standing.decide([worker], crew.lab.admin, standing="trusted"),
    }
    pending, real = [changes[meanwhile]], acting.has_earned_pause

    def and_then_change(*arguments):
        earned = real(*arguments)
        if pending:
            pending.pop()()
        return earned

    monkeypatch.setattr(acting, "has_earned_pause", and_then_change)
    assert not crew.judged(worker).is_stopped
    assert not worker.flag


def test_a_paused_annotator_learns_no_more_than_if_an_admin_had_paused_them(crew):
    lab, seen = crew.lab, []
    for name, answers in {"caught": "-----", "halted": "+++++"}.items():
        worker = crew.worker(name, answers, run=False)
        held = next_turn(crew.job, worker).assignment
        if not crew.settled(worker).is_stopped:
            crew.decide(worker, standing="paused")
        api, body = lab.api(worker), {"key": uuid.uuid4(), "answers": {"active": []}}
        page = lab.client(worker).get(lab.url("my-work/")).content.decode()
        assert "Trust is" not in page
        seen.append(
            [
                api.post(lab.api_url(f"assignments/{held.pk}/submit/"), body).json(),
                api.post(lab.api_url(f"jobs/{crew.job.pk}/next/")).json(),
                *(
                    api.get(lab.api_url(path)).status_code
                    for path in ("decisions/", f"workers/{worker.pk}/", "policy/")
                ),
            ]
        )
    assert seen[0] == seen[1]
    assert seen[0][2:] == [403] * 3
