from django.db import models

from annotations.models import Activity, Job, Unit


class Settlement(models.Model):
    """An expert's ruling on a unit of a job. The latest one is the unit's label, whatever the crowd said."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="settlements")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="settlements")
    answers = models.JSONField(null=True, help_text="Null withdraws the ruling before it.")
    comment = models.TextField(blank=True, max_length=2000)
    activity = models.ForeignKey(Activity, models.RESTRICT)
