"""Label Studio's JSON export of a time series project, and ours in its form. A region includes its `end`."""

import datetime as dt
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from annotations.errors import BadInput
from annotations.readings.limits import DAY, MINUTE
from annotations.tabular import Source
from scoring.label_imports.said import ACTIVE, IDLE, Speaker, Statements

Task = Mapping[str, Any]


def read_tasks(source: Source, statements: Statements) -> None:
    try:
        tasks = orjson.loads(source.content().removeprefix(b"\xef\xbb\xbf"))
        for task in [tasks] if isinstance(tasks, dict) else tasks:
            for annotation in task.get("annotations") or task.get("completions") or []:
                if not annotation.get("was_cancelled"):
                    _read(source.name, task["data"], annotation, statements)
    except BadInput:
        raise
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, OverflowError) as error:
        raise BadInput(f"{source.name} is not Label Studio's JSON export of a time series ({error!r:.100}).") from error


def _read(file: str, data: Task, annotation: Task, statements: Statements) -> None:
    results = [result for result in annotation["result"] if result.get("type") == "timeserieslabels"]
    said = statements.by_speaker[Speaker(str(data.get("household", "")), _channel(data), _worker(annotation, results))]
    regions = [
        (result["value"]["start"], result["value"]["end"])
        for result in results
        if ACTIVE in [statements.state_of(label) for label in result["value"]["timeserieslabels"]]
    ]
    curve = next((value for value in data.values() if isinstance(value, dict)), {})
    axis = next((cells for name, cells in curve.items() if re.search("time|date|unix|^ts?$", name, re.I)), None)
    if "date" in data and all(map(_is_position, (edge for region in regions for edge in region))) and _counts(axis):
        date = dt.date(1970, 1, 1) + dt.timedelta(int(statements.times(file, _texts([data["date"]]))[0][0] // DAY))
        length = len(next(iter(curve.values()))) if curve else None
        said.days[date] = length, [[round(float(start)), round(float(end)) + 1] for start, end in regions]
        return
    step = MINUTE
    if axis and not _counts(axis):
        times, on_wall = statements.times(file, _texts(axis))
        step = int(np.median(np.diff(times).astype(float))) if len(times) > 1 else MINUTE
        said.add(times[:1], times[-1:] + step, np.array([IDLE]), on_wall[:1])
        regions = [tuple(axis[round(float(e))] if _is_position(e) else e for e in region) for region in regions]
    else:
        said.whole_days = True
    if regions:
        if any(_is_position(edge) for edge in regions[0]):
            raise BadInput(f"{file} marks positions such as {regions[0][0]}, and its tasks have no date to place them.")
        (start, on_wall), (end, _) = (statements.times(file, _texts(edges)) for edges in zip(*regions, strict=True))
        said.add(start, end + step, np.full(len(start), ACTIVE), on_wall)


def _is_position(edge: Any) -> bool:
    return bool(re.fullmatch(r"\d{1,7}(\.\d*)?", str(edge)))


def _counts(axis: list[Any] | None) -> bool:
    return not axis or _is_position(axis[0])


def _texts(values: Any) -> pa.Array:
    return pa.array([str(value) for value in values], pa.string())


def _channel(data: Task) -> str:
    """By name, or else after the task's file, without the prefix that Label Studio gives an upload."""
    named = next(
        (data[key] for key in ("channel", "series", "appliance", "name") if isinstance(data.get(key), str)), ""
    )
    files = (value for value in data.values() if isinstance(value, str) and re.search(r"\.[ct]sv(\?|$)", value))
    return named or re.sub(r"^[0-9a-f]{8}-", "", PurePosixPath(next(files, "").split("?d=")[-1].split("?")[0]).stem)


def _worker(annotation: Task, results: list[Task]) -> str:
    """Our own export names its workers itself, since Label Studio takes no strangers in `completed_by`."""
    who = annotation.get("completed_by")
    who = who.get("id", who.get("email")) if isinstance(who, dict) else who
    noted = {text for result in results for text in result.get("meta", {}).get("text", []) if text.startswith("by ")}
    own = annotation.get("worker") or (noted.pop().removeprefix("by ") if len(noted) == 1 else "")
    return str(own or (f"Label Studio user {who}" if who is not None else ""))
