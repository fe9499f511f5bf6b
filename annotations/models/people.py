from django.contrib.auth.models import AbstractUser
from django.contrib.auth.models import UserManager as DjangoUserManager
from django.db import models
from django.db.models.functions import Lower


class UserManager(DjangoUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(username__iexact=username)


class User(AbstractUser):
    objects = UserManager()  # type: ignore[misc]

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="usernames_differ", violation_error_message="That username is taken."
            )
        ]


class Identity(models.Model):
    """Who a user is at the single sign-on provider."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_identity")]


class Project(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=2000)
    timezone = models.CharField(
        "time zone", max_length=64, default="UTC", help_text="Where the meters are. Days start at midnight here."
    )
    policy = models.JSONField(default=dict, help_text="The quality settings that differ from their defaults.")
    created = models.DateTimeField(auto_now_add=True)

    # Derived from the policy by `scoring`, for the dispatcher.
    newcomer_benchmark_chance = models.FloatField(default=0.5)


class Role(models.TextChoices):
    """Each may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    EXPERT = "expert"
    RESEARCHER = "researcher"
    ADMIN = "admin"


class Standing(models.TextChoices):
    ACTIVE = "active"
    TRUSTED = "trusted"
    PAUSED = "paused"
    BANNED = "banned"


STOPPED = (Standing.PAUSED, Standing.BANNED)


def pseudonym_of(worker_id: int) -> str:
    """What files that leave the site call a worker."""
    return f"worker-{worker_id}"


class Worker(models.Model):
    """Whoever answers in a project: a member if there is a user, else a participant of an outside platform."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="workers")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="memberships")
    name = models.CharField(max_length=200)
    role = models.CharField(max_length=20, choices=Role, default=Role.ANNOTATOR)
    standing = models.CharField(max_length=20, choices=Standing, default=Standing.ACTIVE)
    only_job = models.ForeignKey(
        "Job", models.RESTRICT, null=True, related_name="+", help_text="Set for someone who came by a job's link."
    )
    joined = models.DateTimeField(auto_now_add=True)

    # Derived by `scoring`.
    flag = models.TextField(blank=True, help_text="Why the policy asks a person to look at this worker.")
    benchmark_chance = models.FloatField(null=True, help_text="That the next unit is a benchmark.")
    unproven = models.BooleanField(default=True, help_text="Has answered too few benchmarks to be judged.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    def is_at_least(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_stopped(self) -> bool:
        return self.standing in STOPPED

    @property
    def can_review(self) -> bool:
        return self.is_at_least(Role.EXPERT)

    @property
    def can_research(self) -> bool:
        return self.is_at_least(Role.RESEARCHER)

    @property
    def can_administer(self) -> bool:
        return self.is_at_least(Role.ADMIN)

    @property
    def pseudonym(self) -> str:
        return pseudonym_of(self.pk)
