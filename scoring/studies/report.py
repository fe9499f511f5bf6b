"""A study's participants and a coaching's learners, as researchers see them."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Max, Q

from annotations.models import Judgment, Role, Worker
from scoring import results
from scoring.models import Coaching, Study
from scoring.studies import facts
from scoring.studies.participation import positions
from scoring.studies.practice import practices
from scoring.studies.setup import job_ids


def participants(study: Study) -> list[dict[str, Any]]:
    """One row for each annotator, and for anyone else who has answered the invitation."""
    workers = _annotators_and(study, Q(pk__in=study.consents.values("worker")))
    where, rounds = positions(study, workers), _round_scores(study)
    consented = dict(study.consents.order_by("pk").values_list("worker", "created"))
    latest = dict(Judgment.objects.filter(job__in=job_ids(study)).values_list("worker").annotate(Max("created")))
    survey: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for each in facts.survey_answers(study.project):
        if each.study == study.pk:
            survey[each.worker][each.question] = list(each.answer)

    rows = []
    for worker in workers:
        position = where[worker.pk]
        first, second = (rounds.get((job, worker.pk)) for job in (study.first_round_id, study.second_round_id))
        rows.append(
            _who(worker)
            | {
                "place": position.place,
                "done": position.done,
                "total": position.total,
                "practice": position.practice and position.practice.state,
                "practice_percent": position.practice and position.practice.best,
                "first_f1": first,
                "second_f1": second,
                "change": None if first is None or second is None or position.place != "finished" else second - first,
                "consented": consented.get(worker.pk),
                "last_answer": latest.get(worker.pk),
                "survey": survey[worker.pk],
            }
        )
    return rows


def learners(coaching: Coaching) -> list[dict[str, Any]]:
    workers = _annotators_and(coaching, Q(pk__in=coaching.learners.values("worker")))
    found = practices(coaching, workers)
    return [
        _who(worker) | {"state": each.state, "percents": each.percents, "best": each.best, "waived": each.waived}
        for worker, each in zip(workers, found.values(), strict=True)
    ]


def survey_counts(study: Study, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """For each question, how many gave each option or text."""
    summary = []
    for question in study.survey.template.questions if study.survey else ():
        given = [row["survey"][question["name"]] for row in rows if question["name"] in row["survey"]]
        counts = Counter(label for answer in given for label in answer)
        labels = question.get("options") or [label for label, _ in counts.most_common(10)]
        counted = [(label, counts[label]) for label in labels]
        summary.append({"prompt": question["prompt"], "answered": len(given), "counts": counted})
    return summary


def _annotators_and(owner: Study | Coaching, others: Q) -> list[Worker]:
    return list(
        owner.project.workers.filter(Q(role=Role.ANNOTATOR, user__isnull=False, only_job=None) | others).order_by("pk")
    )


def _who(worker: Worker) -> dict[str, Any]:
    return {"worker": worker.pk, "name": worker.name, "standing": worker.standing}


def _round_scores(study: Study) -> dict[tuple[int | None, int], float]:
    run = results.scores_run(study.project)
    if run is None:
        return {}
    answers = run.table("answers")
    answers = answers[answers["job_id"].isin([study.first_round_id or 0, study.second_round_id or 0])]
    return answers.groupby(["job_id", "worker_id"])["f1"].mean().dropna().to_dict()
