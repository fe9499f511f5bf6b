"""Traces a result, a judgment or a unit back to the file that was uploaded, a step at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.urls import reverse

from annotations.models import Activity, Job, Judgment, Unit
from crowdtruth.importing.tasks import CONTENT as RESULTS
from scoring.results import consensus_run, scores_run

FILES_SHOWN = 20


@dataclass
class Step:
    """One thing, and the activity that made it."""

    sort: str
    name: str
    url: str
    verb: str
    agent: str | None
    time: datetime
    software: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    used: list[dict[str, str]] = field(default_factory=list)
    """The name and address of each further thing that went into it."""


def of_unit(unit: Unit) -> Iterator[Step]:
    yield from (
        _made("finding", f"{each.name}: {each.value:g}", "", each.activity) for each in unit.findings.order_by("pk")
    )
    fills = (
        unit.project.activities.filter(parameters__has_key="filled_units").order_by("-pk") if unit.channel_id else ()
    )
    yield from (
        _made("more minutes", str(unit), "", each) for each in fills if unit.pk in each.parameters["filled_units"]
    )
    family = [unit]
    while parent := family[-1].parent:
        family.append(parent)
    sources = {each.activity_id: each.features.get("source", "") for each in family}
    for ancestor in family:
        source = sources[ancestor.activity_id]
        step = _made(ancestor.form or "unit", str(ancestor), _url("unit", ancestor), ancestor.activity, source)
        step.parameters = step.parameters | {
            name: ancestor.features[name] for name in ("source", "date") if name in ancestor.features
        }
        yield step


def of_judgment(judgment: Judgment) -> Iterator[Step]:
    earlier: Judgment | None = judgment
    while earlier:
        name = f"{earlier.worker.name} in {earlier.job}"
        if earlier.activity:
            step = _made("judgment", name, "", earlier.activity)
        else:
            step = Step(
                "judgment",
                name,
                "",
                "correct" if earlier.supersedes_id else "answer",
                earlier.worker.name,
                earlier.created,
            )
        step.parameters = step.parameters | {"template": str(earlier.job.template), "answers": earlier.answers}
        yield step
        earlier = earlier.supersedes
    yield from of_unit(judgment.unit)


def of_result(job: Job, unit: Unit | None = None) -> Iterator[Step]:
    """Of a whole job, or of one of its units."""
    project = job.project_id
    for ruling in job.settlements.filter(unit=unit).order_by("-pk") if unit else ():
        yield _made("ruling", ruling.comment or str(unit), "", ruling.activity)
    for benchmark in unit.benchmarks.filter(template=job.template).order_by("-pk") if unit else ():
        yield _made(
            "benchmark",
            "Pinned gold" if benchmark.pinned else benchmark.get_difficulty_display(),
            "",
            benchmark.activity,
        )
    if run := consensus_run(job):
        step = _made("result", f"Consensus of {job}", _url("job", job), run.activity)
        votes = job.judgments.counting().filter(unit=unit).select_related("worker").order_by("pk") if unit else ()
        step.used += [
            {"name": each.worker.name, "url": reverse("judgment-provenance", args=[project, each.pk])} for each in votes
        ]
        yield step
    if run := scores_run(job.project):
        yield _made("result", "Workers' scores and weights", reverse("workers", args=[project]), run.activity)
    yield _made("batch", job.batch.name, reverse("units", args=[project], query={"job": job.pk}), job.batch.activity)
    yield _made("template", str(job.template), "", job.template.activity)
    if unit:
        yield from of_unit(unit)
    else:
        sources = job.project.activities.filter(pk__in=job.slots.values("unit__activity")).order_by("-pk")
        yield from (
            _made(
                "units", f"Made by “{each.verb}”", reverse("units", args=[project], query={"activity": each.pk}), each
            )
            for each in sources
        )


def _made(sort: str, name: str, url: str, activity: Activity, source: str = "") -> Step:
    agent = activity.agent.name if activity.agent else None
    parameters = {key: value for key, value in activity.parameters.items() if value and key != "filled_units"}
    used = _inputs(activity, source)
    return Step(sort, name, url, activity.verb, agent, activity.created, activity.software, parameters, used)


def _inputs(activity: Activity, source: str) -> list[dict[str, str]]:
    """Of an upload's files, only the one that holds `source`, where that is known."""
    project, inputs = activity.project_id, activity.inputs
    if isinstance(inputs.get("job"), int):
        url = reverse("job-provenance", args=[project, inputs["job"]])
        return [{"name": f"Job {inputs.get('name', '')}", "url": url}]
    if "library" in inputs:
        return [{"name": f"The library's {inputs['library']}", "url": ""}]
    upload = activity.project.uploads.filter(pk=inputs["upload"]).first() if "upload" in inputs else None
    if upload is None:
        return []
    files = list(enumerate(upload.files))
    # A source is named from the top of the upload or, if that is one folder, from inside it.
    names = (f"{source}/", f"{upload.name}/{source}/")
    files = [(at, file) for at, file in files if any(name.startswith(f"{file['path']}/") for name in names)] or files
    address = reverse("api:files-detail", args=[project, upload.pk])
    shown = [
        {"name": f"{file['path']} (not kept)", "url": ""}
        if "local" in file or upload.content == RESULTS
        else {"name": file["path"], "url": f"{address}?number={at}"}
        for at, file in files[:FILES_SHOWN]
    ]
    return shown + [{"name": f"and {len(files) - FILES_SHOWN:,} more", "url": ""}] * (len(files) > FILES_SHOWN)


def _url(name: str, thing: Unit | Job) -> str:
    return reverse(name, args=[thing.project_id, thing.pk])
