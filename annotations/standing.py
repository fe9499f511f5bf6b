"""Decisions about workers. Each is on record, takes effect at once, and can be undone."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotations.errors import Conflict
from annotations.models import Activity, Assignment, Decision, Invitation, Judgment, Role, Slot, Standing, Worker
from annotations.models.people import STOPPED
from annotations.slots import recount
from annotations.tasks import request_run


@transaction.atomic
def decide(
    workers: Sequence[Worker],
    by: Worker | None,
    *,
    role: str | None = None,
    standing: str | None = None,
    reason: str = "",
    undoes: Decision | None = None,
) -> list[Decision]:
    """Change the role or standing of workers of one project. Without `by`, it is the policy that decides.

    With neither a role nor a standing, the decision is to leave them as they are, which dismisses their flags.
    """
    project = workers[0].project
    # A person's decision locks the admins too, or two of them could remove each other at the same moment.
    admins = project.workers.filter(role=Role.ADMIN)
    involved = project.workers.filter(pk__in=[worker.pk for worker in workers]) | (admins if by else admins.none())
    locked = {worker.pk: worker for worker in involved.select_for_update(no_key=True).order_by("pk")}

    changes = [
        Decision(
            worker=worker,
            old_role=worker.role,
            role=role or worker.role,
            old_standing=worker.standing,
            standing=standing or worker.standing,
            reason=reason,
            undoes=undoes,
        )
        for worker in (locked[pk] for pk in dict.fromkeys(worker.pk for worker in workers))
        if role is standing is None or role not in (None, worker.role) or standing not in (None, worker.standing)
    ]
    if changes:
        activity = Activity.objects.create(project=project, verb="decide", agent=by)
        for decision in changes:
            decision.activity = activity
            _apply(decision)
        if not admins.exclude(standing__in=STOPPED).filter(user__isnull=False).exists():
            raise Conflict("A project needs an admin. Make someone else an admin first.")
        request_run(project.pk)
    return changes


def promote(workers: Sequence[Worker], by: Worker, reason: str = "") -> list[Decision]:
    """Make experts of the annotators among them. The others have that role or a higher one already."""
    annotators = [worker for worker in workers if worker.role == Role.ANNOTATOR]
    if not annotators:
        raise Conflict("Only annotators can be promoted to expert.")
    return decide(annotators, by, role=Role.EXPERT, reason=reason)


@transaction.atomic
def undo_all(decisions: Sequence[Decision], by: Worker, reason: str = "") -> list[Decision]:
    """All of them, or none."""
    return [undo(decision, by, reason) for decision in sorted(set(decisions), key=lambda each: each.worker_id)]


@transaction.atomic
def undo(decision: Decision, by: Worker, reason: str = "") -> Decision:
    worker = decision.worker
    Decision.objects.select_for_update(no_key=True).get(pk=decision.pk)  # A second undo waits, and then finds this one.
    if worker.decisions.filter(pk__gt=decision.pk).exists():
        raise Conflict(f"There is a later decision about {worker.name}. Undo that one, or make a new decision.")
    role = decision.old_role if decision.role != decision.old_role else None
    standing = decision.old_standing if decision.standing != decision.old_standing else None
    changes = decide([worker], by, role=role, standing=standing, reason=reason, undoes=decision)
    if not changes:
        raise Conflict("This decision has just been undone.")
    return changes[0]


def _apply(decision: Decision) -> None:
    worker = decision.worker
    worker.role, worker.standing, worker.flag = decision.role, decision.standing, ""
    worker.save(update_fields=["role", "standing", "flag"])
    decision.save()
    if worker.standing == Standing.BANNED or Role.values.index(worker.role) < Role.values.index(decision.old_role):
        # Or they could come back, under another name, through a link that they made earlier.
        Invitation.objects.filter(project=worker.project_id, creator=worker.user_id).delete()

    if not worker.is_stopped and decision.old_standing != Standing.BANNED:
        return
    leases = worker.assignments.filter(state=Assignment.State.LEASED)
    units = list(leases.values_list("unit", flat=True)) if worker.is_stopped else []
    leases.filter(unit__in=units).update(state=Assignment.State.EXPIRED, expires_at=None)
    slots = Slot.objects.filter(unit__in=units)
    if Standing.BANNED in (decision.old_standing, decision.standing):
        answered = Judgment.objects.filter(worker=worker, job=OuterRef("job"), unit=OuterRef("unit"))
        slots |= Slot.objects.filter(Exists(answered), unit__in=worker.judgments.values("unit"))
    recount(slots)
