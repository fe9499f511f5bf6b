"""People who come by a study link. The browser that first gives an id owns it; the id alone opens nothing."""

from urllib.parse import quote
from uuid import uuid4

from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from annotations.errors import Conflict, NotAllowed
from annotations.models import User, Worker
from crowdtruth.models import Participant, Recruitment
from crowdtruth.platforms.base import erased_among, worker_for

SESSION_KEY = "participant"
REACHABLE = {
    "study-link",
    "taking-part",
    "work",
    "quick-start",
    "login",
    "logout",
    "own-data",
    "api:me-data",
    "api:me-erase",
    "api:jobs-next",
    "api:assignments-detail",
    "api:assignments-submit",
    "api:assignments-skip",
    "api:media-detail",
}


@transaction.atomic
def claim(recruitment: Recruitment, name: str, proof: str) -> User:
    """The account behind this id. `proof` is what the browser was given when it first came, if it did."""
    Recruitment.objects.select_for_update(no_key=True).get(pk=recruitment.pk)
    if erased_among(recruitment, [name]):
        raise NotAllowed("The data of this id has been erased, so it cannot take part in this project again.")
    participant, _ = Participant.objects.get_or_create(recruitment=recruitment, name=name)
    user = participant.worker.user if participant.worker else None
    if user and proof == user.get_session_auth_hash():
        return user
    if user and not participant.released:
        raise Conflict("This id has been used in another browser. Go on there, or ask the researcher to release it.")
    if user is None:
        came = Worker.objects.filter(only_job=recruitment.job_id)
        taken = came.filter(Q(participant__recruitment=recruitment) | Q(participant=None)).count()  # None: erased.
        if not recruitment.is_open or taken >= recruitment.settings["places"]:
            raise NotAllowed("This study takes no more participants. Please return it on the site that sent you.")
        user = User(username=f"participant-{uuid4().hex}")
    user.set_unusable_password()  # A new one each time, which signs the earlier browser out.
    user.save()
    worker = worker_for(participant)
    worker.user = user
    worker.save(update_fields=["user"])
    Participant.objects.filter(pk=participant.pk).update(released=False)
    return user


def complete(participant: Participant) -> dict[str, str]:
    """Records that they finished, and returns their code and where to take it."""
    Participant.objects.filter(pk=participant.pk, completed=None).update(completed=timezone.now())
    settings = participant.recruitment.settings
    url = settings["completion_url"].replace("{code}", quote(settings["code"], ""))
    return {"code": settings["code"], "url": url.replace("{id}", quote(participant.name, ""))}


class ParticipantMiddleware(MiddlewareMixin):
    """A participant reaches the workbench and their own page, and nothing else."""

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        if SESSION_KEY not in request.session or (
            request.resolver_match and request.resolver_match.view_name in REACHABLE
        ):
            return None
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": "A participant may only work on their job."}, status=403)
        return redirect("taking-part")
