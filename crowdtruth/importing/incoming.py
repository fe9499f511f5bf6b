"""What some files of results would become: a question, units, workers and judgments. Nothing here writes."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from django.utils.crypto import salted_hmac
from django.utils.text import slugify

from annotations.answer_files import AnswerSet, Columns, Results, from_results, timing
from annotations.answer_files.answer_set import looks_open_ended
from annotations.errors import BadInput
from annotations.kinds.base import Question
from annotations.kinds.labelled import decode_labels

MOST_OPTIONS = 1000
LONGEST_NAME = 200
_ADDRESS = re.compile(
    r"[\w.+-]{1,64}@[\w.-]{1,255}\.\w{2,20}|\d{1,3}(\.\d{1,3}){3}|([0-9a-f]{0,4}:){3,7}[0-9a-f]{0,4}", re.IGNORECASE
)


@dataclass(frozen=True)
class Incoming:
    read: AnswerSet
    question: Question
    units: list[dict[str, Any]]
    """The name, content and length of each."""
    workers: list[str]
    answers: list[Any]
    """One for each judgment, in the form in which it is stored."""
    reward: float | None
    notes: list[str]


def columns_of(options: Mapping[str, Any]) -> Columns:
    names = {name: options.get(name) or None for name in ("unit", "worker", "answer", "separator")}
    return Columns(**names, open_ended=bool(options.get("open_ended")))


def prepare(results: Results, options: Mapping[str, Any]) -> Incoming:
    """If the options do not say whether the question is open-ended, the labels do."""
    columns = columns_of(options)
    read = from_results(results, columns, keep_empty=True)
    if options.get("open_ended") is None and looks_open_ended(read.answers):
        read = from_results(results, replace(columns, open_ended=True), keep_empty=True)
        read.notes.append("Most labels occur on one unit only, so the question is taken to be open-ended.")
    vectors, notes = read.answers, list(read.notes)
    answers: list[Any] = vectors.marks.to_lists(len(vectors))
    labels = [_storable(label) for label in vectors.labels]
    if vectors.shape != "sequence":
        answers = [decode_labels(marks, labels) for marks in answers]
    if vectors.shape == "open":
        answers = [sorted(answer) for answer in answers]
    if private := sorted(
        {name for header in results.headers.values() for name in header if results.layout.tells_whereabouts(name)}
        - {results.unit, results.worker, read.columns.answer}
    ):
        notes.append(f"Not stored, because they could locate a worker: {', '.join(private)}.")
    workers = [_name(worker, hide=bool(_ADDRESS.fullmatch(worker))) for worker in read.workers]
    if any(map(_ADDRESS.fullmatch, read.workers)):
        notes = [_ADDRESS.sub("…", note) for note in notes]
        notes.append("Workers who are named by an address are stored under a code instead.")
    paid = timing.cost(results)[read.rows]
    reward = options.get("reward")
    if reward is None and not np.isnan(paid).all():
        reward = min(round(float(np.nanmean(paid)), 4), 100_000)
    return Incoming(read, _question(read, labels), _units(read), workers, answers, reward, notes)


def _question(read: AnswerSet, labels: list[str]) -> Question:
    column, shape = re.sub(r"(?i)^answer\.", "", read.columns.answer or ""), read.answers.shape
    name = slugify(column).replace("-", "_").lstrip("0123456789_")[:50] or "answer"
    question = {"name": name, "prompt": _storable(column.replace("_", " ").capitalize())}
    if shape in ("sequence", "open"):
        return question | {"kind": "tags" if shape == "open" else "intervals"}
    if len(labels) > MOST_OPTIONS:
        raise BadInput(
            f"There are {len(labels):,} labels, and a choice has at most {MOST_OPTIONS:,}. Import them as open-ended."
        )
    return {**question, "kind": "choice", "options": labels, "many": shape == "multiple"}


def _units(read: AnswerSet) -> list[dict[str, Any]]:
    first = read.rows[np.unique(read.answers.unit, return_index=True)[1]]
    table = read.results.table[read.results.content_columns(read.columns.answer or "")].iloc[first]
    table = table[[name for name in table if not any(map(_ADDRESS.fullmatch, table[name].head(200)))]]
    table.columns = [_storable(re.sub(r"(?i)^input\.", "", name)) for name in table.columns]
    # One column is the text of all units, so that a later export gives a unit the same text.
    main = max(table.columns, key=lambda column: _as_passage(column, table[column].head(200)), default="")
    units = []
    for name, length, cells in zip(read.units, read.answers.length.tolist(), table.to_numpy().tolist(), strict=True):
        fields = {column: _storable(cell) for column, cell in zip(table.columns, cells, strict=True) if cell}
        text = fields.pop(main, _storable(name) if len(name) > LONGEST_NAME else "")
        content = {key: value for key, value in {"text": text, "fields": fields}.items() if value}
        units.append(
            {
                "name": _name(name),
                "content": content,
                "length": length if read.answers.shape == "sequence" else len(text),
            }
        )
    return units


def _as_passage(column: str, cells: pd.Series) -> tuple[bool, int]:
    """How much a column looks like the thing that workers read: by its name, then by its plain words."""
    return bool(re.search(r"(?i)(^|[\W_])(text|sentence)$", column)), sum(
        word.isalpha() for cell in cells for word in cell.split()
    )


def _name(name: str, hide: bool = False) -> str:
    if len(name) <= LONGEST_NAME and not hide:
        return _storable(name)
    if hide:  # Keyed, since a plain hash of an address can be guessed.
        return f"worker {salted_hmac(__name__, name.casefold(), algorithm='sha256').hexdigest()[:12]}"
    return _storable(f"{name[: LONGEST_NAME - 14]}… {hashlib.sha256(name.encode()).hexdigest()[:12]}")


def _storable(text: str) -> str:
    """PostgreSQL holds no NUL in text."""
    return text.replace("\0", "\ufffd")


def judgment_times(read: AnswerSet) -> tuple[list[Any], list[float | None]]:
    """When each judgment was submitted and how many seconds it took, or None."""
    columns = (timing.submitted(read.results).dt.to_pydatetime(), pd.Series(timing.seconds(read.results)))
    submitted, seconds = (each.astype(object).where(each.notna(), None).iloc[read.rows].tolist() for each in columns)
    return submitted, seconds
