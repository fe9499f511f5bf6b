"""A large simulated project, written straight into the database. Import it after Django has started."""

import datetime as dt
import uuid

import numpy as np
import orjson
from django.db import connection, transaction

from annotations import benchmarks, jobs, membership
from annotations.bulk import insert_rows
from annotations.curve_template import QUESTION, curve_template
from annotations.models import Activity, Channel, Judgment, Role, Unit, User, Worker
from annotations.slots import recount
from scoring.methods import simulation as sim

MIX = ["strong"] * 5 + ["average"] * 10 + ["weak"] * 3 + ["random", "lazy-threshold"]
EXPERTS = 3
FIRST_DAY = dt.date(2020, 1, 1)
DISTINCT_CURVES = 2000


@transaction.atomic
def build(workers=500, benchmarks_count=200, each=200, ordinary=0, seed=1):
    """Every worker answers `each` of the benchmarks, and three answer each of the `ordinary` units. Returns the job."""
    founder = User.objects.create_user(f"admin-{uuid.uuid4().hex[:8]}", is_superuser=True)
    admin = membership.create_project(founder, name="Simulated")
    activity = Activity.objects.create(project=admin.project, verb="simulate", agent=admin)
    days = sim.mixed_curves(min(benchmarks_count + ordinary, DISTINCT_CURVES), seed).days
    curves = sim.Curves([days[place % len(days)] for place in range(benchmarks_count + ordinary)])
    units = _units(activity, curves)
    job = jobs.create_job(activity, "Simulated", curve_template(activity), [unit.pk for unit in units])
    for level in ("easy", "medium", "difficult"):
        chosen = [unit for unit, day in zip(units[:benchmarks_count], days, strict=False) if day.difficulty == level]
        benchmarks.mark(admin, job.template, chosen, difficulty=level)

    names = ["expert"] * EXPERTS + [MIX[place % len(MIX)] for place in range(workers - EXPERTS)]
    members = Worker.objects.bulk_create(
        Worker(
            project=admin.project, name=f"sim-{name}-{place}", role=Role.EXPERT if place < EXPERTS else Role.ANNOTATOR
        )
        for place, name in enumerate(names)
    )
    unit, worker = sim.everyone_answers(benchmarks_count, workers)
    met = ((unit + worker) % benchmarks_count < each) | (worker < EXPERTS)
    more_units, more_workers = sim.some_answer(ordinary, workers, 3, seed)
    order = np.random.default_rng(seed).permutation(met.sum() + len(more_units))
    unit, worker = np.r_[unit[met], more_units + benchmarks_count][order], np.r_[worker[met], more_workers][order]

    people = [sim.PROFILES[name] for name in names]
    answers = sim.paint(curves, people, unit, worker, seed).marks.to_lists(len(unit))
    start = dt.datetime.now(dt.UTC) - dt.timedelta(days=14)
    step, prepare = dt.timedelta(days=14) / len(unit), connection.ops.adapt_datetimefield_value
    columns = sim.telemetry(people, worker, curves.difficulty[unit], seed).to_dict("list") | {
        "unit_id": np.array([each.pk for each in units])[unit].tolist(),
        "worker_id": np.array([each.pk for each in members])[worker].tolist(),
        "answers": (orjson.dumps({QUESTION: answer}).decode() for answer in answers),
        "as_expert": (worker < EXPERTS).tolist(),
        "hidden": (unit < benchmarks_count).tolist(),
        "key": (f"{row:032x}" for row in range(len(unit))),
        "created": (prepare(start + row * step) for row in range(len(unit))),
    }
    _insert(Judgment(job=job, activity=activity, answers={}), columns)
    recount(job.slots.all())
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return job


def _units(activity, curves):
    shared = {"project": activity.project, "activity": activity}
    channels = {name: Channel.objects.create(name=name, appliance=name, **shared) for name in sim.APPLIANCES}
    units = []
    for place, day in enumerate(curves.days):
        date = FIRST_DAY + dt.timedelta(days=place // len(channels))
        content = {"start": f"{date}T00:00:00+00:00", "clock": [[0, 0]]}
        units.append(Unit(medium="curve", channel=channels[day.appliance], date=date, content=content, **shared))
        units[-1].set_watts(day.watts.astype(np.float32))
    return Unit.objects.bulk_create(units, batch_size=500)


def _insert(example, columns):
    """Rows like `example` but for `columns`, in plain SQL: making a million model instances would take minutes."""
    fields = [field for field in example._meta.concrete_fields if not field.primary_key and field.column not in columns]
    same = tuple(field.get_db_prep_save(getattr(example, field.attname), connection) for field in fields)
    names = [*columns, *(field.column for field in fields)]
    insert_rows(example._meta.db_table, names, (row + same for row in zip(*columns.values(), strict=True)))
