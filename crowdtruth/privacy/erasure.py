"""Erases who a worker is. Their judgments stay, under the pseudonym that exports have always used."""

import re

from django.db import transaction
from django.db.models import Q, QuerySet

from annotations.errors import Conflict
from annotations.models import Activity, Assignment, Decision, Job, Role, Slot, User, Worker
from annotations.models.people import STOPPED
from annotations.slots import recount
from annotations.tasks import request_run
from crowdtruth.models import Participant
from crowdtruth.platforms.base import forget
from scoring.exports.making import discard
from scoring.models import Contender

SHORTEST_NAME = 3
"""Shorter names are not looked for in what others wrote: they are ordinary words too often."""


@transaction.atomic
def erase_account(user: User) -> None:
    site_admins = User.objects.select_for_update(no_key=True).filter(is_superuser=True).order_by("pk")
    if user.is_superuser and list(site_admins) == [user]:
        raise Conflict(
            "You are the site's only admin. Make another first, on the server: “cafed manage createsuperuser”."
        )
    for worker in user.memberships.select_related("project").order_by("project"):
        erase_worker(worker, by=worker)
    User.objects.filter(pk=user.pk).delete()


@transaction.atomic
def erase_worker(worker: Worker, by: Worker) -> None:
    """In one project. A member keeps their account; a participant's exists for this job alone, and goes too."""
    project, participant = worker.project, Participant.objects.filter(worker=worker).first()
    if not (worker.user_id or participant):
        raise Conflict("This worker has been erased already, or came from an imported file, which is kept as it was.")
    _keep_an_admin(worker)
    Worker.objects.filter(pk=worker.pk).update(name=worker.pseudonym, user=None, flag="")
    project.invitations.filter(creator=worker.user_id).delete()
    Contender.objects.filter(worker=worker).delete()
    if participant:
        forget(participant)
        User.objects.filter(pk=worker.user_id or 0).delete()

    _erase_words(worker)
    surveys = project.jobs.filter(purpose=Job.Purpose.SURVEY)
    worker.judgments.filter(job__in=surveys).delete()
    leases = worker.assignments.filter(state=Assignment.State.LEASED)
    units = list(leases.values_list("unit", flat=True))
    leases.update(state=Assignment.State.EXPIRED, expires_at=None)
    recount(Slot.objects.filter(Q(unit__in=units) | Q(job__in=surveys)))
    project.runs.filter(job__in=surveys).delete()
    for export in project.exports.filter(activity__parameters__real_names=True):
        discard(export)

    Activity.objects.create(project=project, verb="erase personal data", agent=by, inputs={"worker": worker.pk})
    request_run(project.pk)


def _keep_an_admin(worker: Worker) -> None:
    """Locks the admins and the worker as a decision does, so that two admins cannot leave at the same moment."""
    involved = worker.project.workers.filter(Q(role=Role.ADMIN) | Q(pk=worker.pk))
    locked = involved.select_for_update(no_key=True).order_by("pk")
    if not any(each != worker and each.user_id and each.standing not in STOPPED for each in locked):
        raise Conflict(f"“{worker.project.name}” needs an admin. Make someone else an admin first, or delete it.")


def _erase_words(worker: Worker) -> None:
    """What they wrote and what was written about them goes. Where others' records name them, the pseudonym stands."""
    project = worker.project
    returned = project.activities.filter(verb="send an answer back")
    judgments = set(worker.judgments.values_list("pk", flat=True))
    theirs = [pk for pk, inputs in returned.values_list("pk", "inputs") if inputs["judgment"] in judgments]
    returned.filter(pk__in=theirs).update(parameters={})
    worker.assignments.exclude(comment="").update(comment="")
    worker.decisions.update(reason="")
    if len(worker.name) >= SHORTEST_NAME:
        _rename(worker, project.workers.all(), "flag")
        _rename(worker, Decision.objects.filter(worker__project=project), "reason")
        _rename(worker, project.tasks.all(), "error")


def _rename(worker: Worker, rows: QuerySet, field: str) -> None:
    name = re.compile(rf"(?<![\w@-]){re.escape(worker.name)}(?![\w@-])", re.IGNORECASE)
    for pk, text in list(rows.filter(**{f"{field}__icontains": worker.name}).values_list("pk", field)):
        rows.filter(pk=pk).update(**{field: name.sub(worker.pseudonym, text)})
