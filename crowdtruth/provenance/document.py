"""A project as PROV-JSON (https://www.w3.org/submissions/prov-json/), streamed. People appear under pseudonyms.

The document has one section per type of record, so each table is gone through once per section that it feeds.
"""

from collections.abc import Iterable, Iterator
from itertools import batched
from typing import Any

import orjson
from django.db.models import Max, QuerySet

from annotations.models import Batch, Decision, Finding, Judgment, Project
from scoring.models import Settlement

Record = tuple[str, dict[str, Any]]
CHUNK = 5000


class Document:
    def __init__(self, project: Project, namespace: str) -> None:
        self.project, self.namespace = project, namespace
        # What is added while the document is written stays out. Each table is capped before those that it refers to.
        self.judgments = _so_far(Judgment.objects.filter(job__project=project))
        self.made = {
            "ruling": _so_far(Settlement.objects.filter(job__project=project)),
            "finding": _so_far(Finding.objects.filter(unit__project=project)),
            "benchmark": _so_far(project.benchmarks.all()),
            "decision": _so_far(Decision.objects.filter(worker__project=project)),
            "batch": _so_far(project.batches.all()),
            "template": _so_far(project.templates.all()),
            "unit": _so_far(project.units.all()),
        }
        self.runs = list(project.runs.values_list("pk", "activity", "job", "topic"))
        self.activities = list(project.activities.order_by("pk"))

    def __iter__(self) -> Iterator[bytes]:
        yield b'{"prefix":' + orjson.dumps({"cafed": self.namespace})
        named = {"agent": self._agents(), "activity": self._activities(), "entity": self._entities()}
        relations = {
            "wasGeneratedBy": (("entity", "activity"), self._generations()),
            "wasAssociatedWith": (("activity", "agent"), self._associations()),
            "used": (("activity", "entity"), self._uses()),
            "wasDerivedFrom": (("generatedEntity", "usedEntity"), self._derivations()),
            "wasAttributedTo": (("entity", "agent"), self._authors()),
            "hadMember": (("collection", "entity"), self._members()),
        }
        for section, records in named.items():
            yield from _section(section, ((f"cafed:{name}", facts) for name, facts in records))
        for section, (roles, pairs) in relations.items():
            ends = ({f"prov:{role}": f"cafed:{end}" for role, end in zip(roles, pair, strict=True)} for pair in pairs)
            yield from _section(section, ((f"_:{section}{number}", each) for number, each in enumerate(ends)))
        yield b"}"

    def _agents(self) -> Iterator[Record]:
        for (pk,) in _rows(self.project.workers.all()):
            yield f"worker-{pk}", _typed("prov:Person")
        for version in sorted({each.software for each in self.activities}):
            yield f"software-{version}", _typed("prov:SoftwareAgent")

    def _activities(self) -> Iterator[Record]:
        for each in self.activities:
            each.parameters.pop("comment", None)  # Written to a worker, often by name.
            details = {"prov:label": each.verb, "cafed:parameters": orjson.dumps(each.parameters).decode()}
            yield f"activity-{each.pk}", {"prov:startTime": each.created.isoformat(), **details}
        for pk, created in _rows(self.judgments.filter(activity=None), "created"):
            yield f"answering-{pk}", {"prov:endTime": created.isoformat(), "prov:label": "answer"}

    def _entities(self) -> Iterator[Record]:
        for pk, name in _rows(self.project.uploads.all(), "name"):
            yield f"upload-{pk}", _typed("cafed:Upload", name)
        for pk, name, channel, date in _rows(self.made["unit"], "name", "channel__name", "date"):
            yield f"unit-{pk}", _typed("cafed:Unit", name or f"{channel} {date}")
        for pk, name in _rows(self.project.jobs.all(), "name"):
            yield f"job-{pk}", _typed("cafed:Job", name)
        for pk, _, _, topic in self.runs:
            yield f"run-{pk}", _typed("cafed:Run", topic)
        for sort, rows in (self.made | {"judgment": self.judgments}).items():
            kind = _typed("prov:Collection" if sort == "batch" else f"cafed:{sort.capitalize()}")
            yield from ((f"{sort}-{pk}", kind) for (pk,) in _rows(rows) if sort != "unit")

    def _generations(self) -> Iterator[tuple[str, str]]:
        for sort, rows in self.made.items():
            yield from ((f"{sort}-{pk}", f"activity-{activity}") for pk, activity in _rows(rows, "activity"))
        yield from ((f"run-{pk}", f"activity-{activity}") for pk, activity, _, _ in self.runs)
        for pk, activity in _rows(self.judgments, "activity"):
            yield f"judgment-{pk}", f"activity-{activity}" if activity else f"answering-{pk}"

    def _associations(self) -> Iterator[tuple[str, str]]:
        for each in self.activities:
            yield f"activity-{each.pk}", f"software-{each.software}"
            if each.agent_id:
                yield f"activity-{each.pk}", f"worker-{each.agent_id}"
        for pk, worker in _rows(self.judgments.filter(activity=None), "worker"):
            yield f"answering-{pk}", f"worker-{worker}"

    def _uses(self) -> Iterator[tuple[str, str]]:
        for each in self.activities:
            yield from (
                (f"activity-{each.pk}", f"{sort}-{each.inputs[sort]}")
                for sort in ("upload", "job")
                if each.inputs.get(sort)
            )
        yield from ((f"activity-{activity}", f"job-{job}") for _, activity, job, _ in self.runs if job)
        for pk, job in _rows(self.judgments.filter(activity=None), "job"):
            yield f"answering-{pk}", f"job-{job}"

    def _derivations(self) -> Iterator[tuple[str, str]]:
        for pk, parent in _rows(self.made["unit"].filter(parent__isnull=False), "parent"):
            yield f"unit-{pk}", f"unit-{parent}"
        for sort in ("ruling", "finding", "benchmark"):
            yield from ((f"{sort}-{pk}", f"unit-{unit}") for pk, unit in _rows(self.made[sort], "unit"))
        for pk, batch, template in _rows(self.project.jobs.filter(batch__in=self.made["batch"]), "batch", "template"):
            yield from ((f"job-{pk}", f"batch-{batch}"), (f"job-{pk}", f"template-{template}"))
        newest = {job: pk for pk, _, job, topic in sorted(self.runs) if topic == "consensus"}
        for pk, unit, earlier in _rows(self.judgments, "unit", "supersedes"):
            yield f"judgment-{pk}", f"unit-{unit}"
            yield from [(f"judgment-{pk}", f"judgment-{earlier}")] if earlier else []
        for pk, job in _rows(self.judgments.counting().filter(job__in=newest), "job"):  # type: ignore[attr-defined]
            yield f"run-{newest[job]}", f"judgment-{pk}"

    def _authors(self) -> Iterator[tuple[str, str]]:
        return ((f"judgment-{pk}", f"worker-{worker}") for pk, worker in _rows(self.judgments, "worker"))

    def _members(self) -> Iterator[tuple[str, str]]:
        members = Batch.units.through.objects.filter(batch__in=self.made["batch"])
        return ((f"batch-{batch}", f"unit-{unit}") for _, batch, unit in _rows(members, "batch", "unit"))


def _so_far(rows: QuerySet) -> QuerySet:
    return rows.filter(pk__lte=rows.aggregate(last=Max("pk", default=0))["last"])


def _rows(rows: QuerySet, *columns: str) -> Iterator[tuple[Any, ...]]:
    return rows.order_by("pk").values_list("pk", *columns).iterator(CHUNK)


def _typed(name: str, label: str = "") -> dict[str, Any]:
    return {"prov:type": {"$": name, "type": "prov:QUALIFIED_NAME"}} | ({"prov:label": label} if label else {})


def _section(name: str, records: Iterable[Record]) -> Iterator[bytes]:
    yield b',"%s":{' % name.encode()
    for number, chunk in enumerate(map(dict, batched(records, CHUNK, strict=False))):
        yield b"," * bool(number) + orjson.dumps(chunk)[1:-1]
    yield b"}"
