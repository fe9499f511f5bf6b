from django.db import models

from annotations.models import Worker


class Block(models.Model):
    """The verdict on a worker's n-th block of answers. It is given once, so that no correction can probe it."""

    class Verdict(models.TextChoices):
        UNPROVEN = "unproven"
        CAREFUL = "careful"
        SHARP = "sharp"

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="blocks", db_index=False)
    number = models.PositiveIntegerField(help_text="From 1.")
    verdict = models.CharField(max_length=10, choices=Verdict)
    judged = models.DateTimeField(help_text="The time of the last answer that the verdict rests on.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "number"], name="one_verdict")]


class Contender(models.Model):
    """That a worker chose to be on the leaderboard."""

    worker = models.OneToOneField(Worker, models.CASCADE, related_name="contender")
