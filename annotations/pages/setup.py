"""Pages on which a project is set up and looked after."""

from typing import cast

import django_tables2 as tables
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse

from annotations.access import may_create_projects, project_page
from annotations.api.base import InProject
from annotations.api.people import InvitationSerializer
from annotations.api.planning import NewJobSerializer
from annotations.api.projects import ProjectSerializer
from annotations.errors import NotAllowed
from annotations.membership import open_invitations
from annotations.models import Role, Template, User, Worker
from annotations.selection import fits, fitting, query_of, select_units, sorts_of
from frontend.tables import Badge, Count, Table, Time, configure


class TaskTable(Table):
    title = tables.Column("Task")
    state = Badge()
    attempts = Count()
    created = Time("Asked for")
    error = tables.TemplateColumn(template_name="setup/task_error.html", verbose_name="What went wrong")

    class Meta:
        empty_text = "No task matches."


def new_project(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    if not may_create_projects(request.user):
        raise NotAllowed("Only admins and researchers can create projects.")
    return render(request, "setup/new_project.html", {"form": ProjectSerializer()})


@project_page(Role.ADMIN)
def project_settings(request: HttpRequest, member: Worker) -> HttpResponse:
    return TemplateResponse(request, "setup/settings.html", {"form": ProjectSerializer(member.project)})


@project_page(Role.RESEARCHER)
def new_job(request: HttpRequest, member: Worker) -> HttpResponse:
    query = query_of(request.GET)
    units = select_units(member.project, query)
    sorts = sorts_of(units)
    newest = {template.name: template for template in member.project.templates.order_by("name", "version")}
    templates = [
        each for each in newest.values() if sorts and all(fits(each.medium, each.needs, sort) for sort in sorts)
    ]
    form = NewJobSerializer(context={"member": member})
    cast(InProject, form.fields["template"]).queryset = Template.objects.filter(pk__in=[each.pk for each in templates])
    context = {
        "form": form,
        "filter": query,
        "sorts": sorts,
        "templates": templates,
        "sample": fitting(units, templates[0]).values_list("pk", flat=True).first() if templates else None,
        "jobs": member.project.jobs.filter(template__name__in=[each.name for each in templates], phase=False),
    }
    return TemplateResponse(request, "setup/new_job.html", context)


@project_page(Role.RESEARCHER)
def invitations(request: HttpRequest, member: Worker) -> HttpResponse:
    links = open_invitations().filter(project=member.project).select_related("creator").order_by("-pk")
    return TemplateResponse(request, "setup/invitations.html", {"form": InvitationSerializer(), "invitations": links})


@project_page(Role.RESEARCHER)
def tasks(request: HttpRequest, member: Worker) -> HttpResponse:
    table = configure(request, TaskTable, member.project.tasks.order_by("-pk"), ["title", "state"])
    return TemplateResponse(request, "setup/tasks.html", {"table": table})
