"""What every platform provides, and what those outside CAFED share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol

from django.db import transaction
from django.utils.crypto import salted_hmac
from rest_framework import serializers

from annotations.errors import BadInput
from annotations.models import Activity, Job, Standing, Worker
from crowdtruth.models import ErasedId, Participant, Recruitment

Address = Callable[..., str]
"""Turns a URL's name and arguments into a public address."""


class Quote(NamedTuple):
    """What an action would spend. The action runs only if the user sends `amount` back."""

    amount: str
    sentence: str
    arguments: Mapping[str, Any] = {}


class Action(NamedTuple):
    title: str
    function: Callable[..., None]
    """A task, called with `recruitment_id` and the quote's arguments."""
    quote: Callable[[Recruitment], Quote | None] | None = None
    """Set if it spends money. None means that there is nothing to do."""


class Platform(Protocol):
    TITLE: str
    ABOUT: str
    ACTIONS: dict[str, Action]

    @property
    def Settings(self) -> type[serializers.Serializer]: ...

    def status(self, job: Job, address: Address) -> dict[str, str] | None:
        """What a researcher needs to know, by label; None if the job is not offered here."""

    def offer(self, job: Job, member: Worker, settings: dict[str, Any], address: Address) -> str:
        """Returns a secret to show once, or nothing. It must not spend money."""

    def withdraw(self, job: Job) -> None: ...


def open_recruitment(job: Job, platform: str) -> Recruitment | None:
    return job.recruitments.filter(platform=platform, is_open=True).first()


@transaction.atomic
def recruit(job: Job, member: Worker, platform: str, settings: dict[str, Any], **fields: Any) -> Recruitment:
    """Offering a job again keeps its address and its participants."""
    activity = Activity.objects.create(
        project=job.project, verb=f"offer by {platform}", agent=member, inputs={"job": job.pk, "name": job.name}
    )
    changes = {"settings": settings, "is_open": True, "activity": activity, **fields}
    return Recruitment.objects.update_or_create(job=job, platform=platform, defaults=changes)[0]


def worker_for(participant: Participant) -> Worker:
    """Someone who was banned or paused under this id in another of the project's jobs stays so."""
    if participant.worker is None:
        job = participant.recruitment.job
        same_id = job.project.workers.filter(participant__name=participant.name)
        stopped = same_id.filter(standing__in=[Standing.BANNED, Standing.PAUSED]).order_by("standing").first()
        standing = stopped.standing if stopped else Standing.ACTIVE
        participant.worker = Worker.objects.create(
            project=job.project, name=participant.name, only_job=job, standing=standing
        )
        participant.save(update_fields=["worker"])
    return participant.worker


def forget(participant: Participant) -> None:
    """A keyed hash of the id stays, tied to no worker, so that neither a platform nor a link brings it back."""
    Participant.objects.filter(pk=participant.pk).delete()
    ErasedId.objects.get_or_create(project=participant.recruitment.job.project, digest=_digest(participant.name))


def erased_among(recruitment: Recruitment, names: Iterable[str]) -> set[str]:
    """The same id in another job is another participant, who stays until they erase their own data."""
    digests = set(recruitment.job.project.erased_ids.values_list("digest", flat=True))
    erased = {name for name in names if digests and _digest(name) in digests}
    return erased - set(recruitment.participants.filter(name__in=erased).values_list("name", flat=True))


def _digest(name: str) -> str:
    return salted_hmac("erased participant", name, algorithm="sha256").hexdigest()


def check_offerable(job: Job) -> None:
    if job.gated:
        raise BadInput("This job is part of a study or needs coaching first, so it is open to those participants only.")
