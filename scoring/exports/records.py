"""The tables that serve every kind of question: labels by unit, judgments, gold and workers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import orjson
import pandas as pd
import pyarrow as pa
from django.db.models import F, TextField
from django.db.models.functions import Cast

from annotations.arrays import frame
from annotations.jobs import answering
from annotations.kinds import KINDS
from annotations.kinds.intervals import without
from annotations.kinds.wording import in_words
from annotations.models import MEASURES, Judgment, Medium, Standing, Template, Unit
from scoring import results
from scoring.exports.selection import Selection

PART_ROWS = 10_000
TEXT, WHOLE, REAL, FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()
UNIT = {"unit": TEXT, "household": TEXT, "channel": TEXT, "date": pa.date32(), "length": WHOLE}


def labels(selection: Selection) -> Iterator[pa.Table]:
    columns = {"job": WHOLE, **UNIT, "question": TEXT, "label": TEXT, "source": TEXT, "majority": TEXT}
    columns |= {"judgments": WHOLE, "agreement": REAL, "confidence": REAL, "tied": FLAG}
    columns |= {"words": TEXT} if any(job.template.medium != Medium.CURVE for job in selection.jobs) else {}
    yield pa.schema(columns).empty_table()
    for job in selection.jobs:
        known = (
            selection.runs[job].table("units")
            if job in selection.runs
            else pd.DataFrame(columns=["unit_id", "question"])
        )
        asked = pd.DataFrame({"question": [question["name"] for question in job.template.questions]})
        rows = frame(job.slots.order_by("unit"), "unit_id").merge(asked, how="cross")
        rows = rows.merge(known, how="inner" if selection.labelled_only else "left", on=["unit_id", "question"])
        rows = rows.rename(columns={"overlap": "agreement"}).reindex(columns=["unit_id", *list(columns)[6:]])
        dependent = rows["question"].isin([each["name"] for each in job.template.questions if "when" in each])
        unasked = dependent & rows["source"].isna() & rows["unit_id"].isin(known["unit_id"])
        rows["source"] = rows["source"].astype("str").mask(unasked, "not asked")
        rows = rows.assign(
            job=job.pk, source=rows["source"].fillna("unanswered"), judgments=rows["judgments"].fillna(0)
        )
        for part in selection.in_parts(range(len(rows)), PART_ROWS):
            some = rows.iloc[part]
            answers = {name: _as_text(job.template, some["question"], some[name]) for name in ("label", "majority")}
            if job.template.medium != Medium.CURVE:
                answers["words"] = _in_words(job.template, some)
            yield typed(with_units(some.assign(**answers)), columns)


def judgments(selection: Selection) -> Iterator[pa.Table]:
    columns = {"job": WHOLE, **UNIT, "worker": TEXT, "question": TEXT, "answer": TEXT}
    columns |= {"submitted": pa.timestamp("ms", "UTC"), "as_expert": FLAG, "benchmark": FLAG, "suggested": FLAG}
    columns |= {"banned": FLAG, **dict.fromkeys(MEASURES, WHOLE), "seconds": REAL, "tools": TEXT}
    kinds = {job.pk: _kinds(job.template) for job in selection.jobs}
    banned = set(selection.project.workers.filter(standing=Standing.BANNED).values_list("pk", flat=True))
    ids = list(selection.judgments().order_by("pk").values_list("pk", flat=True))
    for part in selection.in_parts(ids, PART_ROWS):
        rows = frame(
            Judgment.objects.filter(pk__in=part).order_by("pk"),
            *("job_id", "unit_id", "worker_id", "created", "as_expert", "hidden", "suggested", *MEASURES),
            given=Cast("answers", TextField()),
            used=Cast("tools", TextField()),
        )
        gapped = Unit.objects.filter(pk__in=set(rows["unit_id"].tolist()), covered__lt=F("length"))
        gaps = dict(gapped.values_list("pk", "gaps"))
        answers = pd.DataFrame(
            [
                (row, name, _cell(kinds[job][name], answer, gaps.get(unit)))
                for row, (job, unit, given) in enumerate(rows[["job_id", "unit_id", "given"]].to_numpy().tolist())
                for name, answer in orjson.loads(given).items()
            ],
            columns=["row", "question", "answer"],
        )
        rows = rows.assign(worker=rows["worker_id"].map(selection.worker_names), banned=rows["worker_id"].isin(banned))
        rows = rows.rename(columns={"job_id": "job", "created": "submitted", "hidden": "benchmark", "used": "tools"})
        yield typed(with_units(answers.astype({"row": int}).join(rows, on="row")), columns)


def gold(selection: Selection) -> Iterator[pa.Table]:
    columns = {**UNIT, "question": TEXT, "answer": TEXT, "difficulty": TEXT, "pinned": FLAG, "experts": WHOLE}
    table = results.gold_table(selection.project, results.scores_run(selection.project)).dropna(subset="gold")
    yield pa.schema(columns).empty_table()
    for template in [selection.job.template] if selection.job else selection.project.templates.order_by("pk"):
        rows = table[table["template_id"] == template.pk]
        for part in selection.in_parts(range(len(rows)), PART_ROWS):
            some = rows.iloc[part]
            yield typed(with_units(some.assign(answer=_as_text(template, some["question"], some["gold"]))), columns)


def workers(selection: Selection) -> Iterator[pa.Table]:
    """Scores belong to the project, so choosing a job only narrows down who is listed."""
    columns = {"worker": TEXT, "role": TEXT, "standing": TEXT, "judgments": WHOLE, "benchmarks": WHOLE}
    rows = results.worker_scores(selection.project, results.scores_run(selection.project))
    if selection.job:
        rows = rows[rows["id"].isin(answering(selection.job))]
    rows = rows.assign(worker=rows["id"].map(selection.worker_names))
    yield typed(rows, columns | dict.fromkeys(results.WORKER_SCORES, REAL))


def with_units(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds the UNIT columns to rows that have a `unit_id`."""
    fields = "pk", "medium", "name", "channel__household", "channel__name", "date", "length"
    found = Unit.objects.filter(pk__in=rows["unit_id"].unique().tolist()).values_list(*fields)
    units = {pk: [_unit_name(pk, medium, name, facts), *facts] for pk, medium, name, *facts in found}
    return rows.join(pd.DataFrame.from_dict(units, orient="index", columns=list(UNIT)), on="unit_id")


def _unit_name(pk: int, medium: str, name: str, facts: Sequence[Any]) -> str:
    return "/".join(str(part) for part in facts[:3] if part) if medium == Medium.CURVE else name or f"unit-{pk}"


def _kinds(template: Template) -> dict[str, str]:
    return {question["name"]: question["kind"] for question in template.questions}


def _cell(kind: str, answer: Any, gaps: list[list[int]] | None = None) -> str:
    """Marks on minutes without a reading count nowhere here, so they must not count where the file is read."""
    return KINDS[kind].as_text(without(answer, gaps) if gaps and kind == "intervals" else answer)


def _as_text(template: Template, questions: pd.Series, answers: pd.Series) -> list[str | None]:
    kinds = _kinds(template)
    pairs = zip(questions.tolist(), answers.tolist(), strict=True)
    return [_cell(kinds[name], orjson.loads(text)) if isinstance(text, str) else None for name, text in pairs]


def _in_words(template: Template, rows: pd.DataFrame) -> list[str | None]:
    questions = {question["name"]: question for question in template.questions}
    content = dict(Unit.objects.filter(pk__in=rows["unit_id"].unique().tolist()).values_list("pk", "content"))
    return [
        in_words(questions[name], orjson.loads(text), content[unit]) if isinstance(text, str) else None
        for unit, name, text in rows[["unit_id", "question", "label"]].to_numpy().tolist()
    ]


def typed(rows: pd.DataFrame, columns: Mapping[str, pa.DataType]) -> pa.Table:
    """The same types in every part, even one in which a column is empty."""
    return pa.table(
        {
            name: pa.array(rows[name], from_pandas=True).cast(kind, safe=False)
            if rows[name].notna().any()
            else pa.nulls(len(rows), kind)
            for name, kind in columns.items()
        }
    )
