from django.db import models

from annotations.models.provenance import Activity
from annotations.models.units import Unit


class Finding(models.Model):
    """What a pre-processing step found in a unit. Units can be filtered by it."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="findings")
    group = models.CharField(max_length=100, help_text="Running a step again replaces the findings of its group.")
    name = models.CharField(max_length=100)
    value = models.FloatField(help_text="A count or a confidence.")
    detail = models.JSONField(null=True, help_text="Where in the unit.")
    activity = models.ForeignKey(Activity, models.RESTRICT)
