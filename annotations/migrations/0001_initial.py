import uuid

import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotations.models.people
import annotations.models.provenance


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Activity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("verb", models.CharField(max_length=50)),
                ("software", models.CharField(default=annotations.models.provenance.software_version, max_length=50)),
                ("parameters", models.JSONField(default=dict)),
                ("inputs", models.JSONField(default=dict)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, max_length=2000)),
                (
                    "timezone",
                    models.CharField(
                        default="UTC",
                        help_text="Where the meters are. Days start at midnight here.",
                        max_length=64,
                        verbose_name="time zone",
                    ),
                ),
                (
                    "policy",
                    models.JSONField(default=dict, help_text="The quality settings that differ from their defaults."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("newcomer_benchmark_chance", models.FloatField(default=0.5)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField()),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            managers=[
                ("objects", annotations.models.people.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="annotations.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issuer", models.CharField(max_length=255)),
                ("subject", models.CharField(max_length=255)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("expert", "Expert"),
                            ("researcher", "Researcher"),
                            ("admin", "Admin"),
                        ],
                        default="annotator",
                        max_length=20,
                    ),
                ),
                (
                    "places",
                    models.PositiveIntegerField(default=1, help_text="How many people may join with this link."),
                ),
                ("used", models.PositiveIntegerField(default=0)),
                ("expires", models.DateTimeField()),
                (
                    "creator",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="annotations.project",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("household", models.CharField(blank=True, max_length=200)),
                ("name", models.CharField(max_length=200)),
                ("appliance", models.CharField(blank=True, max_length=100, verbose_name="appliance type")),
                ("source", models.TextField(help_text="What the meter file called it.")),
                ("published", models.BooleanField(default=True, help_text="False until its import has finished.")),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="channels", to="annotations.project"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="activity",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="activities", to="annotations.project"
            ),
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("expires", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=200)),
                ("function", models.CharField(max_length=200)),
                ("arguments", models.JSONField(default=dict)),
                ("lane", models.CharField(choices=[("quick", "Quick"), ("slow", "Slow")], max_length=10)),
                ("group", models.CharField(help_text="Tasks of one group run one at a time.", max_length=100)),
                ("merges", models.BooleanField(default=False, help_text="One run serves all that wait in the group.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "due",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When it may start; once done, when its group may."
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("heartbeat", models.DateTimeField(null=True)),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="annotations.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Template",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "medium",
                    models.CharField(
                        choices=[
                            ("curve", "Curve"),
                            ("text", "Text"),
                            ("image", "Image"),
                            ("video", "Video"),
                            ("none", "None"),
                        ],
                        max_length=10,
                    ),
                ),
                ("instructions", models.TextField(blank=True, help_text="Markdown. HTML in it is shown as text.")),
                ("questions", models.JSONField()),
                (
                    "needs",
                    models.JSONField(
                        blank=True, default=list, help_text="The highlights or fields that a unit must have."
                    ),
                ),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="templates", to="annotations.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("paused", "Paused")],
                        default="open",
                        help_text="A paused job hands out no units.",
                        max_length=10,
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("labelling", "Labelling"), ("practice", "Practice"), ("survey", "Survey")],
                        default="labelling",
                        max_length=10,
                    ),
                ),
                (
                    "judgments_per_unit",
                    models.PositiveIntegerField(
                        blank=True,
                        default=3,
                        help_text="How many different workers answer each unit. Empty means every worker.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "units_per_worker",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The most that one worker may answer. Empty means no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "lease_minutes",
                    models.PositiveIntegerField(
                        default=30,
                        help_text="How long a unit waits for a worker's answer before it is offered to someone else.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                    ),
                ),
                (
                    "mix_benchmarks",
                    models.BooleanField(
                        default=True,
                        help_text="Test workers with benchmarks that look like any other unit.",
                        verbose_name="mix in benchmarks",
                    ),
                ),
                (
                    "reward",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        help_text="What you pay per judgment. It pays nobody by itself; costs are worked out from it.",
                        max_digits=10,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "for_members",
                    models.BooleanField(default=True, help_text="Whether the project's own members may work on it."),
                ),
                (
                    "gated",
                    models.BooleanField(default=False, help_text="Only workers who were admitted may work on it."),
                ),
                (
                    "phase",
                    models.BooleanField(
                        default=False, help_text="Part of a study or of coaching: everyone answers all of it."
                    ),
                ),
                (
                    "instructions",
                    models.TextField(blank=True, help_text="Markdown, in place of the template's.", max_length=20000),
                ),
                (
                    "suggests",
                    models.BooleanField(
                        default=False, help_text="Workers start from a suggestion, where a unit has one."
                    ),
                ),
                (
                    "scoring",
                    models.JSONField(
                        default=dict, help_text="How answers are combined, where it differs from the defaults."
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="jobs", to="annotations.batch"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="annotations.project"
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="jobs", to="annotations.template"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("name", models.CharField(help_text="What the token is for.", max_length=200)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "medium",
                    models.CharField(
                        choices=[
                            ("curve", "Curve"),
                            ("text", "Text"),
                            ("image", "Image"),
                            ("video", "Video"),
                            ("none", "None"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="Its name elsewhere. Curves go by channel and date.", max_length=200
                    ),
                ),
                ("date", models.DateField(null=True)),
                (
                    "length",
                    models.PositiveIntegerField(
                        default=0, help_text="Minutes of a curve, characters of a text, tenths of a second."
                    ),
                ),
                ("covered", models.PositiveIntegerField(default=0, help_text="How much of the length has data.")),
                ("gaps", models.JSONField(default=list, help_text="Half-open ranges without data.")),
                ("content", models.JSONField(default=dict, help_text="For a curve, its `start` and `clock`.")),
                (
                    "form",
                    models.CharField(
                        blank=True, help_text="What it is within its medium, such as a sentence.", max_length=20
                    ),
                ),
                (
                    "offers",
                    models.CharField(blank=True, help_text="The names of its highlights and fields.", max_length=200),
                ),
                (
                    "features",
                    models.JSONField(default=dict, help_text="What pre-processing found out. Annotators never see it."),
                ),
                (
                    "hash",
                    models.CharField(
                        blank=True, help_text="Of the content, so that nothing is stored twice.", max_length=32
                    ),
                ),
                (
                    "file",
                    models.FileField(
                        blank=True, help_text="The picture or video as browsers get it.", max_length=200, upload_to=""
                    ),
                ),
                ("published", models.BooleanField(default=True, help_text="False until its import has finished.")),
                (
                    "readings",
                    models.BinaryField(
                        default=b"", help_text="Watts per minute: little-endian float32, zlib-compressed."
                    ),
                ),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "channel",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="annotations.channel",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="children",
                        to="annotations.unit",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="units", to="annotations.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("answers", models.JSONField()),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="annotations.job",
                    ),
                ),
                ("unit", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="annotations.unit")),
            ],
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "rank",
                    models.FloatField(
                        help_text="Lowest first. Shuffled between 0 and 1, so that the order gives nothing away."
                    ),
                ),
                ("wanted", models.PositiveIntegerField()),
                (
                    "closure",
                    models.CharField(blank=True, help_text="Why it wants no more, if it closed early.", max_length=20),
                ),
                ("taken", models.PositiveIntegerField(default=0, help_text="Judgments that count, and live leases.")),
                ("done", models.PositiveIntegerField(default=0, help_text="Judgments that count.")),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slots",
                        to="annotations.job",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="slots", to="annotations.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "group",
                    models.CharField(
                        help_text="Running a step again replaces the findings of its group.", max_length=100
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("value", models.FloatField(help_text="A count or a confidence.")),
                ("detail", models.JSONField(help_text="Where in the unit.", null=True)),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="annotations.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Benchmark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "difficulty",
                    models.CharField(
                        choices=[("easy", "Easy"), ("medium", "Medium"), ("difficult", "Difficult")],
                        default="medium",
                        help_text="Harder benchmarks weigh more.",
                        max_length=10,
                    ),
                ),
                (
                    "practice",
                    models.BooleanField(
                        default=False, help_text="Its gold is shown for coaching, so it is never hidden."
                    ),
                ),
                (
                    "pinned",
                    models.JSONField(
                        blank=True, help_text="Answers that are gold whatever the experts say.", null=True
                    ),
                ),
                (
                    "note",
                    models.TextField(
                        blank=True, help_text="What an expert would say about this unit.", max_length=4000
                    ),
                ),
                ("current", models.BooleanField(default=True)),
                ("has_gold", models.BooleanField(default=False)),
                ("wants_experts", models.BooleanField(default=True)),
                ("priority", models.FloatField(default=0, help_text="How well it tells workers apart.")),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "supersedes",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, to="annotations.benchmark"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="benchmarks", to="annotations.project"
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="benchmarks",
                        to="annotations.template",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="benchmarks", to="annotations.unit"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="batch",
            name="units",
            field=models.ManyToManyField(related_name="batches", to="annotations.unit"),
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("leased", "Leased"),
                            ("expired", "Expired; its worker gets it back if the unit still has room"),
                            ("lapsed", "Expired, and the unit went to others"),
                            ("submitted", "Submitted"),
                            ("returned", "Sent back for another look"),
                            ("skipped", "Skipped"),
                        ],
                        default="leased",
                        max_length=10,
                    ),
                ),
                (
                    "hidden",
                    models.BooleanField(
                        default=False, help_text="Handed out as a benchmark, outside the unit's quota."
                    ),
                ),
                ("expires_at", models.DateTimeField(help_text="Set while it is leased.", null=True)),
                (
                    "previous",
                    models.UUIDField(help_text="The assignment that the worker answered before this one.", null=True),
                ),
                ("suggestion", models.JSONField(help_text="The starting point that the worker was shown.", null=True)),
                ("comment", models.TextField(blank=True, help_text="Why it was skipped or sent back.")),
                ("bad_data", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotations.job",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="assignments", to="annotations.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("expert", "Expert"),
                            ("researcher", "Researcher"),
                            ("admin", "Admin"),
                        ],
                        default="annotator",
                        max_length=20,
                    ),
                ),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("trusted", "Trusted"),
                            ("paused", "Paused"),
                            ("banned", "Banned"),
                        ],
                        default="active",
                        max_length=20,
                    ),
                ),
                ("joined", models.DateTimeField(auto_now_add=True)),
                (
                    "flag",
                    models.TextField(blank=True, help_text="Why the policy asks a person to look at this worker."),
                ),
                ("benchmark_chance", models.FloatField(help_text="That the next unit is a benchmark.", null=True)),
                (
                    "unproven",
                    models.BooleanField(default=True, help_text="Has answered too few benchmarks to be judged."),
                ),
                (
                    "only_job",
                    models.ForeignKey(
                        help_text="Set for someone who came by a job's link.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="annotations.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="workers", to="annotations.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("content", models.CharField(default="readings", help_text="What the files hold.", max_length=20)),
                ("name", models.CharField(max_length=200)),
                ("files", models.JSONField(help_text="The path and size of each.")),
                ("options", models.JSONField(default=dict)),
                ("preview", models.JSONField(null=True)),
                ("confirmed", models.BooleanField(default=False)),
                ("result", models.JSONField(help_text="What the import added, once it has.", null=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="annotations.project"
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="annotations.task"),
                ),
                ("uploader", models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.worker")),
            ],
        ),
        migrations.CreateModel(
            name="Judgment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.UUIDField(default=uuid.uuid4, help_text="Made by the client, so that a retry counts once."),
                ),
                ("answers", models.JSONField()),
                ("as_expert", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False, help_text="Given on a hidden benchmark.")),
                ("suggested", models.BooleanField(default=False, help_text="The worker was shown a starting point.")),
                ("current", models.BooleanField(default=True)),
                (
                    "late",
                    models.BooleanField(
                        default=False, help_text="Came after the unit had gone to others; it never counts."
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("seconds", models.FloatField(null=True)),
                ("toolbox_moves", models.PositiveIntegerField(null=True)),
                ("panel_moves", models.PositiveIntegerField(null=True)),
                ("week_moves", models.PositiveIntegerField(null=True)),
                ("toolbox_ms", models.PositiveIntegerField(null=True)),
                ("panel_ms", models.PositiveIntegerField(null=True)),
                ("week_ms", models.PositiveIntegerField(null=True)),
                ("tools", models.JSONField(default=dict, help_text="How often each tool was used.")),
                (
                    "activity",
                    models.ForeignKey(
                        help_text="The import that brought it, if any.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="annotations.activity",
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="judgments",
                        to="annotations.assignment",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="judgments", to="annotations.job"
                    ),
                ),
                (
                    "supersedes",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, to="annotations.judgment"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="judgments", to="annotations.unit"
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="judgments",
                        to="annotations.worker",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("admitted", models.BooleanField(default=False, help_text="Matters in a gated job only.")),
                ("done", models.PositiveIntegerField(default=0)),
                (
                    "cursor",
                    models.FloatField(help_text="The rank last handed out; the search goes on from there.", null=True),
                ),
                ("latest", models.UUIDField(help_text="The assignment last answered.", null=True)),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to="annotations.job",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="enrolments", to="annotations.worker"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "old_role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("expert", "Expert"),
                            ("researcher", "Researcher"),
                            ("admin", "Admin"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("expert", "Expert"),
                            ("researcher", "Researcher"),
                            ("admin", "Admin"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "old_standing",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("trusted", "Trusted"),
                            ("paused", "Paused"),
                            ("banned", "Banned"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("trusted", "Trusted"),
                            ("paused", "Paused"),
                            ("banned", "Banned"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField(blank=True, max_length=2000)),
                (
                    "activity",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to="annotations.activity"),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="undone_by",
                        to="annotations.decision",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="annotations.worker"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="worker",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="assignments",
                to="annotations.worker",
            ),
        ),
        migrations.AddField(
            model_name="activity",
            name="agent",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, to="annotations.worker"),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("username"),
                name="usernames_differ",
                violation_error_message="That username is taken.",
            ),
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(fields=("issuer", "subject"), name="one_user_per_identity"),
        ),
        migrations.AddConstraint(
            model_name="channel",
            constraint=models.UniqueConstraint(
                condition=models.Q(("published", True)),
                fields=("project", "household", "name"),
                name="channel_names_differ",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["state", "due"], name="annotations_state_71c229_idx"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["group", "state"], name="annotations_group_d08fda_idx"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running")), fields=("group",), name="one_task_per_group"
            ),
        ),
        migrations.AddConstraint(
            model_name="template",
            constraint=models.UniqueConstraint(fields=("project", "name", "version"), name="template_versions_differ"),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(fields=["hash"], name="annotations_hash_ef8fa0_idx"),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(
                condition=models.Q(("published", True)), fields=["project", "medium"], name="units_by_medium"
            ),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(condition=models.Q(("published", False)), fields=["project"], name="unpublished_units"),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.UniqueConstraint(fields=("channel", "date"), name="one_unit_per_day"),
        ),
        migrations.AddConstraint(
            model_name="suggestion",
            constraint=models.UniqueConstraint(fields=("job", "unit"), name="one_suggestion_per_unit"),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                condition=models.Q(("taken__lt", models.F("wanted"))), fields=["job", "rank"], name="open_slots"
            ),
        ),
        migrations.AddConstraint(
            model_name="slot",
            constraint=models.UniqueConstraint(fields=("job", "unit"), name="one_slot_per_unit"),
        ),
        migrations.AddConstraint(
            model_name="benchmark",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)), fields=("template", "unit"), name="one_benchmark"
            ),
        ),
        migrations.AddConstraint(
            model_name="worker",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_membership"),
        ),
        migrations.AddIndex(
            model_name="judgment",
            index=models.Index(condition=models.Q(("as_expert", True)), fields=["unit"], name="experts_judgments"),
        ),
        migrations.AddIndex(
            model_name="judgment",
            index=models.Index(fields=["worker", "unit"], name="workers_judgments"),
        ),
        migrations.AddConstraint(
            model_name="judgment",
            constraint=models.UniqueConstraint(fields=("worker", "key"), name="counts_once"),
        ),
        migrations.AddConstraint(
            model_name="judgment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)), fields=("job", "unit", "worker"), name="one_vote"
            ),
        ),
        migrations.AddConstraint(
            model_name="judgment",
            constraint=models.CheckConstraint(
                condition=models.Q(("assignment__isnull", False), ("activity__isnull", False), _connector="OR"),
                name="judgment_has_a_source",
            ),
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(fields=("job", "worker"), name="one_enrolment"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["job", "expires_at"], name="annotations_job_id_d7cfc6_idx"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["worker", "job", "state"], name="annotations_worker__472b6c_idx"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("worker", "unit", "job"), name="never_twice"),
        ),
    ]
