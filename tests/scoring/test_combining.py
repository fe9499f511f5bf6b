import pytest

from annotations.dispatch import next_turn
from annotations.models import Role, Standing
from annotations.standing import decide
from scoring.combining import change_combining
from scoring.results import consensus_run

BURST = [[600, 660]]
PET = {"name": "pet", "kind": "choice", "prompt": "Which pet?", "options": ["cat", "dog", "fish"]}


def results(lab, job):
    lab.run_tasks()
    return lab.api().get(lab.api_url(f"jobs/{job.pk}/consensus/")).json()["results"]


def combining(lab, job, worker=None, **changes):
    return lab.api(worker).patch(lab.api_url(f"jobs/{job.pk}/combining/"), changes, format="json")


def slots(lab, job):
    lab.run_tasks()
    return list(job.slots.order_by("unit").values_list("wanted", "closure"))


def test_the_default_snaps_loose_edges_to_the_curve_and_majority_does_not(lab):
    days, crowd = lab.days(12), [lab.member(name) for name in "abc"]
    job = lab.job(days)
    for number, day in enumerate(days):
        strokes = [[600, 660], [597, 663], [598, 662]] if number == 0 else [[600, 660], [599, 661], [601, 659]]
        for worker, stroke in zip(crowd, strokes, strict=True):
            lab.answer(job, worker, day, [stroke])
    first = results(lab, job)[0]
    assert (first["consensus"], first["majority"]) == (BURST, [[598, 662]])
    assert 0.8 < first["confidence"] <= 1
    assert combining(lab, job, method="majority").json()["method"] == "majority"
    assert results(lab, job)[0]["label"] == [[598, 662]]


def test_a_lone_researchers_drawing_is_her_label(lab):
    job = lab.job(days := lab.days(2))
    lab.answer(job, lab.admin, days[0], [[13, 14], [590, 655]])
    assert [row["label"] for row in results(lab, job)] == [[[13, 14], [590, 655]]]


@pytest.mark.parametrize("method", ["auto", "weighted"])
def test_benchmarks_of_another_job_decide_whom_to_believe_and_stay_out_of_the_results(lab, method):
    template, (unit, *tests) = lab.ask(PET), lab.texts(16)
    crowd = {lab.member("good"): "cat", lab.member("b"): "dog", lab.member("c"): "dog"}
    earlier, job = lab.job(tests, template), lab.job([unit], template)
    for worker, pet in crowd.items():
        lab.answer(job, worker, unit, {"pet": pet})
        for test in tests:
            lab.answer(earlier, worker, test, {"pet": pet})
    change_combining(job, method=method)
    assert [row["label"] for row in results(lab, job)] == [["dog"]]
    lab.benchmark(tests, {"pet": ["cat"]}, template)
    assert [row["label"] for row in results(lab, job)] == [["cat"]]
    assert consensus_run(job).summary["judgments"] == 3


def test_gold_is_the_label_while_the_consensus_stays_the_crowds(lab):
    job = lab.job(days := lab.days(1))
    lab.answer(job, lab.member("a"), days[0], [[10, 20]])
    lab.benchmark(days, BURST)
    assert [(row["consensus"], row["label"]) for row in results(lab, job)] == [([[10, 20]], BURST)]


@pytest.fixture
def adaptive(lab):
    """Two workers agree on the first eight of ten units, and differ on the ninth."""
    units, crowd = lab.texts(10), [lab.member(name) for name in "abc"]
    job = lab.job(units, lab.ask(PET), judgments_per_unit=5)
    change_combining(job, adaptive=True, most=3)
    for number, unit in enumerate(units[:9]):
        lab.answer(job, crowd[0], unit, {"pet": "cat"})
        lab.answer(job, crowd[1], unit, {"pet": "cat" if number < 8 else "dog"})
    return job, units, crowd


def test_confident_units_close_and_a_doubtful_one_gets_more_workers_and_then_an_expert(lab, adaptive):
    job, units, crowd = adaptive
    assert slots(lab, job) == [(0, "confident")] * 8 + [(3, ""), (2, "")]
    assert lab.work(job, crowd[2], {"pet": "fish"}).unit == units[8]
    assert slots(lab, job)[8] == (0, "doubtful")
    assert next_turn(job, lab.member("d")).assignment.unit == units[9]
    shown = lab.api().get(lab.api_url(f"jobs/{job.pk}/combining/")).json()
    assert [shown[name] for name in ("confident", "doubtful", "used", "saved")] == [8, 1, 19, 26]
    assert "<dt>Judgments saved</dt><dd>26</dd>" in lab.client().get(lab.url(f"jobs/{job.pk}/")).text


def test_a_ban_reopens_closed_units(lab, adaptive):
    job, _, crowd = adaptive
    lab.run_tasks()
    decide([crowd[1]], lab.admin, standing=Standing.BANNED)
    assert slots(lab, job) == [(2, "")] * 10


@pytest.mark.parametrize(
    ("path", "change", "wanted"),
    [("combining/", {"adaptive": False}, 5), ("", {"judgments_per_unit": None}, 1_000_000)],
)
def test_going_back_to_a_fixed_number_reopens_every_unit(lab, adaptive, path, change, wanted):
    job = adaptive[0]
    lab.run_tasks()
    lab.api().patch(lab.api_url(f"jobs/{job.pk}/{path}"), change, format="json")
    assert slots(lab, job) == [(wanted, "")] * 10


def test_settings_that_cannot_work_are_refused_and_change_nothing(lab):
    job, everyone = lab.job(lab.days(1)), lab.job(lab.days(1, "Oven"), judgments_per_unit=None)
    assert "calibrated" in combining(lab, job, adaptive=True, method="majority").json()["detail"]
    assert "cap" in combining(lab, job, least=4, most=3).json()["detail"]
    assert "set number" in combining(lab, everyone, adaptive=True).json()["detail"]
    assert combining(lab, job, method="glad").status_code == 400
    assert combining(lab, job, lab.member("e", Role.EXPERT), adaptive=True).status_code == 403
    job.refresh_from_db()
    assert job.scoring == {}
