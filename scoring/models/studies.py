from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from annotations.models import Activity, Job, Project, Template, Unit, Worker


class Coaching(models.Model):
    """Lessons, and then practice units whose gold is shown. Either may be left out."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="coachings")
    name = models.CharField(max_length=150)
    template = models.ForeignKey(Template, models.RESTRICT)
    lessons = models.BooleanField(
        "teach the five lessons", default=True, help_text="Appliance type, standby, repetition, context and noise."
    )
    units = models.ManyToManyField(Unit, related_name="coachings")
    units_per_try = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="With fewer than you tick, another try brings other units. Empty means all of them.",
    )
    pass_percent = models.PositiveIntegerField(
        "passing score in percent",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="The mean F1 that a try must reach; a skipped unit scores 0. Empty means that finishing is enough.",
    )
    most_tries = models.PositiveIntegerField(
        "tries allowed", default=3, validators=[MinValueValidator(1), MaxValueValidator(20)]
    )
    activity = models.ForeignKey(Activity, models.RESTRICT)

    def __str__(self) -> str:
        return self.name


class Try(models.Model):
    """Nobody answers a unit twice in one job, so everyone's first try is one job, everyone's second another."""

    coaching = models.ForeignKey(Coaching, models.CASCADE, related_name="tries")
    number = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.CASCADE, related_name="practice_try")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["coaching", "number"], name="tries_differ")]


class Learner(models.Model):
    """That a worker went on from a coaching's lessons."""

    coaching = models.ForeignKey(Coaching, models.CASCADE, related_name="learners")
    worker = models.ForeignKey(Worker, models.CASCADE)
    percents = models.JSONField(default=list, help_text="The score of each finished try, as they were told it.")
    passed = models.BooleanField(default=False, help_text="Set when they go on, so that no later change undoes it.")
    waiver = models.ForeignKey(Activity, models.RESTRICT, null=True, help_text="Who let them through without passing.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["coaching", "worker"], name="one_learner")]


class Requirement(models.Model):
    """That a job admits only those who have passed a coaching."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="requirement")
    coaching = models.ForeignKey(Coaching, models.CASCADE, related_name="requirements")


class Study(models.Model):
    """Consent, a survey, a first round, coaching and a second round, in this order. Any may be missing."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=150)
    state = models.CharField(
        max_length=10, choices=Job.State, default=Job.State.OPEN, help_text="A paused study hands out nothing."
    )
    consent = models.TextField(blank=True, max_length=20_000, help_text="Markdown. Empty leaves this phase out.")
    asks_everyone = models.BooleanField(
        "ask every annotator",
        default=True,
        help_text="“Start labelling” leads them here first. Otherwise they find the study on their home.",
    )
    survey = models.OneToOneField(Job, models.RESTRICT, null=True, related_name="+")
    first_round = models.OneToOneField(Job, models.RESTRICT, null=True, related_name="+")
    coaching = models.OneToOneField(Coaching, models.RESTRICT, null=True, related_name="study")
    second_round = models.OneToOneField(Job, models.RESTRICT, null=True, related_name="+")
    repeats_practice = models.BooleanField(
        "repeat practice units in the rounds on purpose",
        default=False,
        help_text="Lets a unit be both. The second round then also measures what people remember of its gold.",
    )
    activity = models.ForeignKey(Activity, models.RESTRICT)

    def __str__(self) -> str:
        return self.name


class Consent(models.Model):
    """A worker's word on taking part in a study. The latest one holds."""

    class Answer(models.TextChoices):
        AGREED = "agreed"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    study = models.ForeignKey(Study, models.CASCADE, related_name="consents")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="consents")
    answer = models.CharField(max_length=10, choices=Answer)
    text = models.TextField(blank=True, help_text="The study's consent text at that time.")
    created = models.DateTimeField(auto_now_add=True)
