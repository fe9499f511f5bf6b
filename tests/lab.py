"""A project to test on, built with the product's own functions."""

import datetime as dt
import uuid

import numpy as np
from django.db import transaction
from django.test import Client
from rest_framework.test import APIClient

from annotations import benchmarks, jobs, judgments, membership, runner
from annotations.curve_template import curve_template
from annotations.dispatch import next_turn
from annotations.models import Activity, Assignment, Channel, Role, Slot, Task, Template, Unit, User, Worker
from annotations.slots import recount

PASSWORD = "a long test password"


class Lab:
    def __init__(self, name="Lab"):
        founder = User.objects.create_user(f"{name.lower()}-admin", password=PASSWORD, is_superuser=True)
        self.admin = membership.create_project(founder, name=name)
        self.project = self.admin.project
        self.activity = Activity.objects.create(project=self.project, verb="test", agent=self.admin)
        self.template = curve_template(self.activity)

    def member(self, name, role=Role.ANNOTATOR):
        user = User.objects.create_user(name, password=PASSWORD)
        return Worker.objects.create(project=self.project, user=user, name=name, role=role)

    def days(self, count, name="Kettle", watts=None, first=dt.date(2021, 5, 1)):
        """Days of one channel. Unless `watts` is given, each has one burst, from minute 600 to 660."""
        channel = Channel.objects.create(project=self.project, name=name, appliance=name, activity=self.activity)
        units = []
        for day in (first + dt.timedelta(days=offset) for offset in range(count)):
            content = {"start": f"{day}T00:00:00+00:00", "clock": [[0, 0]]}
            unit = Unit(project=self.project, medium="curve", channel=channel, date=day, content=content)
            unit.activity = self.activity
            unit.set_watts(np.asarray([2] * 600 + [2000] * 60 + [2] * 780 if watts is None else watts, np.float32))
            units.append(unit)
        return Unit.objects.bulk_create(units)

    def texts(self, count):
        rows = [{"name": f"text {n}", "content": {"text": f"Sentence {n}."}} for n in range(count)]
        return Unit.objects.bulk_create(
            Unit(project=self.project, medium="text", activity=self.activity, length=11, **row) for row in rows
        )

    def ask(self, *questions, medium="text"):
        name = f"Template {self.project.templates.count()}"
        fields = {"name": name, "medium": medium, "questions": list(questions), "activity": self.activity}
        return Template.objects.create(project=self.project, **fields)

    def job(self, units, template=None, name="Job", **settings):
        ids = [unit.pk for unit in units]
        return jobs.create_job(self.activity, name, template or self.template, ids, in_order=True, **settings)

    def benchmark(self, units, gold=None, template=None, **fields):
        """With `gold`, it is pinned."""
        pinned = {} if gold is None else {"pinned": _answers(gold)}
        return benchmarks.mark(self.admin, template or self.template, units, **pinned, **fields)

    def work(self, job, worker, answer):
        """Answer whatever the dispatcher hands out next. Returns the assignment, or None if there was none."""
        assignment = next_turn(job, worker).assignment
        if assignment:
            judgments.submit(assignment, uuid.uuid4(), _answers(answer))
        return assignment

    def answer(self, job, worker, unit, answer, **telemetry):
        """Answer this very unit, or correct the answer. `answer` is ranges, or a dictionary by question."""
        assignment, new = Assignment.objects.get_or_create(job=job, worker=worker, unit=unit)
        if new:
            job.enrolments.get_or_create(worker=worker)
            with transaction.atomic():
                recount(Slot.objects.filter(job=job, unit=unit))
        return judgments.submit(assignment, uuid.uuid4(), _answers(answer), telemetry, correction=not new).judgment

    def run_tasks(self):
        """Run all background work, and fail if any of it does."""
        runner.finish(Task.objects.all())
        assert not list(Task.objects.filter(state="failed").values_list("title", "error"))

    def url(self, path=""):
        return f"/projects/{self.project.pk}/{path}"

    def api_url(self, path=""):
        return f"/api/v1{self.url(path)}"

    def api(self, worker=None):
        client = APIClient()
        client.force_authenticate((worker or self.admin).user)
        return client

    def client(self, worker=None):
        client = Client()
        client.force_login((worker or self.admin).user)
        return client


def _answers(answer):
    return answer if isinstance(answer, dict) else {"active": answer}
