from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q

from annotations.models.people import Project, Worker
from annotations.models.provenance import Activity
from annotations.models.units import Medium, Unit

EVERYONE = 1_000_000
"""The quota of a unit that every worker answers."""


class Template(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="templates")
    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField(default=1)
    medium = models.CharField(max_length=10, choices=Medium)
    instructions = models.TextField(blank=True, help_text="Markdown. HTML in it is shown as text.")
    questions = models.JSONField()
    needs = models.JSONField(default=list, blank=True, help_text="The highlights or fields that a unit must have.")
    activity = models.ForeignKey(Activity, models.RESTRICT)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name", "version"], name="template_versions_differ")]

    def __str__(self) -> str:
        return self.name if self.version == 1 else f"{self.name} (version {self.version})"


class Batch(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=200)
    units = models.ManyToManyField(Unit, related_name="batches")
    activity = models.ForeignKey(Activity, models.RESTRICT)


class Job(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"

    class Purpose(models.TextChoices):
        LABELLING = "labelling"
        PRACTICE = "practice"
        SURVEY = "survey"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    name = models.CharField(max_length=200)
    template = models.ForeignKey(Template, models.RESTRICT, related_name="jobs")
    batch = models.ForeignKey(Batch, models.RESTRICT, related_name="jobs")
    state = models.CharField(
        max_length=10, choices=State, default=State.OPEN, help_text="A paused job hands out no units."
    )
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.LABELLING)
    judgments_per_unit = models.PositiveIntegerField(
        null=True,
        blank=True,
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="How many different workers answer each unit. Empty means every worker.",
    )
    units_per_worker = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(EVERYONE)],
        help_text="The most that one worker may answer. Empty means no limit.",
    )
    lease_minutes = models.PositiveIntegerField(
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(7 * 24 * 60)],
        help_text="How long a unit waits for a worker's answer before it is offered to someone else.",
    )
    mix_benchmarks = models.BooleanField(
        "mix in benchmarks", default=True, help_text="Test workers with benchmarks that look like any other unit."
    )
    reward = models.DecimalField(
        max_digits=10,
        decimal_places=4,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text="What you pay per judgment. It pays nobody by itself; costs are worked out from it.",
    )
    for_members = models.BooleanField(default=True, help_text="Whether the project's own members may work on it.")
    gated = models.BooleanField(default=False, help_text="Only workers who were admitted may work on it.")
    phase = models.BooleanField(default=False, help_text="Part of a study or of coaching: everyone answers all of it.")
    instructions = models.TextField(blank=True, max_length=20_000, help_text="Markdown, in place of the template's.")
    suggests = models.BooleanField(default=False, help_text="Workers start from a suggestion, where a unit has one.")
    scoring = models.JSONField(default=dict, help_text="How answers are combined, where it differs from the defaults.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def quota(self) -> int:
        return self.judgments_per_unit or EVERYONE


class Slot(models.Model):
    """A unit's place in a job's queue. It is open while fewer workers have taken it than it wants."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="slots", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="slots")
    rank = models.FloatField(help_text="Lowest first. Shuffled between 0 and 1, so that the order gives nothing away.")
    wanted = models.PositiveIntegerField()
    closure = models.CharField(max_length=20, blank=True, help_text="Why it wants no more, if it closed early.")
    taken = models.PositiveIntegerField(default=0, help_text="Judgments that count, and live leases.")
    done = models.PositiveIntegerField(default=0, help_text="Judgments that count.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "unit"], name="one_slot_per_unit")]
        indexes = [models.Index(fields=["job", "rank"], condition=Q(taken__lt=F("wanted")), name="open_slots")]


class Suggestion(models.Model):
    """The answer that workers start from. Derived by `scoring`, for the dispatcher."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="suggestions", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE)
    answers = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "unit"], name="one_suggestion_per_unit")]


class Enrolment(models.Model):
    """Where one worker stands in one job."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="enrolments", db_index=False)
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="enrolments")
    admitted = models.BooleanField(default=False, help_text="Matters in a gated job only.")
    done = models.PositiveIntegerField(default=0)
    cursor = models.FloatField(null=True, help_text="The rank last handed out; the search goes on from there.")
    latest = models.UUIDField(null=True, help_text="The assignment last answered.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "worker"], name="one_enrolment")]


class Difficulty(models.TextChoices):
    EASY = "easy"
    MEDIUM = "medium"
    DIFFICULT = "difficult"


class Benchmark(models.Model):
    """That a unit tests workers on a template. A change or a withdrawal adds a row, which supersedes this one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="benchmarks")
    template = models.ForeignKey(Template, models.CASCADE, related_name="benchmarks")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="benchmarks")
    difficulty = models.CharField(
        max_length=10, choices=Difficulty, default=Difficulty.MEDIUM, help_text="Harder benchmarks weigh more."
    )
    practice = models.BooleanField(default=False, help_text="Its gold is shown for coaching, so it is never hidden.")
    pinned = models.JSONField(null=True, blank=True, help_text="Answers that are gold whatever the experts say.")
    note = models.TextField(blank=True, max_length=4000, help_text="What an expert would say about this unit.")
    current = models.BooleanField(default=True)
    supersedes = models.OneToOneField("self", models.RESTRICT, null=True)
    activity = models.ForeignKey(Activity, models.RESTRICT)

    # Derived by `scoring`, for the dispatcher.
    has_gold = models.BooleanField(default=False)
    wants_experts = models.BooleanField(default=True)
    priority = models.FloatField(default=0, help_text="How well it tells workers apart.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["template", "unit"], condition=Q(current=True), name="one_benchmark")
        ]
