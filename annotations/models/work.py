import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotations.models.jobs import Job
from annotations.models.people import Role, Standing, Worker
from annotations.models.provenance import Activity
from annotations.models.units import Unit

MEASURES = ("seconds", "toolbox_moves", "panel_moves", "week_moves", "toolbox_ms", "panel_ms", "week_ms")
"""The seven behavioural measures of the CAFED paper, section IV-A2."""


class Assignment(models.Model):
    class State(models.TextChoices):
        LEASED = "leased"
        EXPIRED = "expired", "Expired; its worker gets it back if the unit still has room"
        LAPSED = "lapsed", "Expired, and the unit went to others"
        SUBMITTED = "submitted"
        RETURNED = "returned", "Sent back for another look"
        SKIPPED = "skipped"

    id = models.UUIDField(primary_key=True, default=uuid.uuid7, editable=False)
    job = models.ForeignKey(Job, models.CASCADE, related_name="assignments", db_index=False)
    unit = models.ForeignKey(Unit, models.RESTRICT, related_name="assignments")
    worker = models.ForeignKey(Worker, models.RESTRICT, related_name="assignments", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.LEASED)
    hidden = models.BooleanField(default=False, help_text="Handed out as a benchmark, outside the unit's quota.")
    expires_at = models.DateTimeField(null=True, help_text="Set while it is leased.")
    previous = models.UUIDField(null=True, help_text="The assignment that the worker answered before this one.")
    suggestion = models.JSONField(null=True, help_text="The starting point that the worker was shown.")
    comment = models.TextField(blank=True, help_text="Why it was skipped or sent back.")
    bad_data = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "unit", "job"], name="never_twice")]
        indexes = [models.Index(fields=["job", "expires_at"]), models.Index(fields=["worker", "job", "state"])]


class JudgmentSet(models.QuerySet["Judgment"]):
    def counting(self) -> JudgmentSet:
        """Those that have a vote: not superseded, not late, and not by a banned worker."""
        return self.filter(current=True).exclude(worker__standing=Standing.BANNED)


class Judgment(models.Model):
    """Never edited: a correction is a new judgment, and this one stops being current."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="judgments")
    unit = models.ForeignKey(Unit, models.RESTRICT, related_name="judgments")
    worker = models.ForeignKey(Worker, models.RESTRICT, related_name="judgments", db_index=False)
    assignment = models.ForeignKey(Assignment, models.RESTRICT, null=True, related_name="judgments")
    activity = models.ForeignKey(Activity, models.RESTRICT, null=True, help_text="The import that brought it, if any.")
    key = models.UUIDField(default=uuid.uuid4, help_text="Made by the client, so that a retry counts once.")
    answers = models.JSONField()
    as_expert = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False, help_text="Given on a hidden benchmark.")
    suggested = models.BooleanField(default=False, help_text="The worker was shown a starting point.")
    current = models.BooleanField(default=True)
    late = models.BooleanField(default=False, help_text="Came after the unit had gone to others; it never counts.")
    supersedes = models.ForeignKey("self", models.RESTRICT, null=True)
    created = models.DateTimeField(default=timezone.now)

    seconds = models.FloatField(null=True)
    toolbox_moves = models.PositiveIntegerField(null=True)
    panel_moves = models.PositiveIntegerField(null=True)
    week_moves = models.PositiveIntegerField(null=True)
    toolbox_ms = models.PositiveIntegerField(null=True)
    panel_ms = models.PositiveIntegerField(null=True)
    week_ms = models.PositiveIntegerField(null=True)
    tools = models.JSONField(default=dict, help_text="How often each tool was used.")

    objects = JudgmentSet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["worker", "key"], name="counts_once"),
            models.UniqueConstraint(fields=["job", "unit", "worker"], condition=Q(current=True), name="one_vote"),
            models.CheckConstraint(
                condition=Q(assignment__isnull=False) | Q(activity__isnull=False), name="judgment_has_a_source"
            ),
        ]
        indexes = [
            models.Index(fields=["unit"], condition=Q(as_expert=True), name="experts_judgments"),
            models.Index(fields=["worker", "unit"], name="workers_judgments"),
        ]


class Decision(models.Model):
    """A change of a worker's role or standing. Its activity says who made it: a person, or the policy."""

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="decisions")
    old_role = models.CharField(max_length=20, choices=Role)
    role = models.CharField(max_length=20, choices=Role)
    old_standing = models.CharField(max_length=20, choices=Standing)
    standing = models.CharField(max_length=20, choices=Standing)
    reason = models.TextField(blank=True, max_length=2000)
    undoes = models.OneToOneField("self", models.RESTRICT, null=True, related_name="undone_by")
    activity = models.ForeignKey(Activity, models.RESTRICT)
