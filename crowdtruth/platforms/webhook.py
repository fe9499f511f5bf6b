"""Judgments that were given anywhere else, delivered in signed requests."""

import hmac
from typing import Any

from django.db import transaction
from rest_framework import serializers

from annotations.errors import BadInput, NotAllowed
from annotations.kinds import clean_answers
from annotations.models import Activity, Job, Judgment, Worker
from annotations.slots import recount
from annotations.tasks import request_policy, request_run
from crowdtruth.models import Participant, Recruitment
from crowdtruth.models.platforms import new_secret
from crowdtruth.platforms.base import Action, Address, erased_among, open_recruitment, recruit, worker_for

TITLE = "Webhook"
ABOUT = "Your own tool or another service posts judgments here, signed with a secret."
ACTIONS: dict[str, Action] = {}
SIGNATURE = "X-CAFED-Signature"
MOST_JUDGMENTS = 1000


class WebhookSettings(serializers.Serializer):
    pass


Settings = WebhookSettings


class DeliveredSerializer(serializers.Serializer):
    worker = serializers.CharField(max_length=200, help_text="Their id at the sender.")
    unit = serializers.IntegerField(min_value=1, max_value=2**63 - 1, help_text="The id of one of the job's units.")
    answers = serializers.JSONField()
    seconds = serializers.FloatField(min_value=0, max_value=1e7, required=False)
    created = serializers.DateTimeField(required=False, help_text="When it was given.")


class DeliverySerializer(serializers.Serializer):
    judgments = DeliveredSerializer(many=True, max_length=MOST_JUDGMENTS)  # type: ignore[call-arg]


def status(job: Job, address: Address) -> dict[str, str] | None:
    recruitment = open_recruitment(job, "webhook")
    return {"Address": address("api:hook", recruitment.slug)} if recruitment else None


def offer(job: Job, member: Worker, settings: dict[str, Any], address: Address) -> str:
    return recruit(job, member, "webhook", {}, secret=new_secret()).secret


def withdraw(job: Job) -> None:
    job.recruitments.filter(platform="webhook").update(is_open=False, secret="")


def check_signature(recruitment: Recruitment, body: bytes, signature: str) -> None:
    expected = b"sha256=" + hmac.digest(recruitment.secret.encode(), body, "sha256").hex().encode()
    if not hmac.compare_digest(expected, signature.encode()):
        raise NotAllowed(
            f"{SIGNATURE} must be sha256= and the hex HMAC-SHA256 of the body under this webhook's secret."
        )


@transaction.atomic
def receive(recruitment: Recruitment, delivered: list[dict[str, Any]]) -> dict[str, int]:
    """All or nothing. A worker's first answer on a unit counts, however often and however late it comes.

    What comes for an erased id is taken as repeated.
    """
    Recruitment.objects.select_for_update(no_key=True).get(pk=recruitment.pk)
    job = recruitment.job
    slots = job.slots.filter(unit__in=[each["unit"] for each in delivered])
    lengths = dict(slots.values_list("unit", "unit__length"))
    names = {each["worker"] for each in delivered}
    names -= erased_among(recruitment, names)
    people = {
        name: worker_for(Participant.objects.get_or_create(recruitment=recruitment, name=name)[0])
        for name in sorted(names)
    }
    seen = set(job.judgments.filter(worker__in=people.values(), unit__in=lengths).values_list("worker", "unit"))

    fresh = []
    for number, each in enumerate(delivered, 1):
        if each["worker"] not in people:
            continue
        worker, unit = people[each.pop("worker")], each.pop("unit")
        if unit not in lengths:
            raise BadInput(f"Judgment {number}: unit {unit} is not in this job. Nothing was stored.")
        try:
            each["answers"] = clean_answers(job.template.questions, each["answers"], lengths[unit])
        except BadInput as error:
            raise BadInput(f"Judgment {number}: {error} Nothing was stored.") from error
        if (worker.pk, unit) not in seen:
            seen.add((worker.pk, unit))
            fresh.append(Judgment(job=job, unit_id=unit, worker=worker, **each))
    if fresh:
        _store(recruitment, fresh)
        recount(slots)
    return {"counted": len(fresh), "repeated": len(delivered) - len(fresh)}


def _store(recruitment: Recruitment, judgments: list[Judgment]) -> None:
    job = recruitment.job
    activity = Activity.objects.create(
        project=job.project, verb="receive by webhook", inputs={"name": "A signed delivery"}
    )
    for judgment in judgments:
        judgment.activity = activity
    Judgment.objects.bulk_create(judgments)
    benchmarks = set(job.template.benchmarks.filter(current=True).values_list("unit", flat=True))
    if tested := {judgment.worker_id for judgment in judgments if judgment.unit_id in benchmarks}:
        request_policy(job.project_id, *tested)
    request_run(job.project_id)
