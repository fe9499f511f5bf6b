"""Reads what a job's model has published."""

from typing import Any

import orjson
import pandas as pd

from annotations.models import Job, Unit
from scoring.models import Run
from scoring.predictions.training import LABELS, TOPIC
from scoring.results import consensus_run, rows_of


def remaining_days(job: Job, run: Run | None) -> pd.DataFrame:
    """The model's labels for the days that people have not labelled in this job, the least sure first."""
    if run is None:
        return pd.DataFrame(columns=list(LABELS)).astype(LABELS)
    labels, crowd = run.table("labels"), consensus_run(job)
    done = labels["unit_id"].isin(crowd.table("units")["unit_id"] if crowd else [])
    return labels[~done].sort_values("confidence", kind="stable")


def model_answer(unit: Unit, job: Job | None) -> list[dict[str, Any]]:
    """A row for the stacked figure, if the job's model, or without a job the project's latest, has labelled the day."""
    runs = Run.objects.filter(project=unit.project_id, topic=TOPIC, **({"job": job} if job else {}))
    run = runs.select_related("activity").order_by("pk").last()
    return [
        {
            "question": run and run.activity.parameters["question"],
            "label": "Model",
            "answer": orjson.loads(row["label"]),
            "tone": "excluded",
            "detail": f"confidence {row['confidence']:.2f}, no vote",
        }
        for row in rows_of(run, "labels", unit)
    ]
