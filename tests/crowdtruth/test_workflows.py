import pytest

from annotations.models import Job, Unit
from crowdtruth.library import adopt

ROWS = "sentence,term1,term2\nRest eases chronic back pain.,Rest,pain\nTea and milk were served.,Tea,milk\n"


@pytest.fixture
def crowd(lab):
    """Four workers answer a unit of a job, each with their own answers."""
    workers = [lab.member(f"w{n}") for n in range(4)]

    def answer(job, unit, *said):
        for worker, answers in zip(workers, said, strict=True):
            lab.answer(job, worker, unit, answers)
        lab.run_tasks()

    return answer


def start(lab, name):
    job = lab.job(list(Unit.objects.order_by("pk")), adopt(lab.activity, name), judgments_per_unit=4, reward=1)
    assert lab.api().post(lab.api_url("workflows/usual/"), {"source": job.pk}).status_code == 201
    return job


def units_of(template):
    return list(Unit.objects.filter(slots__job__template__name=template).order_by("pk"))


def test_factspan_leads_to_relex_and_on_to_reldir(lab, step, crowd):
    step("files", {"rows.csv": ROWS})
    factspan, (rest, tea) = start(lab, "FactSpan"), Unit.objects.order_by("pk")
    whole = {"term1_complete": "yes", "term2_complete": "yes"}
    added = [whole | {"term2_complete": "no", "term2": [[start, 28]]} for start in (11, 19)]
    crowd(factspan, rest, *added, whole, whole)
    assert Job.objects.count() == 1
    crowd(factspan, tea, *[whole] * 4)

    unchanged, extended = units_of("RelEx")
    assert (unchanged, extended.parent) == (tea, rest)
    assert extended.content["highlights"][1] == {"name": "term2", "start": 19, "end": 28}
    relex = Job.objects.get(template__name="RelEx")
    assert (relex.judgments_per_unit, relex.reward) == (4, 1)
    crowd(relex, tea, *[{"relations": ["none"]}] * 4)
    crowd(
        relex,
        extended,
        *({"relations": each} for each in (["treats", "prevents"], ["treats", "prevents"], ["treats"], ["causes"])),
    )

    assert sorted(unit.content["fields"]["relation"] for unit in units_of("RelDir")) == ["prevents", "treats"]
    lineage = lab.client().get(lab.url(f"units/{units_of('RelDir')[0].pk}/provenance/")).context["steps"]
    assert [each.used[0]["name"] for each in lineage] == [f"Job {relex.name}", "Job Job", "rows.csv"]
    assert "2 units passed on" in lab.client().get(lab.url(f"jobs/{relex.pk}/workflows/")).text


def test_events_go_on_to_three_jobs_early_if_asked_and_never_twice(lab, step, crowd):
    step("files", {"rows.csv": "sentence,event\nThe ship sank.,sank\nIt seems old.,seems\nThey left.,left\n"})
    job, (sank, seems, left) = start(lab, "EventEx"), Unit.objects.order_by("pk")
    yes, no = {"is_event": "yes", "event_type": ["motion"]}, {"is_event": "no"}
    crowd(job, sank, yes, yes, no, no)
    crowd(job, seems, yes, no, no, no)
    lab.api().post(lab.api_url(f"workflows/{job.workflows.earliest('pk').pk}/run/"))
    lab.run_tasks()
    assert (units_of("LocEx"), units_of("TimeEx")) == ([sank], [])
    crowd(job, left, *[yes] * 4)
    assert [units_of(name) for name in ("LocEx", "TimeEx", "PartEx")] == [[sank, left]] * 3


def test_a_workflow_whose_template_would_not_fit_is_refused(lab, step):
    step("files", {"rows.csv": ROWS})
    body = {"source": start(lab, "FactSpan").pk, "template": adopt(lab.activity, "RelDir").pk}
    assert "does not fit" in lab.api().post(lab.api_url("workflows/"), body).json()["detail"]


def test_an_unfinished_unit_waits_and_a_result_that_changes_does_not_go_on_again(lab, step, crowd):
    step("files", {"rows.csv": ROWS})
    job, (rest, tea) = start(lab, "FactSpan"), Unit.objects.order_by("pk")
    whole = {"term1_complete": "yes", "term2_complete": "yes"}
    longer = whole | {"term2_complete": "no", "term2": [[19, 28]]}
    crowd(job, rest, longer, longer, whole, whole)
    lab.answer(job, lab.member("early"), tea, whole)
    lab.api().post(lab.api_url(f"workflows/{job.workflows.get().pk}/run/"))
    lab.run_tasks()
    assert [unit.parent for unit in units_of("RelEx")] == [rest]

    lab.answer(job, lab.project.workers.get(name="w0"), rest, whole)
    lab.api().patch(lab.api_url(f"jobs/{job.pk}/"), {"judgments_per_unit": 1})
    lab.run_tasks()
    assert [unit.parent or unit for unit in units_of("RelEx")] == [tea, rest]
