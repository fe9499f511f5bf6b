"""Days as Label Studio's JSON tasks, with the curve inline. A region's `end` is its last minute."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, Any

import numpy as np
import orjson

from annotations.models import Judgment
from annotations.models.units import unpack_watts
from scoring.exports.days import chosen_units, final_labels, latest_judgments, load_days, parsed_labels
from scoring.exports.selection import Selection

PART_DAYS = 200
CONFIG = (
    '<View><Header value="$household $channel $date"/>'
    '<TimeSeriesLabels name="label" toName="ts"><Label value="active"/></TimeSeriesLabels>'
    '<TimeSeries name="ts" value="$curve" valueType="json" timeColumn="minute"><Channel column="watts"/></TimeSeries>'
    "</View>"
)


def tasks(selection: Selection) -> Iterator[dict[str, Any]]:
    labels, units = final_labels(selection)[0], chosen_units(selection)
    units = [unit for unit in units if unit in labels.index] if selection.labelled_only else units
    judgments = latest_judgments(selection, units)
    for part in selection.in_parts(units, PART_DAYS):
        annotations = defaultdict(list)
        given = Judgment.objects.filter(pk__in=judgments.loc[judgments["unit_id"].isin(part), "id"].tolist())
        for unit, worker, answers, seconds in given.order_by("worker").values_list(
            "unit", "worker", "answers", "seconds"
        ):
            if (answer := answers.get(selection.curve_question)) is not None:
                # Label Studio refuses a `completed_by` who is not one of its own users.
                name = selection.worker_names[worker]
                regions = [region | {"meta": {"text": [f"by {name}"]}} for region in _regions(answer)]
                annotations[unit].append({"worker": name, "lead_time": seconds, "result": regions})
        known = labels.reindex(part)
        for unit, day, label, source in zip(part, load_days(part), parsed_labels(known), known["source"], strict=True):
            watts = unpack_watts(day.readings)
            curve = {"minute": np.arange(len(watts)), "watts": watts}
            data = {"household": day.household, "channel": day.channel, "date": day.date, "start": day.content["start"]}
            yield {
                "id": unit,
                "data": data | {"curve": curve},
                "annotations": annotations[unit],
                "predictions": []
                if label is None
                else [{"model_version": f"CAFED {source}", "result": _regions(label)}],
            }


def _regions(answer: list[list[int]]) -> list[dict[str, Any]]:
    return [
        {
            "id": f"m{start}",
            "from_name": "label",
            "to_name": "ts",
            "type": "timeserieslabels",
            "value": {"start": start, "end": end - 1, "instant": end - start == 1, "timeserieslabels": ["active"]},
        }
        for start, end in answer
    ]


def write_tasks(parts: Iterable[dict[str, Any]], out: IO[bytes], card: str) -> int:
    count = 0
    out.write(b"[")
    for count, task in enumerate(parts, 1):
        out.write((b",\n" if count > 1 else b"\n") + orjson.dumps(task, option=orjson.OPT_SERIALIZE_NUMPY))
    out.write(b"\n]\n")
    return count
