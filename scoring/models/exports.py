import uuid

from django.db import models

from annotations.models import Activity, Job, Project, Task


class Export(models.Model):
    """A file that was asked for. Its activity says by whom, when and with which options."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="exports")
    job = models.ForeignKey(Job, models.CASCADE, null=True)
    name = models.CharField(max_length=200)
    rows = models.PositiveBigIntegerField(null=True)
    size = models.PositiveBigIntegerField(null=True, help_text="In bytes.")
    card = models.JSONField(default=list, help_text="The data card, as pairs of a heading and a text.")
    task = models.ForeignKey(Task, models.SET_NULL, null=True)
    activity = models.ForeignKey(Activity, models.RESTRICT)

    @property
    def folder(self) -> str:
        return f"exports/{self.pk}"

    @property
    def path(self) -> str:
        """In the storage."""
        return f"{self.folder}/{self.name}"

    @property
    def state(self) -> str:
        if self.size is not None:
            return "ready"
        return "writing" if self.task and self.task.is_pending else "failed"
