"""Turns benchmarks and the judgments on them into what the scoring methods take, in bulk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.arrays import Encoded, Sheet, frame, load
from annotations.judgments import gold_shown
from annotations.kinds.base import Question
from annotations.kinds.vectors import Bools, Ints, Ranges, Vectors
from annotations.models import Benchmark, Job, Judgment, Project, Standing, Template
from annotations.models.people import STOPPED
from scoring.methods.assessment import Assessment, Scorer, Settings, assess
from scoring.methods.gold import make_gold
from scoring.methods.settings import DIFFICULTY

COLUMNS = {
    "id": "int64",
    "template_id": "int64",
    "job_id": "int64",
    "unit_id": "int64",
    "worker_id": "int64",
    "unit": "int64",
    "as_expert": "bool",
    "difficulty": "float64",
    "latest": "bool",
}


@dataclass(frozen=True)
class Graded:
    """One question of one template, on its benchmarks."""

    template: Template
    units: Ints
    """The id of each unit index."""
    encoded: Encoded
    experts: Vectors
    """The answers that make the gold."""
    gold: Vectors
    answers: Vectors
    """Its workers are numbered as in the `Evidence`."""
    rows: Ints
    """For each answer, its row in `Evidence.judgments`."""


@dataclass(frozen=True)
class Evidence:
    judgments: pd.DataFrame
    """On benchmarks, in order of submission: the COLUMNS, and `worker`, an index into `workers`."""
    workers: pd.DataFrame
    """worker_id, role and standing of everyone in the project, by ascending id."""
    questions: Sequence[Graded]

    def assess(self, settings: Settings) -> Assessment:
        """Banned workers are scored, but have no part in anyone's weight."""
        banned = (self.workers["standing"] == Standing.BANNED).to_numpy(np.bool_)
        return assess(self._answers(), self.judgments, len(self.workers), settings, aside=banned)

    def replay(self, settings: Settings) -> pd.DataFrame:
        """The answers of an assessment, without the work of weighing the workers."""
        return Scorer(self._answers(), self.judgments, len(self.workers), settings).replay()

    def _answers(self) -> list[tuple[Vectors, Vectors, Ints]]:
        return [(each.answers, each.gold, each.rows) for each in self.questions] or [_no_question()]


def load_evidence(project: Project, only: Sequence[int] = (), practice: bool = False) -> Evidence:
    """Everyone's answers on the project's benchmarks; with `only`, just these workers' and the experts'.

    Answers in practice jobs say nothing about trust, so they are left out unless `practice` is set. Nor does an
    answer given after the unit's gold was shown, except in a study that repeats its practice units on purpose.
    """
    judgments = Judgment.objects.filter(current=True)
    practice_jobs = list(project.jobs.filter(purpose=Job.Purpose.PRACTICE).values_list("pk", flat=True))
    if practice_jobs:
        repeats = project.studies.filter(repeats_practice=True).exclude(second_round=None).values("second_round")
        shown = gold_shown().filter(worker=OuterRef("worker"), unit=OuterRef("unit"), created__lt=OuterRef("created"))
        judgments = judgments.filter(Q(job__in=practice_jobs) | Q(job__in=repeats) | ~Exists(shown))
    if not practice:
        judgments = judgments.exclude(job__in=practice_jobs)
    templates = project.templates.filter(pk__in=project.benchmarks.filter(current=True).values("template"))
    stopped = list(project.workers.filter(standing__in=STOPPED).values_list("pk", flat=True))

    def makes_gold(rows: pd.DataFrame) -> Bools:
        expert = rows["as_expert"].astype(bool) & ~rows["worker_id"].isin(stopped) & ~rows["job_id"].isin(practice_jobs)
        expert &= ~rows[expert].duplicated(["worker_id", "unit_id"], keep="last").reindex(rows.index, fill_value=False)
        return expert.to_numpy(np.bool_)

    others = judgments.filter(as_expert=True).exclude(worker__in=only)
    wanted = [judgments.filter(worker__in=only), others] if only else [judgments]
    sheets = {template: _load(template, wanted, makes_gold) for template in templates.order_by("pk")}

    # Read after the judgments, so that whoever gave one is here.
    people = project.workers.filter(pk__in=[*only, *_authors(sheets)]) if only else project.workers
    workers = frame(people.order_by("pk"), "id", "role", "standing").rename(columns={"id": "worker_id"})
    parts = [sheet.judgments[list(COLUMNS)] for sheet in sheets.values()] or [pd.DataFrame(columns=list(COLUMNS))]
    rows = pd.concat(parts).astype(COLUMNS).sort_values("id", ignore_index=True)
    rows["worker"] = np.searchsorted(workers["worker_id"], rows["worker_id"])

    questions = []
    for template, sheet in sheets.items():
        own = sheet.judgments
        place = np.searchsorted(rows["id"], own["id"])
        expert = makes_gold(own)
        golds: dict[str, Vectors] = {}
        for encoded in sheet.questions:
            asked = _asked(encoded.question, golds, len(sheet.units))
            experts = encoded.vectors.take(expert[encoded.rows] & asked[encoded.vectors.unit])
            at = place[encoded.rows]
            answers = replace(encoded.vectors, worker=rows["worker"].to_numpy()[at])
            gold = golds[encoded.question["name"]] = make_gold(experts, encoded.given)
            questions.append(Graded(template, sheet.units, encoded, experts, gold, answers, at))
    return Evidence(rows, workers, questions)


def _load(
    template: Template, wanted: Sequence[QuerySet[Judgment]], makes_gold: Callable[[pd.DataFrame], Bools]
) -> Sheet:
    benchmarks = list(Benchmark.objects.filter(template=template, current=True).only("unit", "difficulty", "pinned"))
    given = {benchmark.unit_id: benchmark.pinned or {} for benchmark in benchmarks}
    jobs = list(template.jobs.values_list("pk", flat=True))
    judgments = [each.filter(job__in=jobs, unit__in=given) for each in wanted]
    sheet = load(judgments, template.questions, ["job_id", "as_expert"], given, makes_gold)
    rows = sheet.judgments
    rows["template_id"] = template.pk
    rows["as_expert"] = rows["as_expert"].astype(bool)
    rows["difficulty"] = rows["unit_id"].map({each.unit_id: DIFFICULTY[each.difficulty] for each in benchmarks})
    rows["latest"] = ~rows.duplicated(["worker_id", "unit_id"], keep="last")
    return sheet


def _asked(question: Question, golds: dict[str, Vectors], units: int) -> Bools:
    """(units,) Where the gold of the earlier questions leads to this one. Elsewhere it has no right answer."""
    if "when" not in question:
        return np.ones(units, np.bool_)
    gold = golds[question["when"]["question"]]
    leads = np.isin(gold.labels, question["when"]["is"])[gold.marks.start]
    return np.isin(np.arange(units), gold.unit[gold.marks.row[leads]])


def _authors(sheets: dict[Template, Sheet]) -> list[int]:
    return [worker for sheet in sheets.values() for worker in sheet.workers.tolist()]


def _no_question() -> tuple[Vectors, Vectors, Ints]:
    """Gives a project without benchmarks tables that have no rows but all their columns."""
    nothing = np.zeros(0, np.int64)
    vectors = Vectors("sequence", nothing, nothing, Ranges.none(), nothing)
    return vectors, vectors, nothing
