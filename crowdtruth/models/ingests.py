from django.db import models

from annotations.models import Activity, Project, Task, Upload


class Ingest(models.Model):
    """One run of a step that brings in or pre-processes text, images or video. Its activity has the parameters."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="ingests")
    step = models.CharField(max_length=30)
    activity = models.OneToOneField(Activity, models.RESTRICT, related_name="ingest")
    upload = models.ForeignKey(Upload, models.RESTRICT, null=True)
    task = models.ForeignKey(Task, models.RESTRICT, null=True)
    result = models.JSONField(null=True, help_text="What it added, its notes, and what it could not take.")
