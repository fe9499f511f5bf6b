"""Sets workflows up, and runs them when their job has finished."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from annotations import jobs
from annotations.errors import BadInput
from annotations.models import Activity, Job, Project, Slot, Task, Unit, Worker
from annotations.tasks import enqueue, request_run
from crowdtruth.ingest.store import Item, Store, chunks
from crowdtruth.ingest.tasks import group
from crowdtruth.library import adopt
from crowdtruth.library.relations import RELATIONS
from crowdtruth.models import Workflow
from crowdtruth.workflows.passing import agreed, successors
from scoring.results import consensus_run
from scoring.runs.project import catch_up

IS_EVENT = {"question": "is_event", "labels": ["yes"]}
USUAL: dict[str, dict[str, dict[str, Any]]] = {
    "FactSpan": {"RelEx": {}},
    "RelEx": {"RelDir": {"question": "relations", "labels": list(RELATIONS), "field": "relation"}},
    "EventEx": {"LocEx": IS_EVENT, "TimeEx": IS_EVENT, "PartEx": IS_EVENT},
}
"""By a library template's name, the templates that follow it and the rule for each."""
INHERITED = ("judgments_per_unit", "units_per_worker", "lease_minutes", "reward", "mix_benchmarks")


@transaction.atomic
def add(member: Worker, source: Job, **rule: Any) -> Workflow:
    workflow = Workflow(source=source, creator=member, **rule)
    _check(workflow)
    workflow.save()
    request_run(source.project_id)
    return workflow


@transaction.atomic
def add_usual(member: Worker, source: Job, threshold: float = 0.5) -> list[Workflow]:
    if source.template.name not in USUAL:
        raise BadInput(f"Only jobs on {', '.join(USUAL)} have a usual workflow.")
    activity = Activity.objects.create(project=source.project, verb="add a workflow", agent=member)
    rules = {adopt(activity, name): rule for name, rule in USUAL[source.template.name].items()}
    new = (template for template in rules if not source.workflows.filter(template=template).exists())
    return [add(member, source, template=template, threshold=threshold, **rules[template]) for template in new]


def start_finished(project: Project) -> None:
    """Called after every run."""
    for workflow in Workflow.objects.filter(source__project=project).select_related("source__project"):
        run = consensus_run(workflow.source)
        if run and run.fingerprint != workflow.fingerprint and not _unfinished(workflow.source).exists():
            start(workflow)


def start(workflow: Workflow) -> Task:
    project, title = workflow.source.project_id, f"Pass on the results of {workflow.source}"
    return enqueue(pass_on, project, title, {"workflow_id": workflow.pk}, group=group(project))


def pass_on(task: Task, workflow_id: int) -> None:
    """Units are only ever added to the next job, so repeating this does no harm."""
    workflow = Workflow.objects.filter(pk=workflow_id).select_related("source__template").first()
    if workflow is None:
        return
    # Read before the results are brought up to date, so that they hold every answer of the other units.
    unfinished = set(_unfinished(workflow.source).values_list("unit", flat=True))
    catch_up(task.project)
    run = consensus_run(workflow.source)
    if not run or run.fingerprint == workflow.fingerprint:
        return
    held_back = _gone_on(workflow) | (unfinished if workflow.source.judgments_per_unit else set())
    activity = Activity.objects.create(
        project=task.project,
        verb="pass on results",
        agent=workflow.creator,
        parameters={name: getattr(workflow, name) for name in ("question", "labels", "field", "threshold")},
        inputs={"job": workflow.source_id, "name": workflow.source.name},
    )
    store, results, units = Store(activity), agreed(run, workflow.threshold), list[int]()
    for batch in chunks(sorted(results.keys() - held_back)):
        going = [
            each for unit in Unit.objects.filter(pk__in=batch) for each in successors(workflow, unit, results[unit.pk])
        ]
        units += [each.pk for each in going if isinstance(each, Unit)]
        for items in chunks(each for each in going if isinstance(each, Item)):
            units += store.add(items).values()
    _hand_over(workflow, activity, sorted(set(units)), "" if unfinished else run.fingerprint)


def _unfinished(job: Job) -> QuerySet[Slot]:
    return job.slots.filter(done__lt=F("wanted"))


def _gone_on(workflow: Workflow) -> set[int]:
    """A unit whose result changes later must not go on again in another form. It may for another value of a field."""
    if workflow.job is None or workflow.field:
        return set()
    own = set(workflow.source.slots.values_list("unit", flat=True))
    return {unit if unit in own else parent for unit, parent in workflow.job.slots.values_list("unit", "unit__parent")}


@transaction.atomic
def _hand_over(workflow: Workflow, activity: Activity, units: list[int], fingerprint: str) -> None:
    source, job = workflow.source, workflow.job
    if job:
        jobs.extend_job(activity, job, units)
    elif units:
        settings = {name: getattr(source, name) for name in INHERITED}
        job = jobs.create_job(
            activity, f"{workflow.template.name} after {source}"[:200], workflow.template, units, **settings
        )
        if workflow.chain and workflow.template.name in USUAL:
            add_usual(workflow.creator, job, workflow.threshold)
    Workflow.objects.filter(pk=workflow.pk).update(
        job=job, passed=job.slots.count() if job else 0, fingerprint=fingerprint
    )


def _check(workflow: Workflow) -> None:
    source, target = workflow.source.template, workflow.template
    options = {each["name"]: each["options"] for each in source.questions if each["kind"] == "choice"}
    if workflow.question and workflow.question not in options:
        raise BadInput(f"The question must be one of this job's choices: {', '.join(options) or 'it has none'}.")
    if workflow.question and not (
        workflow.labels and all(each in options[workflow.question] for each in workflow.labels)
    ):
        raise BadInput(f"Pick the options that let a unit go on, from: {', '.join(options[workflow.question])}.")
    if workflow.field and not (workflow.question and source.medium == "text"):
        raise BadInput("A field takes its value from a question, and only texts have fields.")
    if target.medium != source.medium or not set(target.needs) <= {*source.needs, workflow.field}:
        raise BadInput(f"{target} does not fit the units that this job would pass on.")
