import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import crowdtruth.models.platforms


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotations", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasedId",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="erased_ids", to="annotations.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ingest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step", models.CharField(max_length=30)),
                (
                    "result",
                    models.JSONField(help_text="What it added, its notes, and what it could not take.", null=True),
                ),
                (
                    "activity",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="ingest", to="annotations.activity"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ingests", to="annotations.project"
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, to="annotations.task"),
                ),
                (
                    "upload",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, to="annotations.upload"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Recruitment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("platform", models.CharField(max_length=30)),
                (
                    "slug",
                    models.CharField(
                        default=crowdtruth.models.platforms.new_secret,
                        help_text="Its part of a public address.",
                        max_length=40,
                        unique=True,
                    ),
                ),
                ("settings", models.JSONField(default=dict)),
                (
                    "secret",
                    models.TextField(
                        blank=True, help_text="Another service's token, or a signing key. It is never shown again."
                    ),
                ),
                ("remote", models.JSONField(default=dict, help_text="What the platform last said.")),
                ("is_open", models.BooleanField(default=True)),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="recruitments", to="annotations.job"
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="annotations.task"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Workflow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "question",
                    models.CharField(
                        blank=True, help_text="The choice whose result decides what goes on.", max_length=50
                    ),
                ),
                ("labels", models.JSONField(blank=True, default=list, help_text="The options that let a unit go on.")),
                (
                    "field",
                    models.SlugField(
                        blank=True, help_text="If set, a unit goes on once per option, with it in this field."
                    ),
                ),
                (
                    "threshold",
                    models.FloatField(
                        default=0.5,
                        help_text="The share of workers who must have picked an option or marked a word.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("chain", models.BooleanField(default=True, help_text="Give the next job its own usual workflow too.")),
                ("passed", models.PositiveIntegerField(default=0, help_text="How many units it has passed on.")),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="Of the results that it last looked at.", max_length=100),
                ),
                ("creator", models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.worker")),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="annotations.job"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="workflows", to="annotations.job"
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        help_text="What the next job asks.",
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="annotations.template",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(help_text="Their id on the platform.", max_length=200)),
                (
                    "released",
                    models.BooleanField(
                        default=False, help_text="The next browser that gives this id may go on as them."
                    ),
                ),
                ("completed", models.DateTimeField(null=True)),
                ("submission", models.CharField(blank=True, max_length=100)),
                (
                    "status",
                    models.CharField(blank=True, help_text="Of their submission on the platform.", max_length=50),
                ),
                (
                    "worker",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participant",
                        to="annotations.worker",
                    ),
                ),
                (
                    "recruitment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="crowdtruth.recruitment",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("recruitment", "name"), name="one_participant_per_id")],
            },
        ),
    ]
