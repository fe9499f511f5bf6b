"""The export of soft labels, which `scoring.exports.registry` names."""

from collections.abc import Iterator

import pyarrow as pa
from django.db.models.fields.json import KT

from annotations.arrays import frame
from annotations.errors import BadInput
from annotations.models import Unit
from crowdtruth.analytics import runs
from crowdtruth.analytics.selection import Selection, question_names
from crowdtruth.metrics.report import NO_JUDGMENTS
from scoring.exports.records import PART_ROWS, REAL, TEXT, UNIT, WHOLE, typed, with_units
from scoring.exports.selection import Selection as Export

COLUMNS = {"job": WHOLE, **UNIT, "text": TEXT, "question": TEXT, "label": TEXT}
COLUMNS |= dict.fromkeys(["start", "end", "votes", "judgments"], WHOLE)
COLUMNS |= dict.fromkeys(["share", "agreement", "unit_annotation_score", "uas", "uqs"], REAL)


def soft_labels(export: Export) -> Iterator[pa.Table]:
    yield pa.schema(COLUMNS).empty_table()
    for job in export.jobs:
        for question in question_names([job]):
            run = runs.refresh(export.project, Selection([job.pk], question))
            if (refusal := run.summary.get("refused")) == NO_JUDGMENTS:
                continue
            if refusal:
                raise BadInput(f"“{job}”: {refusal}")
            rows = run.table("soft_labels").merge(run.table("units")[["unit_id", "judgments", "uqs"]])
            for part in export.in_parts(range(len(rows)), PART_ROWS):
                some = with_units(rows.iloc[part])
                texts = frame(
                    Unit.objects.filter(pk__in=some["unit_id"].unique().tolist()), "id", text=KT("content__text")
                )
                some = some.join(texts.set_index("id"), on="unit_id").assign(job=job.pk, question=question)
                yield typed(some.reindex(columns=list(COLUMNS)), COLUMNS)
