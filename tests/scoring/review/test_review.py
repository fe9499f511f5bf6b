import pytest

from annotations import standing
from annotations.dispatch import next_turn
from annotations.models import Role
from scoring.combining import change_combining

RIGHT = [[600, 660]]


@pytest.fixture
def expert(lab):
    return lab.member("expert", Role.EXPERT)


@pytest.fixture
def crowd(lab):
    """Two workers agree on the first unit, half agree on the second, and share nothing on the third."""
    units, first, second = lab.days(3), lab.member("first"), lab.member("second")
    job = lab.job(units)
    for unit, other in zip(units, [RIGHT, [[630, 690]], [[0, 60]]], strict=True):
        lab.answer(job, first, unit, RIGHT)
        lab.answer(job, second, unit, other)
    lab.run_tasks()
    return job, units, second


def waiting(lab, expert):
    return [(row["unit_id"], row["reason"]) for row in lab.api(expert).get(lab.api_url("review/")).json()["results"]]


def label(lab, job, unit):
    lab.run_tasks()
    [row] = lab.api().get(lab.api_url(f"jobs/{job.pk}/consensus/{unit.pk}/")).json()["consensus"]
    return row["source"], row["label"]


def settle(lab, by, job, unit, ranges):
    return lab.api(by).post(
        lab.api_url("settlements/"), {"job": job.pk, "unit": unit.pk, "answers": {"active": ranges}}
    )


def send_back(lab, by, judgment, comment="Look at the morning."):
    return lab.api(by).post(lab.api_url("returns/"), {"judgment": judgment.pk, "comment": comment})


def test_the_most_disputed_unit_comes_first_and_agreed_ones_not_at_all(lab, expert, crowd):
    units = crowd[1]
    assert waiting(lab, expert) == [(units[2].pk, "disputed"), (units[1].pk, "disputed")]


def test_a_benchmark_on_which_experts_tie_waits_until_its_gold_is_pinned(lab, expert, crowd):
    job, units, _ = crowd
    [tied] = lab.days(1, "Oven")
    lab.benchmark([tied])
    lab.answer(job, expert, tied, RIGHT)
    lab.answer(job, lab.member("another", Role.EXPERT), tied, [[600, 661]])
    lab.run_tasks()
    assert waiting(lab, expert)[:2] == [(tied.pk, "tied"), (units[2].pk, "disputed")]
    assert "Experts tie" in lab.client(expert).get(lab.url(f"jobs/{job.pk}/review/{tied.pk}/")).text
    body = {"unit": tied.pk, "template": lab.template.pk, "answers": {"active": RIGHT}}
    lab.api(expert).post(lab.api_url("pins/"), body)
    assert len(waiting(lab, expert)) == 2


def test_units_that_adaptive_redundancy_hands_over_come_before_all_others(lab, expert, crowd):
    job, units, _ = crowd
    lab.answer(job, lab.member("third"), units[1], [[500, 640]])
    change_combining(job, adaptive=True, confidence=0.999, most=3)
    lab.run_tasks()
    assert waiting(lab, expert) == [(units[1].pk, "handed over"), (units[2].pk, "disputed")]


def test_a_ruling_is_the_label_until_it_is_withdrawn(lab, expert, crowd):
    job, units, _ = crowd
    ruling = settle(lab, expert, job, units[2], [[1, 2]]).json()
    assert waiting(lab, expert) == [(units[1].pk, "disputed")]
    assert label(lab, job, units[2]) == ("expert", [[1, 2]])
    assert lab.api(expert).delete(lab.api_url(f"settlements/{ruling['id']}/")).status_code == 204
    assert (label(lab, job, units[2])[0], len(waiting(lab, expert))) == ("consensus", 2)


def test_a_later_pin_replaces_a_ruling(lab, expert, crowd):
    job, units, _ = crowd
    settle(lab, expert, job, units[2], [[1, 2]])
    body = {"unit": units[2].pk, "template": lab.template.pk, "answers": {"active": RIGHT}}
    lab.api(expert).post(lab.api_url("pins/"), body)
    assert label(lab, job, units[2]) == ("gold", RIGHT)


def test_a_ruling_must_fit_its_unit_and_its_job(lab, expert, crowd):
    job, units, _ = crowd
    assert "lies outside" in settle(lab, expert, job, units[2], [[0, 9999]]).json()["detail"]
    assert "not one of the units" in settle(lab, expert, job, lab.days(1, "Oven")[0], []).json()["detail"]
    standing.decide([expert], lab.admin, standing="paused")
    assert (settle(lab, expert, job, units[2], []).status_code, job.settlements.count()) == (403, 0)


def test_an_answer_that_is_sent_back_reaches_its_worker_with_the_comment(lab, expert, crowd):
    job, units, worker = crowd
    judgment = worker.judgments.get(unit=units[2])
    assert send_back(lab, expert, judgment, " ").status_code == 400
    assert send_back(lab, expert, judgment).status_code == 204
    assert "Look at the morning." in lab.client(worker).get(lab.url("my-work/")).text
    assert next_turn(job, worker).assignment.comment == "Look at the morning."
    lab.work(job, worker, RIGHT)
    lab.run_tasks()
    assert "Look at the morning." not in lab.client(worker).get(lab.url("my-work/")).text
    assert (waiting(lab, expert), send_back(lab, expert, judgment).status_code) == ([(units[1].pk, "disputed")], 409)


def test_an_annotators_answer_on_a_benchmark_is_never_sent_back(lab, expert, crowd):
    _, units, worker = crowd
    lab.benchmark(units[2:], RIGHT)
    assert send_back(lab, expert, worker.judgments.get(unit=units[2])).status_code == 409


def test_experts_reach_review_but_no_researchers_page_or_score_and_annotators_neither(lab, expert, crowd):
    job, units, worker = crowd
    lab.benchmark(units[2:], RIGHT)
    lab.run_tasks()
    pages = ["review/?sort=-reason&q=kettle&job=x", f"jobs/{job.pk}/review/{units[2].pk}/", f"units/{units[2].pk}/"]
    seen = [lab.client(expert).get(lab.url(path)) for path in pages]
    assert [page.status_code for page in seen] == [200, 200, 403]
    assert not any(part in seen[1].text for part in ("/workers/", "/units/", "F1 "))
    said = lab.api(expert).get(lab.api_url(f"jobs/{job.pk}/reviewed-units/{units[2].pk}/")).json()
    assert [each["answers"] for each in said["judgments"]] == [{"active": RIGHT}, {"active": [[0, 60]]}]
    assert {lab.client(worker).get(lab.url(path)).status_code for path in pages} == {403}
    assert lab.api(worker).get(lab.api_url("review/")).status_code == 403
