import uuid
import zlib
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db import models
from django.db.models import Q

from annotations.models.people import Project, Worker
from annotations.models.provenance import Activity
from annotations.models.tasks import Task

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Medium(models.TextChoices):
    CURVE = "curve"
    TEXT = "text"
    IMAGE = "image"
    VIDEO = "video"
    NONE = "none"


class Published[M: models.Model](models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(published=True)


class Channel(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="channels")
    household = models.CharField(max_length=200, blank=True)
    name = models.CharField(max_length=200)
    appliance = models.CharField("appliance type", max_length=100, blank=True)
    source = models.TextField(help_text="What the meter file called it.")
    activity = models.ForeignKey(Activity, models.RESTRICT)
    published = models.BooleanField(default=True, help_text="False until its import has finished.")

    objects = Published["Channel"]()
    with_unpublished = models.Manager["Channel"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "household", "name"], condition=Q(published=True), name="channel_names_differ"
            )
        ]

    def __str__(self) -> str:
        return f"{self.household} · {self.name}" if self.household else self.name


class Unit(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="units")
    medium = models.CharField(max_length=10, choices=Medium)
    name = models.CharField(max_length=200, blank=True, help_text="Its name elsewhere. Curves go by channel and date.")
    channel = models.ForeignKey(Channel, models.CASCADE, null=True, related_name="units", db_index=False)
    date = models.DateField(null=True)
    length = models.PositiveIntegerField(
        default=0, help_text="Minutes of a curve, characters of a text, tenths of a second."
    )
    covered = models.PositiveIntegerField(default=0, help_text="How much of the length has data.")
    gaps = models.JSONField(default=list, help_text="Half-open ranges without data.")
    content = models.JSONField(default=dict, help_text="For a curve, its `start` and `clock`.")
    form = models.CharField(max_length=20, blank=True, help_text="What it is within its medium, such as a sentence.")
    offers = models.CharField(max_length=200, blank=True, help_text="The names of its highlights and fields.")
    features = models.JSONField(default=dict, help_text="What pre-processing found out. Annotators never see it.")
    hash = models.CharField(max_length=32, blank=True, help_text="Of the content, so that nothing is stored twice.")
    file = models.FileField(max_length=200, blank=True, help_text="The picture or video as browsers get it.")
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="children")
    activity = models.ForeignKey(Activity, models.RESTRICT)
    published = models.BooleanField(default=True, help_text="False until its import has finished.")
    readings = models.BinaryField(default=b"", help_text="Watts per minute: little-endian float32, zlib-compressed.")

    objects = Published["Unit"]()
    with_unpublished = models.Manager["Unit"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "date"], name="one_unit_per_day")]
        indexes = [
            models.Index(fields=["hash"]),
            models.Index(fields=["project", "medium"], condition=Q(published=True), name="units_by_medium"),
            models.Index(fields=["project"], condition=Q(published=False), name="unpublished_units"),
        ]

    def __str__(self) -> str:
        return f"{self.channel} · {self.date}" if self.medium == Medium.CURVE else self.name or f"Unit {self.pk}"

    @property
    def watts(self) -> NDArray[np.float32]:
        return unpack_watts(self.readings)

    def set_watts(self, watts: NDArray[np.float32]) -> None:
        vars(self).update(pack_watts(watts))


def pack_watts(watts: NDArray[np.float32]) -> dict[str, Any]:
    """The fields of a unit that hold this curve."""
    missing = np.isnan(watts)
    covered = len(watts) - int(np.count_nonzero(missing))
    gaps = np.flatnonzero(np.diff(missing, prepend=0, append=0)).reshape(-1, 2).tolist() if missing.any() else []
    readings = zlib.compress(watts.astype("<f4").tobytes(), 1)
    return {"length": len(watts), "covered": covered, "gaps": gaps, "readings": readings}


def unpack_watts(readings: bytes | memoryview) -> NDArray[np.float32]:
    return np.frombuffer(zlib.decompress(readings), "<f4")


class Upload(models.Model):
    """Files on their way in. They are kept, so that every unit can be traced to them."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    uploader = models.ForeignKey(Worker, models.RESTRICT)
    content = models.CharField(max_length=20, default="readings", help_text="What the files hold.")
    name = models.CharField(max_length=200)
    files = models.JSONField(help_text="The path and size of each.")
    options = models.JSONField(default=dict)
    preview = models.JSONField(null=True)
    confirmed = models.BooleanField(default=False)
    result = models.JSONField(null=True, help_text="What the import added, once it has.")
    task = models.ForeignKey(Task, models.SET_NULL, null=True)
    created = models.DateTimeField(auto_now_add=True)

    @property
    def state(self) -> str:
        if self.result is not None:
            return "imported"
        if self.task and self.task.is_pending:
            return "importing" if self.confirmed else "reading"
        if self.task and self.task.state == Task.State.FAILED:
            return "failed"
        return "asking" if self.preview and "question" in self.preview else "ready"
