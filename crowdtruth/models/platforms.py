import secrets

from django.db import models

from annotations.models import Activity, Job, Project, Task, Worker


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Recruitment(models.Model):
    """A job's offer on one platform."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="recruitments")
    platform = models.CharField(max_length=30)
    slug = models.CharField(max_length=40, unique=True, default=new_secret, help_text="Its part of a public address.")
    settings = models.JSONField(default=dict)
    secret = models.TextField(
        blank=True, help_text="Another service's token, or a signing key. It is never shown again."
    )
    remote = models.JSONField(default=dict, help_text="What the platform last said.")
    is_open = models.BooleanField(default=True)
    task = models.ForeignKey(Task, models.SET_NULL, null=True)
    activity = models.ForeignKey(Activity, models.RESTRICT)


class Participant(models.Model):
    recruitment = models.ForeignKey(Recruitment, models.CASCADE, related_name="participants")
    name = models.CharField(max_length=200, help_text="Their id on the platform.")
    worker = models.OneToOneField(Worker, models.CASCADE, null=True, related_name="participant")
    released = models.BooleanField(default=False, help_text="The next browser that gives this id may go on as them.")
    completed = models.DateTimeField(null=True)
    submission = models.CharField(max_length=100, blank=True)
    status = models.CharField(max_length=50, blank=True, help_text="Of their submission on the platform.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recruitment", "name"], name="one_participant_per_id")]


class ErasedId(models.Model):
    """That someone with this platform id had their data erased."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="erased_ids")
    digest = models.CharField(max_length=64)
