"""A large simulated project, written straight into the database. Import it after Django has started."""

import datetime as dt
import uuid
from itertools import cycle

import numpy as np
import orjson
from django.db import connection, transaction

from annotations import benchmarks, jobs, membership
from annotations.bulk import insert, insert_rows
from annotations.curve_template import QUESTION, curve_template
from annotations.models import Activity, Assignment, Channel, Enrolment, Judgment, Role, Unit, User, Worker
from annotations.models.units import pack_watts
from scoring.methods import simulation as sim

MIX = ["strong"] * 5 + ["average"] * 10 + ["weak"] * 3 + ["random", "lazy-threshold"]
EXPERTS = 3
FIRST_DAY = dt.date(2020, 1, 1)
DISTINCT_CURVES = 2000


@transaction.atomic
def build(workers=500, benchmarks_count=200, each=200, ordinary=0, unanswered=0, mix=MIX, seed=1):
    """Every worker answers `each` of the benchmarks, and three answer each of the `ordinary` units. Returns the job."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL session_replication_role = replica")  # Checking the keys takes minutes.
    founder = User.objects.create_user(f"admin-{uuid.uuid4().hex[:8]}", is_superuser=True)
    admin = membership.create_project(founder, name="Simulated")
    activity = Activity.objects.create(project=admin.project, verb="simulate", agent=admin)
    days = simulated_days(benchmarks_count + ordinary + unanswered, seed)
    curves, units = sim.Curves(days), _units(activity, days)
    job = jobs.create_job(activity, "Simulated", curve_template(activity), units)
    for level in ("easy", "medium", "difficult"):
        chosen = [unit for unit, day in zip(units[:benchmarks_count], days, strict=False) if day.difficulty == level]
        benchmarks.mark(admin, job.template, list(Unit.objects.filter(pk__in=chosen)), difficulty=level)

    names = ["expert"] * EXPERTS + [mix[place % len(mix)] for place in range(workers - EXPERTS)]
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
        "unit_id": np.array(units)[unit].tolist(),
        "worker_id": np.array([each.pk for each in members])[worker].tolist(),
        "answers": (orjson.dumps({QUESTION: answer}).decode() for answer in answers),
        "as_expert": (worker < EXPERTS).tolist(),
        "hidden": (unit < benchmarks_count).tolist(),
        "key": [uuid.uuid4().hex for _ in unit],
        "assignment_id": [uuid.uuid7().hex for _ in unit],
        "created": [prepare(start + row * step) for row in range(len(unit))],
    }
    leases = {name: columns[name] for name in ("unit_id", "worker_id", "hidden", "created")}
    _insert(Assignment(job=job, state=Assignment.State.SUBMITTED), leases | {"id": columns["assignment_id"]})
    _insert(Judgment(job=job, answers={}), columns)
    insert(Enrolment(job=job), worker_id=[each.pk for each in members], done=np.bincount(worker).tolist())
    if ordinary:
        job.slots.filter(unit__gte=units[benchmarks_count], unit__lte=units[-1 - unanswered]).update(done=3, taken=3)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return job


def simulated_days(count, seed=1):
    days = sim.mixed_curves(min(count, DISTINCT_CURVES), seed).days
    return [days[place % len(days)] for place in range(count)]


def day_of(place):
    return FIRST_DAY + dt.timedelta(days=place // len(sim.APPLIANCES))


def _units(activity, days):
    """Returns their ids."""
    shared = {"project": activity.project, "activity": activity}
    channels = {name: Channel.objects.create(name=name, appliance=name, **shared).pk for name in sim.APPLIANCES}
    packed = [pack_watts(day.watts.astype(np.float32)) for day in days[:DISTINCT_CURVES]]
    dates = [day_of(place) for place in range(len(days))]
    insert(
        Unit(medium="curve", **shared),
        channel_id=(channels[day.appliance] for day in days),
        date=dates,
        content=({"start": f"{date}T00:00:00+00:00", "clock": [[0, 0]]} for date in dates),
        **{name: cycle([each[name] for each in packed]) for name in packed[0]},
    )
    return list(activity.project.units.order_by("pk").values_list("pk", flat=True))


def _insert(example, columns):
    """Rows like `example` but for `columns`, in plain SQL: making a million model instances would take minutes."""
    fields = [field for field in example._meta.concrete_fields if not field.primary_key and field.column not in columns]
    same = tuple(field.get_db_prep_save(getattr(example, field.attname), connection) for field in fields)
    names = [*columns, *(field.column for field in fields)]
    insert_rows(example._meta.db_table, names, (row + same for row in zip(*columns.values(), strict=True)))
