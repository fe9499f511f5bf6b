from functools import cache
from importlib.metadata import version

from django.db import models

from annotations.models.people import Project, Worker


@cache
def software_version() -> str:
    return version("cafed")


class Activity(models.Model):
    """What made something that was imported, derived or decided. Without an agent, the software acted by itself."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="activities")
    verb = models.CharField(max_length=50)
    agent = models.ForeignKey(Worker, models.RESTRICT, null=True)
    software = models.CharField(max_length=50, default=software_version)
    parameters = models.JSONField(default=dict)
    inputs = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)
