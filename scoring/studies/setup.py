"""Setting a study up, changing it and deleting it."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max

from annotations import jobs
from annotations.errors import BadInput, Conflict
from annotations.kinds.base import Question
from annotations.models import Activity, Job, Medium, Template, Unit, Worker
from scoring.models import Coaching, Study
from scoring.studies import coaching as coachings
from scoring.studies.phases import create_phase, delete_phases

CONSENT = """\
We study how well people can label data, and whether a short lesson helps. Taking part is up to you.

- **What you do:** answer a few questions about yourself, and label some data.
- **What we keep:** your answers, the time that they took, and how you used the tools, under your account's name.
- **Who sees it:** only this project's researchers see your survey answers. Its experts also see your labels.
- **Stopping:** you can leave whenever you like, and need give no reason. If you withdraw, your answers are erased.
"""
FIRST_INSTRUCTIONS = """\
Mark the minutes in which the appliance is **active**, and leave the rest **idle**. Use your own judgment.

If it is never active, choose **Idle all day**.
"""
SURVEY_INSTRUCTIONS = "Tell us a little about yourself. Only this project's researchers see your answers."


@transaction.atomic
def create(
    by: Worker,
    name: str,
    *,
    asks_everyone: bool = True,
    consent: str = "",
    survey: Sequence[Question] = (),
    template: Template | None = None,
    units: Sequence[Unit] = (),
    first_round: bool = True,
    first_instructions: str = "",
    second_round: bool = True,
    lessons: bool = False,
    practice: Sequence[Unit] = (),
    repeats_practice: bool = False,
    **coaching: Any,
) -> Study:
    """`units` are the benchmarks of both rounds; `coaching` holds further fields of a `Coaching`."""
    tested, coached = first_round or second_round, lessons or bool(practice)
    if not (survey or tested or coached):
        raise BadInput("A study needs a survey, a round or coaching.")
    if coaching.get("pass_percent") and not practice:
        raise BadInput("A passing score needs practice units to earn it on.")
    activity = Activity.objects.create(project=by.project, verb="set up a study", agent=by)
    study = Study(project=by.project, name=name, consent=consent, activity=activity)
    study.asks_everyone, study.repeats_practice = asks_everyone, repeats_practice
    if survey:
        unit = Unit.objects.create(project=by.project, medium=Medium.NONE, name=f"{name}: survey", activity=activity)
        asked = _survey_template(activity, unit.name, survey)
        study.survey = create_phase(activity, unit.name, asked, [unit.pk], purpose=Job.Purpose.SURVEY)
    if tested or coached:
        if template is None:
            raise BadInput("Say which template the rounds and the coaching use.")
        ids = _round_units(template, units, practice, repeats_practice) if tested else []
        if first_round:
            study.first_round = create_phase(
                activity, f"{name}: first round", template, ids, instructions=first_instructions
            )
        if coached:
            study.coaching = coachings.create(by, name, template, practice, lessons=lessons, **coaching)
        if second_round:
            study.second_round = create_phase(activity, f"{name}: second round", template, ids)
    study.save()
    return study


@transaction.atomic
def change(by: Worker, study: Study, survey: Sequence[Question] | None = None, **fields: Any) -> Study:
    """Its own fields and, until someone has answered them, the survey's questions."""
    if survey is not None and survey != (study.survey.template.questions if study.survey else []):
        if not (survey and study.survey):
            raise Conflict("A study keeps the phases that it was set up with. Set up a new one to change them.")
        if study.survey.judgments.exists():
            raise Conflict("Someone has answered the survey, so its questions cannot change any more.")
        activity = Activity.objects.create(project=by.project, verb="change a survey", agent=by)
        jobs.change_job(study.survey, template=_survey_template(activity, study.survey.template.name, survey))
    for name, value in fields.items():
        setattr(study, name, value)
    study.save()
    if "state" in fields:
        Job.objects.filter(pk__in=job_ids(study)).update(state=study.state)
    return study


@transaction.atomic
def delete(study: Study) -> None:
    phases, coaching = job_ids(study), study.coaching_id
    forms = list(Unit.objects.filter(medium=Medium.NONE, slots__job=study.survey_id or 0).values_list("pk", flat=True))
    name = study.survey.template.name if study.survey else ""
    study.delete()
    delete_phases(phases)
    Coaching.objects.filter(pk=coaching or 0).delete()
    Unit.objects.filter(pk__in=forms).delete()
    study.project.templates.filter(name=name, medium=Medium.NONE, jobs=None).delete()


def job_ids(study: Study) -> list[int]:
    tries = study.coaching.tries.values_list("job", flat=True) if study.coaching else []
    return [job for job in (study.survey_id, study.first_round_id, *tries, study.second_round_id) if job]


def _survey_template(activity: Activity, name: str, questions: Sequence[Question]) -> Template:
    newest = activity.project.templates.filter(name=name).aggregate(version=Max("version", default=0))["version"]
    return activity.project.templates.create(
        name=name,
        version=newest + 1,
        medium=Medium.NONE,
        instructions=SURVEY_INSTRUCTIONS,
        questions=questions,
        activity=activity,
    )


def _round_units(template: Template, units: Sequence[Unit], practice: Sequence[Unit], repeats: bool) -> list[int]:
    if not units:
        raise BadInput("Choose the benchmarks for the rounds, or leave both rounds out.")
    is_practice = dict(template.benchmarks.filter(current=True).values_list("unit", "practice"))
    practised = set(practice)
    for unit in units:
        if unit.pk not in is_practice:
            raise BadInput(f"{unit} is not a benchmark of “{template}”, so answers on it could not be scored.")
        if (is_practice[unit.pk] or unit in practised) and not repeats:
            raise BadInput(
                f"{unit} is a practice unit, so its gold is shown. Take it out of the rounds, or repeat practice "
                "units on purpose."
            )
    return list(dict.fromkeys(unit.pk for unit in units))
