from functools import partial

import django_tables2 as tables
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.response import TemplateResponse
from django.views.decorators.cache import never_cache

from annotations import throttling
from annotations.access import member_of, project_page
from annotations.api.base import link
from annotations.dispatch import next_turn
from annotations.models import Job, Role, Worker
from crowdtruth.models import Participant, Recruitment
from crowdtruth.platforms import participants
from crowdtruth.platforms.api import offered_actions
from crowdtruth.platforms.registry import PLATFORMS
from frontend.tables import Badge, Count, Table, Time, configure

REMEMBERED_SECONDS = 90 * 24 * 3600


class ParticipantTable(Table):
    name = tables.Column("Participant")
    platform = tables.Column(accessor="recruitment__platform")
    answers = Count()
    standing = Badge(accessor="worker__standing")
    completed = Time("Finished")
    status = Badge("On the platform")
    released = tables.TemplateColumn(template_name="platforms/release.html", verbose_name="Browser")

    class Meta:
        empty_text = "Nobody has come yet."


@project_page(Role.RESEARCHER)
def platforms(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    job = get_object_or_404(member.project.jobs, pk=pk)
    recruitments = {each.platform: each for each in job.recruitments.select_related("task")}
    cards = [
        {
            "name": name,
            "route": f"api:platforms-{name}",
            "title": platform.TITLE,
            "about": platform.ABOUT,
            "status": platform.status(job, partial(link, request)),
            "settings": platform.Settings(),
            "recruitment": recruitments.get(name),
            "actions": offered_actions(recruitments[name]) if name in recruitments else [],
        }
        for name, platform in PLATFORMS.items()
    ]
    people = Participant.objects.filter(recruitment__job=job).select_related("recruitment", "worker")
    rows = people.annotate(answers=Max("worker__enrolments__done")).order_by("pk")
    table = recruitments and configure(request, ParticipantTable, rows, ["name", "status"])
    return TemplateResponse(request, "platforms/platforms.html", {"job": job, "cards": cards, "table": table})


@login_not_required
@never_cache
def take_part(request: HttpRequest, slug: str) -> HttpResponse:
    """An id is claimed by pressing the button, so that a link's preview cannot use it up."""
    with throttling.trying_secret(request):
        recruitment = get_object_or_404(Recruitment.objects.select_related("job"), slug=slug, settings__has_key="code")
    given = {name.casefold(): str(value) for name, value in request.GET.items()}
    name = request.POST.get("id", given.get(recruitment.settings["parameter"].casefold(), "")).strip()
    usable = 0 < len(name) <= 200 and name.isprintable() and not set(name) & set("{}%")
    if request.method != "POST" or not usable:
        context = {
            "job": recruitment.job,
            "name": name * usable,
            "member": participants.SESSION_KEY not in request.session,
        }
        return render(request, "platforms/take_part.html", context)
    throttling.JOINS.count(throttling.address_of(request))
    cookie = f"participant-{recruitment.pk}"
    user = participants.claim(recruitment, name, request.COOKIES.get(cookie, ""))
    login(request, user)
    request.session[participants.SESSION_KEY] = True
    response = redirect("work", recruitment.job.project_id, recruitment.job_id)
    proof = user.get_session_auth_hash()
    response.set_cookie(
        cookie, proof, REMEMBERED_SECONDS, path=request.path, secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response


@never_cache
def taking_part(request: HttpRequest) -> HttpResponse:
    participant = get_object_or_404(
        Participant.objects.select_related("recruitment__job"), worker__user=request.user.pk
    )
    job = participant.recruitment.job
    worker = member_of(request.user, job.project_id)
    turn = next_turn(job, worker)
    over = turn.assignment is None and not worker.is_stopped and job.state == Job.State.OPEN
    completion = participants.complete(participant) if participant.completed or (over and turn.done) else None
    context = {"job": job, "turn": turn, "over": over, "completion": completion}
    return render(request, "platforms/taking_part.html", context)
