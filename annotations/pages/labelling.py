"""The way to the workbench."""

import orjson
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page

from annotations.access import may_create_projects, project_page
from annotations.api.plumbing import to_json
from annotations.api.work import show_turn
from annotations.dispatch import next_turn
from annotations.jobs import offered_to
from annotations.models import Role, User, Worker
from annotations.presentation import show_template


def home(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    memberships = request.user.memberships.select_related("project").order_by("project__name")
    return render(request, "home.html", {"memberships": memberships, "may_create": may_create_projects(request.user)})


@never_cache
@gzip_page
@project_page(Role.ANNOTATOR)
def work(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    job, project = offered_to(member).select_related("template").filter(pk=pk).first(), member.project_id
    if job is None:
        return redirect("onward", project, pk)
    job.template.instructions = job.instructions or job.template.instructions
    boot = {
        "csrf": get_token(request),
        "worker": member.pk,
        "job": {"id": job.pk, "name": job.name},
        "template": show_template(job.template),
        "urls": {
            "next": reverse("api:jobs-next", args=[project, job.pk]),
            "assignments": reverse("api:projects-detail", args=[project]) + "assignments/",
            "home": reverse("my-work", args=[project]),
            "login": reverse("login", query={"next": request.path}),
            "quick_start": reverse("quick-start", query={"next": request.path}),
        },
        "turn": show_turn(next_turn(job, member)),
    }
    return TemplateResponse(request, "work.html", {"job": job, "boot": orjson.loads(to_json(boot))})


def quick_start(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("next", "")
    next_url = wanted if url_has_allowed_host_and_scheme(wanted, None) else reverse("home")
    return render(request, "quick_start.html", {"next_url": next_url})
