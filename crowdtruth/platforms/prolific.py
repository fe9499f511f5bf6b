"""Prolific's API: a draft study that leads to a study link, its submissions, and their approval."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from itertools import count
from typing import Any

from django.conf import settings as site
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework import serializers

from annotations.errors import BadInput, Conflict
from annotations.models import Job, Standing, Task, Worker
from annotations.tasks import enqueue
from crowdtruth.fetch import Unanswered, fetch_json
from crowdtruth.models import Participant, Recruitment
from crowdtruth.models.platforms import new_secret
from crowdtruth.platforms.base import Action, Address, Quote, erased_among, open_recruitment, recruit
from crowdtruth.platforms.link import new_code

TITLE = "Prolific"
ABOUT = "Makes a draft study on Prolific. Nothing is spent until you publish it, and nobody is paid until you approve."
API = "https://api.prolific.com/api/v1"
PAGE_SIZE = 100
POLL_SECONDS = 300
POLLED_FOR = timedelta(days=30)
AWAITING = "AWAITING REVIEW"


class ProlificSettings(serializers.Serializer):
    token = serializers.RegexField(
        r"^[!-~]{1,500}$",
        label="API token",
        style={"input_type": "password"},
        help_text="From your Prolific settings. It is never shown again.",
    )
    description = serializers.CharField(
        max_length=5000, style={"base_template": "textarea.html"}, help_text="What participants read first."
    )
    places = serializers.IntegerField(min_value=1, max_value=100_000, help_text="How many participants to recruit.")
    minutes = serializers.IntegerField(min_value=1, max_value=600, help_text="How long one participant's share takes.")


Settings = ProlificSettings


def status(job: Job, address: Address) -> dict[str, str] | None:
    recruitment = open_recruitment(job, "prolific")
    if recruitment is None:
        return None
    return {
        "Study": recruitment.remote["id"],
        "Status": recruitment.remote["status"].capitalize(),
        "Reward per participant": _money(recruitment.remote["reward"]),
        "Total cost": _money(recruitment.remote["total_cost"]),
    }


def offer(job: Job, member: Worker, settings: dict[str, Any], address: Address) -> str:
    if not site.SITE_URL:
        raise BadInput("Prolific needs this site's public address. Set CAFED_URL and restart.")
    if not (job.reward and job.units_per_worker):
        raise BadInput("Set the job's reward and its units per worker first: together they are a participant's pay.")
    if job.recruitments.filter(platform="prolific").exists():
        raise Conflict("This job has had a study on Prolific. Duplicate the job to run another.")
    slug, code = new_secret(), new_code()
    study = {
        "name": job.name,
        "description": settings["description"],
        "external_study_url": address("study-link", slug) + "?PROLIFIC_PID={{%PROLIFIC_PID%}}",
        "prolific_id_option": "url_parameters",
        "completion_codes": [{"code": code, "code_type": "COMPLETED", "actions": [{"action": "MANUALLY_REVIEW"}]}],
        "total_available_places": settings["places"],
        "estimated_completion_time": settings["minutes"],
        "reward": round(job.reward * job.units_per_worker * 100),
    }
    remote = _summary(_call(settings["token"], "studies/", study))
    link = {
        "parameter": "PROLIFIC_PID",
        "code": code,
        "completion_url": "https://app.prolific.com/submissions/complete?cc={code}",
        "places": 5 * settings["places"],  # A place that someone gives up goes to another participant.
    }
    recruit(job, member, "prolific", link, slug=slug, secret=settings["token"], remote=remote)
    return ""


def withdraw(job: Job) -> None:
    """Forgets the token. The study itself is stopped on Prolific."""
    job.recruitments.filter(platform="prolific").update(is_open=False, secret="")


def quote_publishing(recruitment: Recruitment) -> Quote | None:
    cost = _money(recruitment.remote["total_cost"])
    sentence = f"Publishing sets aside {cost} of your Prolific balance, fees included."
    return Quote(cost, sentence, {"cost": cost}) if recruitment.remote["status"] == "UNPUBLISHED" else None


def publish(task: Task, recruitment_id: int, cost: str) -> None:
    recruitment = _refreshed(recruitment_id)
    if recruitment.remote["status"] == "UNPUBLISHED":
        if _money(recruitment.remote["total_cost"]) != cost:
            raise Conflict("The study's cost has changed on Prolific. Check the new one, and publish again.")
        _call(recruitment.secret, f"studies/{recruitment.remote['id']}/transition/", {"action": "PUBLISH"})
    keep_polling(task, recruitment_id)


def keep_polling(task: Task, recruitment_id: int) -> None:
    recruitment = Recruitment.objects.get(pk=recruitment_id)
    if not recruitment.is_open:
        return
    # The next poll is asked for first, so that a failure does not end the series.
    if recruitment.remote["status"] != "COMPLETED" and timezone.now() - recruitment.activity.created < POLLED_FOR:
        arguments, group = {"recruitment_id": recruitment_id}, f"poll {recruitment_id}"
        enqueue(
            keep_polling, task.project_id, "Check Prolific", arguments, group=group, merges=True, delay=POLL_SECONDS
        )
    poll(task, recruitment_id)


def poll(task: Task, recruitment_id: int) -> None:
    recruitment = _refreshed(recruitment_id)
    submissions = list(_submissions(recruitment))
    erased = erased_among(recruitment, [each["participant_id"] for each in submissions])
    for submission in (each for each in submissions if each["participant_id"] not in erased):
        facts = {"submission": submission["id"], "status": submission["status"].replace("_", " ")}
        Participant.objects.update_or_create(recruitment=recruitment, name=submission["participant_id"], defaults=facts)


def quote_approval(recruitment: Recruitment) -> Quote | None:
    due = list(_due(recruitment).values_list("pk", flat=True))
    cost = _money(len(due) * recruitment.remote["reward"])
    sentence = f"This pays {cost} in all to the {len(due)} who finished here and are not banned or paused."
    return Quote(cost, sentence, {"participants": due}) if due else None


def approve(task: Task, recruitment_id: int, participants: list[int]) -> None:
    poll(task, recruitment_id)  # An earlier attempt may have approved some without hearing back.
    recruitment = Recruitment.objects.get(pk=recruitment_id)
    for done, participant in enumerate(_due(recruitment).filter(pk__in=participants)):
        task.report(done / len(participants))
        _call(recruitment.secret, f"submissions/{participant.submission}/transition/", {"action": "APPROVE"})
        Participant.objects.filter(pk=participant.pk).update(status="APPROVED")


ACTIONS = {
    "publish": Action("Publish", publish, quote_publishing),
    "poll": Action("Check for submissions", poll),
    "approve": Action("Approve and pay", approve, quote_approval),
}


def _due(recruitment: Recruitment) -> QuerySet[Participant]:
    good = [Standing.ACTIVE, Standing.TRUSTED]
    return recruitment.participants.filter(status=AWAITING, completed__isnull=False, worker__standing__in=good)


def _submissions(recruitment: Recruitment) -> Iterator[dict[str, Any]]:
    """Each once, although new ones shift the pages while they are read."""
    seen: set[str] = set()
    for page in count(1):
        path = f"submissions/?study={recruitment.remote['id']}&page={page}&page_size={PAGE_SIZE}"
        results = _call(recruitment.secret, path, past_the_end=page > 1)["results"]
        fresh = [each for each in results if each["id"] not in seen]
        if not fresh:
            return
        seen.update(each["id"] for each in fresh)
        yield from fresh


def _refreshed(recruitment_id: int) -> Recruitment:
    recruitment = Recruitment.objects.get(pk=recruitment_id)
    recruitment.remote = _summary(_call(recruitment.secret, f"studies/{recruitment.remote['id']}/"))
    recruitment.save(update_fields=["remote"])
    return recruitment


def _summary(study: dict[str, Any]) -> dict[str, Any]:
    return {name: study[name] for name in ("id", "status", "reward", "total_cost")}


def _money(cents: float) -> str:
    return f"{Decimal(round(cents)) / 100:.2f}"


def _call(token: str, path: str, body: dict[str, Any] | None = None, past_the_end: bool = False) -> dict[str, Any]:
    sending = {} if body is None else {"method": "POST", "json": body}
    try:
        return fetch_json(f"{API}/{path}", {"Authorization": f"Token {token}"}, **sending)
    except Unanswered as refusal:
        if past_the_end and refusal.code == 404:
            return {"results": []}
        raise BadInput(f"Prolific answered {refusal.code}: {refusal.body.decode(errors='replace')[:400]}") from refusal
