"""A study that visitors can join, and two simulated participants who are at different points of it."""

import uuid
from collections.abc import Sequence

from django.db import transaction

from annotations import benchmarks, judgments
from annotations.curve_template import QUESTION
from annotations.dispatch import next_turn
from annotations.models import Template, Unit, Worker
from cafed.demo.crowd import add_member, work
from scoring.methods.simulation import PROFILES, Curves
from scoring.models import Consent, Study
from scoring.studies import participation, setup, survey

ROUND, PRACTICE = 5, 3
PARTICIPANTS = {
    "sim-participant-1": ("weak", "average", "strong"),
    "sim-participant-2": ("average",),
}
"""Who each one is like in the first round, in practice and in the second round, as far as they have come."""


def set_study_up(by: Worker, template: Template, units: Sequence[Unit], curves: Curves) -> Study:
    """Its rounds take benchmarks from across the channels. Its practice units get the simulator's truth as gold."""
    marked = set(template.benchmarks.filter(current=True).values_list("unit", flat=True))
    tested = [unit for unit in units if unit.pk in marked]
    others = {
        day.appliance: (unit, day)
        for unit, day in zip(units, curves.days, strict=True)
        if day.truth and unit.pk not in marked
    }
    practice = list(others.values())[-PRACTICE:]
    for unit, day in practice:
        benchmarks.mark(by, template, [unit], pinned={QUESTION: day.truth}, difficulty=day.difficulty, note=day.note)
    return setup.create(
        by,
        "Does coaching help?",
        asks_everyone=False,
        consent=setup.CONSENT,
        survey=survey.parse(survey.DEFAULT),
        template=template,
        units=tested[:: len(tested) // ROUND],
        first_instructions=setup.FIRST_INSTRUCTIONS,
        lessons=True,
        practice=[unit for unit, _ in practice],
    )


@transaction.atomic
def take_part(study: Study, units: Sequence[Unit], curves: Curves, seed: int) -> None:
    assert study.survey
    for number, (name, profiles) in enumerate(PARTICIPANTS.items()):
        worker = add_member(study.project, name)
        participation.answer(study, worker, Consent.Answer.AGREED)
        participation.proceed(study, worker)
        form = next_turn(study.survey, worker).assignment
        assert form
        asked = [question for question in study.survey.template.questions if "options" in question]
        judgments.submit(form, uuid.uuid4(), {each["name"]: [each["options"][number]] for each in asked})
        for phase, profile in enumerate(profiles):
            position = participation.proceed(study, worker)
            job = study.project.jobs.get(pk=position.job or 0)
            work(job, {worker: PROFILES[profile]}, units, curves, position.total, seed + 3 * number + phase)
