"""The project's run: gold, every answer on a benchmark scored, and each worker's scores and weight."""

from dataclasses import asdict

import numpy as np
import pandas as pd
from django.db.models import Max, Q, QuerySet

from annotations.models import Decision, Judgment, Project, Standing, Worker
from scoring.arrays import Evidence, Graded, load_evidence
from scoring.methods.assessment import Assessment
from scoring.methods.gold import dissent
from scoring.methods.telling import telling_benchmarks
from scoring.models import Run
from scoring.policy import copying
from scoring.policy.history import pasts
from scoring.rules import rules_of
from scoring.runs.publishing import Results, as_json, refresh

TOPIC = "scores"
GOLD_COLUMNS = {
    "template_id": "int64",
    "unit_id": "int64",
    "question": "str",
    "gold": "str",
    "pinned": "bool",
    "experts": "int64",
    "disagreement": "float64",
    "tied": "bool",
    "ties": "str",
    "telling": "float64",
    "answers": "int64",
    "f1": "float64",
    "failed": "float64",
}
FAILING = 0.5
"""An answer fails a benchmark if its F1 is under this."""
TREND = 24
"""The latest benchmarks that a sparkline shows."""


def refresh_scores(project: Project) -> Run:
    # The policy's giving and withdrawing of trust changes no score.
    decisions = Decision.objects.filter(Q(activity__agent__isnull=False) | Q(standing=Standing.PAUSED))
    inputs = {
        "judgments": _on_benchmarks(project).count(),
        "benchmarks": project.benchmarks.count(),
        "workers": project.workers.count(),
        "decisions": decisions.filter(worker__project=project).count(),
        "settings": asdict(rules_of(project).settings),
    }
    return refresh(TOPIC, project, None, inputs, lambda: compute_scores(project))


def compute_scores(project: Project) -> Results:
    settings = rules_of(project).settings
    # Read first, so that the run has seen at least these.
    last = pd.Series(last_answers(project, project.workers.all()), dtype="int64")
    evidence = load_evidence(project)
    assessment = evidence.assess(settings)
    workers = evidence.workers["worker_id"].to_numpy()
    gold = [_gold(question, assessment) for question in evidence.questions]
    tables = {
        "workers": assessment.workers.assign(worker_id=workers, last_answer=last.reindex(workers, fill_value=0).values),
        "answers": assessment.answers.drop(columns=["unit", "worker"]),
        "gold": pd.concat(gold or [pd.DataFrame(columns=list(GOLD_COLUMNS))]).astype(GOLD_COLUMNS),
        "minutes": _minutes(evidence, assessment),
        "trends": _trends(assessment.answers),
        "met": _met(project, assessment.answers),
        "copying": _copying(project, evidence),
    }
    return Results(tables, {"copying": len(tables["copying"])}, asdict(settings))


def last_answers(project: Project, workers: QuerySet[Worker]) -> dict[int, int]:
    """By worker id, their latest judgment on a benchmark."""
    # As a second subquery, the units would have PostgreSQL probe the index once for every worker and benchmark.
    units = set(project.benchmarks.values_list("unit", flat=True))
    return dict(Judgment.objects.filter(unit__in=units, worker__in=workers).values_list("worker").annotate(Max("pk")))


def _on_benchmarks(project: Project) -> QuerySet[Judgment]:
    return Judgment.objects.filter(unit__in=project.benchmarks.values("unit"))


def _trends(answers: pd.DataFrame) -> pd.DataFrame:
    return answers.loc[answers["trust"].notna(), ["worker_id", "trust"]].groupby("worker_id").tail(TREND)


def _met(project: Project, answers: pd.DataFrame) -> pd.DataFrame:
    """How many of each template's hidden benchmarks with gold each worker has used up."""
    shown = project.benchmarks.filter(current=True, practice=True).values_list("unit", flat=True)
    used = answers[answers["latest"] & answers["f1"].notna() & ~answers["unit_id"].isin(list(shown))]
    return used.groupby(["template_id", "worker_id"]).size().reset_index(name="met")


def _copying(project: Project, evidence: Evidence) -> pd.DataFrame:
    ids, workers = evidence.judgments["id"].to_numpy(), evidence.workers["worker_id"].to_numpy()
    suggested = np.isin(ids, list(_on_benchmarks(project).filter(suggested=True).values_list("pk", flat=True)))
    decided, pairs = pasts(project.workers.all()), []
    for each in evidence.questions:
        pairs.append(copying.suspects(each.answers, each.gold, ids[each.rows], suggested[each.rows], workers, decided))
    return copying.pooled(pairs)


def _gold(question: Graded, assessment: Assessment) -> pd.DataFrame:
    """One row per benchmark. `gold` is null while there is none."""
    units, gold, experts = len(question.units), question.gold, dissent(question.experts)
    pinned = np.isin(np.arange(units), question.encoded.given.unit)
    answers = assessment.answers.iloc[question.rows]
    difficulty = answers.groupby("unit")["difficulty"].first().reindex(range(units), fill_value=0.3).to_numpy()
    idle = ~np.isin(np.arange(units), gold.unit[gold.marks.row])
    # The experts' own answers would flatter a benchmark that everyone else fails.
    own = answers.loc[answers["latest"] & ~answers["as_expert"] & answers["f1"].notna(), ["unit", "f1"]]
    crowd = own.assign(failed=own["f1"] < FAILING).groupby("unit")
    return pd.DataFrame(
        {
            "template_id": question.template.pk,
            "unit_id": question.units,
            "question": question.encoded.question["name"],
            "gold": as_json(question.encoded.decode(gold.marks, len(gold))).set_axis(gold.unit).reindex(range(units)),
            "pinned": pinned,
            "experts": experts.experts,
            "disagreement": experts.disagreement,
            "tied": experts.tied & ~pinned,
            "ties": as_json(question.encoded.decode(experts.ties, units)),
            "telling": telling_benchmarks(answers, difficulty, idle),
            "answers": crowd.size().reindex(range(units), fill_value=0),
            "f1": crowd["f1"].mean().reindex(range(units)),
            "failed": crowd["failed"].mean().reindex(range(units)),
        }
    )


def _minutes(evidence: Evidence, assessment: Assessment) -> pd.DataFrame:
    minutes, questions = assessment.minutes, evidence.questions
    which = minutes["question"].to_numpy(np.int64)
    first = np.cumsum([0, *(len(each.units) for each in questions)])
    units = np.concatenate([np.zeros(0, np.int64), *(each.units for each in questions)])
    option = pd.Series(None, minutes.index, "str")
    for index, each in enumerate(questions):
        if each.answers.shape != "sequence":
            option[which == index] = np.array(each.answers.labels, object)[minutes["start"][which == index]]
    return minutes.drop(columns="unit").assign(
        option=option,
        template_id=np.array([each.template.pk for each in questions], np.int64)[which],
        question=pd.Categorical(np.array([each.encoded.question["name"] for each in questions], str)[which]),
        unit_id=units[first[which] + minutes["unit"].to_numpy(np.int64)],
    )
