import datetime as dt

import numpy as np
import pytest

from annotations.models import Judgment, Role
from scoring.methods import simulation as sim

CROWD = ["expert", "expert", "strong", "strong", "average", "weak", "random", "all-idle"]
START = dt.datetime(2026, 3, 2, 9, tzinfo=dt.UTC)


@pytest.fixture
def crowd(lab):
    """Simulated workers by name, who have each answered nine benchmarks in an order of their own, a minute apart."""
    curves, units = sim.mixed_curves(9, seed=4), lab.days(9)
    job = lab.job(units, judgments_per_unit=None)
    for unit, day in zip(units, curves.days, strict=True):
        lab.benchmark([unit], day.truth, difficulty=day.difficulty)
    people = [sim.PROFILES[name] for name in CROWD]
    workers = [
        lab.member(f"{name}-{number}", Role.EXPERT if name == "expert" else Role.ANNOTATOR)
        for number, name in enumerate(CROWD)
    ]
    place, worker = sim.everyone_answers(9, len(CROWD))
    unit = np.random.default_rng(1).random((9, len(CROWD))).argsort(axis=0).ravel()
    answers = sim.paint(curves, people, unit, worker, 1).marks.to_lists(len(unit))
    measures = sim.telemetry(people, worker, curves.difficulty[unit], 1).to_dict("records")
    for row, answer in enumerate(answers):
        judgment = lab.answer(job, workers[worker[row]], units[unit[row]], answer, **measures[row])
        Judgment.objects.filter(pk=judgment.pk).update(created=START + dt.timedelta(minutes=int(place[row])))
    return {each.name: each for each in workers}


@pytest.fixture
def run(lab):
    """Runs an experiment through the API and returns it, with its tables."""

    def run(kind, **parameters):
        started = lab.api().post(lab.api_url("experiments/"), {"kind": kind, **parameters})
        assert (started.status_code, started.data.get("state")) == (201, "waiting"), started.data
        lab.run_tasks()
        return lab.api().get(lab.api_url(f"experiments/{started.data['id']}/")).json()

    return run
