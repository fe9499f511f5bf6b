"""The project's run: gold, every answer on a benchmark scored, and each worker's scores and weight."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from annotations.models import Decision, Judgment, Project
from scoring.arrays import Evidence, Graded, load_evidence
from scoring.methods.assessment import Assessment
from scoring.methods.gold import dissent
from scoring.methods.telling import telling_benchmarks
from scoring.models import Run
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
}


def refresh_scores(project: Project) -> Run:
    on_benchmarks = Judgment.objects.filter(unit__in=project.benchmarks.values("unit"))
    inputs = {
        "judgments": on_benchmarks.count(),
        "benchmarks": project.benchmarks.count(),
        "workers": project.workers.count(),
        "decisions": Decision.objects.filter(worker__project=project).count(),
        "rules": asdict(rules_of(project)),
    }
    return refresh(TOPIC, project, None, inputs, lambda: compute_scores(project))


def compute_scores(project: Project) -> Results:
    settings = rules_of(project).settings
    evidence = load_evidence(project)
    assessment = evidence.assess(settings)
    gold = [_gold(question, assessment) for question in evidence.questions]
    tables = {
        "workers": assessment.workers.assign(worker_id=evidence.workers["worker_id"].to_numpy()),
        "answers": assessment.answers.drop(columns=["unit", "worker"]),
        "gold": pd.concat(gold or [pd.DataFrame(columns=list(GOLD_COLUMNS))]).astype(GOLD_COLUMNS),
        "minutes": _minutes(evidence, assessment),
    }
    return Results(tables, parameters=asdict(settings))


def _gold(question: Graded, assessment: Assessment) -> pd.DataFrame:
    """One row per benchmark. `gold` is null while there is none."""
    units, gold, experts = len(question.units), question.gold, dissent(question.experts)
    pinned = np.isin(np.arange(units), question.encoded.given.unit)
    answers = assessment.answers.iloc[question.rows]
    difficulty = answers.groupby("unit")["difficulty"].first().reindex(range(units), fill_value=0.3).to_numpy()
    idle = ~np.isin(np.arange(units), gold.unit[gold.marks.row])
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
        }
    )


def _minutes(evidence: Evidence, assessment: Assessment) -> pd.DataFrame:
    minutes, questions = assessment.minutes, evidence.questions
    which = minutes["question"].to_numpy(np.int64)
    first = np.cumsum([0, *(len(each.units) for each in questions)])
    units = np.concatenate([np.zeros(0, np.int64), *(each.units for each in questions)])
    return minutes.drop(columns="unit").assign(
        template_id=np.array([each.template.pk for each in questions], np.int64)[which],
        question=pd.Categorical(np.array([each.encoded.question["name"] for each in questions], str)[which]),
        unit_id=units[first[which] + minutes["unit"].to_numpy(np.int64)],
    )
