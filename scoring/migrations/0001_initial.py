import uuid

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotations", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Coaching",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                (
                    "lessons",
                    models.BooleanField(
                        default=True,
                        help_text="Appliance type, standby, repetition, context and noise.",
                        verbose_name="teach the five lessons",
                    ),
                ),
                (
                    "units_per_try",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="With fewer than you tick, another try brings other units. Empty means all of them.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "pass_percent",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The mean F1 that a try must reach; a skipped unit scores 0. Empty means that finishing is enough.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="passing score in percent",
                    ),
                ),
                (
                    "most_tries",
                    models.PositiveIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                        verbose_name="tries allowed",
                    ),
                ),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="coachings", to="annotations.project"
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.template"),
                ),
                ("units", models.ManyToManyField(related_name="coachings", to="annotations.unit")),
            ],
        ),
        migrations.CreateModel(
            name="Contender",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "worker",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="contender", to="annotations.worker"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=30)),
                ("seed", models.PositiveIntegerField()),
                (
                    "parameters",
                    models.JSONField(help_text="Its own, and the constants of the formulas when it was started."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "summary",
                    models.TextField(blank=True, help_text="What was found or, with too little data, what is needed."),
                ),
                (
                    "judgments",
                    models.PositiveIntegerField(help_text="How many answers on benchmarks there were.", null=True),
                ),
                ("too_little", models.BooleanField(default=False)),
                (
                    "tables",
                    models.JSONField(
                        default=dict, help_text="By name, each with its `columns` and its rows as `data`."
                    ),
                ),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experiments",
                        to="annotations.project",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="annotations.task"),
                ),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experiments",
                        to="annotations.template",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                ("rows", models.PositiveBigIntegerField(null=True)),
                ("size", models.PositiveBigIntegerField(help_text="In bytes.", null=True)),
                ("card", models.JSONField(default=list, help_text="The data card, as pairs of a heading and a text.")),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "job",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="annotations.job"),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="exports", to="annotations.project"
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="annotations.task"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Requirement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "coaching",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="requirements", to="scoring.coaching"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="requirement", to="annotations.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("topic", models.CharField(max_length=30)),
                (
                    "fingerprint",
                    models.CharField(
                        help_text="Of its inputs. While it holds, the run is not repeated.", max_length=64
                    ),
                ),
                ("summary", models.JSONField(default=dict)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="annotations.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="annotations.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunTable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=30)),
                (
                    "first_unit",
                    models.BigIntegerField(help_text="The least `unit_id` in it, if it has that column.", null=True),
                ),
                ("last_unit", models.BigIntegerField(null=True)),
                ("parquet", models.BinaryField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tables", to="scoring.run"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Settlement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("answers", models.JSONField(help_text="Null withdraws the ruling before it.", null=True)),
                ("comment", models.TextField(blank=True, max_length=2000)),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="settlements", to="annotations.job"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="settlements", to="annotations.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("paused", "Paused")],
                        default="open",
                        help_text="A paused study hands out nothing.",
                        max_length=10,
                    ),
                ),
                (
                    "consent",
                    models.TextField(blank=True, help_text="Markdown. Empty leaves this phase out.", max_length=20000),
                ),
                (
                    "asks_everyone",
                    models.BooleanField(
                        default=True,
                        help_text="“Start labelling” leads them here first. Otherwise they find the study on their home.",
                        verbose_name="ask every annotator",
                    ),
                ),
                (
                    "repeats_practice",
                    models.BooleanField(
                        default=False,
                        help_text="Lets a unit be both. The second round then also measures what people remember of its gold.",
                        verbose_name="repeat practice units in the rounds on purpose",
                    ),
                ),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "coaching",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="study",
                        to="scoring.coaching",
                    ),
                ),
                (
                    "first_round",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotations.job"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="studies", to="annotations.project"
                    ),
                ),
                (
                    "second_round",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotations.job"
                    ),
                ),
                (
                    "survey",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotations.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "answer",
                    models.CharField(
                        choices=[("agreed", "Agreed"), ("declined", "Declined"), ("withdrawn", "Withdrawn")],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField(blank=True, help_text="The study's consent text at that time.")),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="consents", to="annotations.worker"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="consents", to="scoring.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(help_text="From 1.")),
                (
                    "verdict",
                    models.CharField(
                        choices=[("unproven", "Unproven"), ("careful", "Careful"), ("sharp", "Sharp")], max_length=10
                    ),
                ),
                ("judged", models.DateTimeField(help_text="The time of the last answer that the verdict rests on.")),
                (
                    "worker",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blocks",
                        to="annotations.worker",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("worker", "number"), name="one_verdict")],
            },
        ),
        migrations.CreateModel(
            name="Learner",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "percents",
                    models.JSONField(default=list, help_text="The score of each finished try, as they were told it."),
                ),
                (
                    "passed",
                    models.BooleanField(
                        default=False, help_text="Set when they go on, so that no later change undoes it."
                    ),
                ),
                (
                    "coaching",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="learners", to="scoring.coaching"
                    ),
                ),
                (
                    "waiver",
                    models.ForeignKey(
                        help_text="Who let them through without passing.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="annotations.activity",
                    ),
                ),
                ("worker", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="annotations.worker")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("coaching", "worker"), name="one_learner")],
            },
        ),
        migrations.CreateModel(
            name="Try",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "coaching",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tries", to="scoring.coaching"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="practice_try", to="annotations.job"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("coaching", "number"), name="tries_differ")],
            },
        ),
    ]
