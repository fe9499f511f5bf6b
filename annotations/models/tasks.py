import time

from django.db import models
from django.utils import timezone

from annotations.models.people import Project


class Lane(models.TextChoices):
    """Each lane has its own runners, so that long work cannot hold up the policy."""

    QUICK = "quick"
    SLOW = "slow"


class Task(models.Model):
    """Background work: a call of `function(task, **arguments)`."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    title = models.CharField(max_length=200)
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    lane = models.CharField(max_length=10, choices=Lane)
    group = models.CharField(max_length=100, help_text="Tasks of one group run one at a time.")
    merges = models.BooleanField(default=False, help_text="One run serves all that wait in the group.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due = models.DateTimeField(default=timezone.now, help_text="When it may start; once done, when its group may.")
    attempts = models.PositiveSmallIntegerField(default=0)
    heartbeat = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    _reported = 0.0

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group"], condition=models.Q(state="running"), name="one_task_per_group")
        ]
        indexes = [models.Index(fields=["state", "due"]), models.Index(fields=["group", "state"])]

    @property
    def is_pending(self) -> bool:
        return self.state in (self.State.WAITING, self.State.RUNNING)

    def report(self, share: float) -> None:
        """Record the share done. Cheap enough to call often."""
        if time.monotonic() - self._reported > 0.25:
            self._reported = time.monotonic()
            Task.objects.filter(pk=self.pk).update(progress=share)
