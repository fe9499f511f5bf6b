"""The tables about power curves: by minute and by interval, for the label and for each worker."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from annotations.kinds.vectors import Ints, Ranges
from scoring.exports.days import ACTIVE, LABELS, NO_READING, UNANSWERED, Days, answered_days, labelled_days
from scoring.exports.model_days import model_days
from scoring.exports.selection import Selection

Columns = dict[str, pa.Array]
VOTES = ("share", "probability")


def minutes(selection: Selection) -> Iterator[pa.Table]:
    for days, labels, pieces in labelled_days(selection):
        votes = {name: _floats(values) for name, values in _votes(days, labels, pieces).items()}
        yield pa.table(_channels(days, days.lengths) | _minutes(days) | votes | _basis(labels, days.lengths))


def worker_minutes(selection: Selection) -> Iterator[pa.Table]:
    for days, workers in answered_days(selection):
        yield pa.table(_channels(days, days.lengths) | {"worker": _texts(workers, days.lengths)} | _minutes(days))


def intervals(selection: Selection) -> Iterator[pa.Table]:
    for days, labels, pieces in labelled_days(selection):
        starts, counts = _runs(days)
        sizes = np.diff(starts, append=len(days.watts))
        votes = {
            name: _floats(np.add.reduceat(values, starts, dtype=np.float64) / sizes)
            for name, values in _votes(days, labels, pieces).items()
        }
        yield pa.table(_channels(days, counts) | _intervals(days, starts) | votes | _basis(labels, counts))


def worker_intervals(selection: Selection) -> Iterator[pa.Table]:
    for days, workers in answered_days(selection):
        starts, counts = _runs(days)
        yield pa.table(_channels(days, counts) | {"worker": _texts(workers, counts)} | _intervals(days, starts))


def model_minutes(selection: Selection) -> Iterator[pa.Table]:
    for days, labels in model_days(selection):
        yield _by_model(_channels(days, days.lengths) | _minutes(days), labels, days.lengths)


def model_intervals(selection: Selection) -> Iterator[pa.Table]:
    for days, labels in model_days(selection):
        starts, counts = _runs(days)
        yield _by_model(_channels(days, counts) | _intervals(days, starts), labels, counts)


def trainset(selection: Selection) -> Iterator[pa.Table]:
    """TRAINSET allows no empty values and has no word for unanswered, so such minutes get no row."""
    for days, _, _ in labelled_days(selection, only=True):
        series = [re.sub(r'[,"\s]+', " ", f"{day.household} {day.channel}").strip() for day in days.days]
        columns = {
            "series": _texts(series, days.lengths),
            "timestamp": _instants(days.seconds),
            "value": _floats(days.watts),
            "label": pa.DictionaryArray.from_arrays((days.labels == ACTIVE).view(np.int8), ["", "active"]),
        }
        yield pa.table(columns).filter(days.labels != NO_READING)


def _by_model(columns: Columns, labels: pd.DataFrame, counts: Ints) -> pa.Table:
    """The label gets another name, so that it stays apart from people's even if the files are joined."""
    confidence = _floats(np.repeat(labels["confidence"].to_numpy(np.float32), counts))
    return pa.table(columns | {"confidence": confidence}).rename_columns({"label": "model_label"})


def _channels(days: Days, counts: Ints) -> Columns:
    return {name: _texts([getattr(day, name) for day in days.days], counts) for name in ("household", "channel")}


def _minutes(days: Days) -> Columns:
    return {
        "time": _instants(days.seconds),
        "local_time": pa.array(days.seconds + days.offsets, pa.timestamp("s")),
        "watts": _floats(days.watts),
        "label": pa.DictionaryArray.from_arrays(days.labels, LABELS),
    }


def _runs(days: Days) -> tuple[Ints, Ints]:
    """Where each stretch of one label within one day starts, and how many each day has."""
    new = np.diff(days.labels, prepend=-1) != 0
    new[days.firsts] = True
    starts = np.flatnonzero(new)
    return starts, np.diff(starts.searchsorted(days.firsts), append=len(starts))


def _intervals(days: Days, starts: Ints) -> Columns:
    sizes, seconds = np.diff(starts, append=len(days.watts)), days.seconds[starts]
    return {
        "start": _instants(seconds),
        "end": _instants(seconds + 60 * sizes),
        "local_start": pa.array(seconds + days.offsets[starts], pa.timestamp("s")),
        "minutes": pa.array(sizes),
        "wh": pa.array((np.add.reduceat(days.watts, starts, dtype=np.float64) / 60).round(4), from_pandas=True),
        "peak_watts": _floats(np.maximum.reduceat(days.watts, starts)),
        "label": pa.DictionaryArray.from_arrays(days.labels[starts], LABELS),
    }


def _votes(days: Days, labels: pd.DataFrame, pieces: pd.DataFrame) -> dict[str, NDArray[np.float32]]:
    """By minute. Undefined where nobody voted, which includes a day that has only gold."""
    piece, place = days.cells(Ranges(*(pieces[name].to_numpy(np.int64) for name in ("row", "start", "end"))))
    unmarked = np.repeat(np.where(labels["judgments"].fillna(0) > 0, 0, np.nan).astype(np.float32), days.lengths)
    votes, undefined = {name: unmarked.copy() for name in VOTES}, days.labels >= UNANSWERED
    for name, values in votes.items():
        values[place] = pieces[name].to_numpy(np.float32)[piece]
        values[undefined] = np.nan
    return votes


def _basis(labels: pd.DataFrame, counts: Ints) -> Columns:
    return {
        "judgments": pa.array(np.repeat(labels["judgments"].fillna(0).to_numpy(np.int32), counts)),
        "source": _texts(labels["source"].fillna("").tolist(), counts),
    }


def _texts(texts: Sequence[str], counts: Ints) -> pa.Array:
    """Each text as many times as its count, without copying it."""
    coded = pa.array(texts, pa.string()).dictionary_encode()
    return pa.DictionaryArray.from_arrays(np.repeat(coded.indices.to_numpy(), counts), coded.dictionary, safe=False)


def _instants(seconds: Ints) -> pa.Array:
    return pa.array(seconds, pa.timestamp("s", "UTC"))


def _floats(values: NDArray[np.floating]) -> pa.Array:
    missing = np.isnan(values)
    valid = pa.py_buffer(np.packbits(~missing, bitorder="little")) if missing.any() else None
    return pa.Array.from_buffers(
        pa.float32(), len(values), [valid, pa.py_buffer(values.astype(np.float32, copy=False))]
    )
