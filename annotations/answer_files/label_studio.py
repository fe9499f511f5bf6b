"""Turns Label Studio's JSON export into a table like its CSV export: one row for each annotation."""

from typing import Any

import orjson
import pandas as pd

from annotations.errors import BadInput
from annotations.tabular.text import decode

DATA = "Input."
"""Put before the names of a task's data, so that they clash with no answer's."""


def read_json(name: str, content: bytes) -> pd.DataFrame:
    """Also takes any other list of flat records, such as JSON-MIN."""
    try:
        tasks = orjson.loads(decode(content).lstrip("\ufeff"))
    except orjson.JSONDecodeError as error:
        raise BadInput(f"{name} is not valid JSON: {error}.") from error
    tasks = [tasks] if isinstance(tasks, dict) else tasks
    if not all(isinstance(task, dict) for task in tasks):
        raise BadInput(f"{name} must hold a list of Label Studio tasks, or of records with a unit, worker and answer.")
    if not any("data" in task and ("annotations" in task or "completions" in task) for task in tasks):
        return pd.DataFrame(tasks, dtype=object)
    try:
        rows = [row for task in tasks for row in _rows(task)]
    except (AttributeError, KeyError, TypeError) as error:
        raise BadInput(f"{name} is not laid out as Label Studio's JSON export is ({error!r:.100}).") from error
    if not rows:
        raise BadInput(f"{name} holds tasks, but no annotations.")
    return pd.DataFrame(rows, dtype=object)


def _rows(task: dict[str, Any]) -> list[dict[str, Any]]:
    rows = []
    for annotation in task.get("annotations") or task.get("completions") or []:
        if annotation.get("was_cancelled"):
            continue
        who = annotation.get("completed_by")
        answers: dict[str, list[str]] = {}
        for result in annotation["result"]:
            if "from_name" in result and "value" in result:
                answers.setdefault(result["from_name"], []).extend(_labels(result["type"], result["value"]))
        rows.append(
            {
                **answers,
                "id": task["id"],
                "annotator": who.get("id", who.get("email")) if isinstance(who, dict) else who,
                "annotation_id": annotation.get("id"),
                "created_at": annotation.get("created_at"),
                "lead_time": annotation.get("lead_time"),
                **{DATA + field: value for field, value in task["data"].items()},
            }
        )
    return rows


def _labels(control: str, value: dict[str, Any]) -> list[str]:
    """A marked stretch becomes one label, "Person: Ada". Of a box or an outline only the class is kept."""
    picked = value.get("text" if control == "textarea" else control, [])
    labels = [
        " > ".join(each) if isinstance(each, list) else str(each)
        for each in (picked if isinstance(picked, list) else [picked])
    ]
    if control != "textarea" and "start" in value and "end" in value:
        place = value.get("text") or f"{value['start']} to {value['end']}"
        return [f"{label}: {place}" for label in labels]
    return labels
