"""The one door into a project. Pages and API routes reach its objects only through the member that this returns."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.template.response import TemplateResponse
from django.utils import timezone

from annotations import prepared
from annotations.errors import NotAllowed
from annotations.models import Role, Standing, User, Worker

View = Callable[..., HttpResponseBase]


def member_of(user: AbstractBaseUser | AnonymousUser, project_id: int, role: Role = Role.ANNOTATOR) -> Worker:
    if not (members := _membership(project_id, user.pk or 0)):
        raise Http404("There is no such project, or you are not a member of it.")
    [member] = members
    if member.standing == Standing.BANNED:
        raise NotAllowed("An admin has banned you from this project.")
    require(member, role)
    return member


@prepared.select
def _membership(project: int, user: int) -> QuerySet[Worker]:
    return Worker.objects.select_related("project").filter(project=project, user=user)


def require(member: Worker, role: Role) -> None:
    if not member.is_at_least(role):
        raise NotAllowed(f"This needs the role of {role}; yours in this project is {member.role}.")


def may_create_projects(user: User) -> bool:
    leads = Worker.objects.filter(user=user, role__in=[Role.RESEARCHER, Role.ADMIN]).exclude(standing=Standing.BANNED)
    return user.is_superuser or leads.exists()


def project_page(role: Role) -> Callable[[View], View]:
    """Turns `view(request, member, ...)` into a view under a project's URL, for members of at least this role.

    A TemplateResponse gets `member` and `project`, and shows times in the project's zone.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def scoped(request: HttpRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
            member = member_of(request.user, project_id, role)
            with timezone.override(member.project.timezone):
                response = view(request, member, **arguments)
                if isinstance(response, TemplateResponse):
                    response.context_data = {"member": member, "project": member.project} | (
                        response.context_data or {}
                    )
                    response.render()
            return response

        return scoped

    return decorate
