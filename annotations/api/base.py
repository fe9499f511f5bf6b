"""What every route under a project builds on."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, reverse
from rest_framework import routers, serializers, viewsets
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

from annotations.access import member_of
from annotations.models import Role, Worker


class ProjectViewSet(viewsets.GenericViewSet):
    """Admits members of at least `role`, or of `roles[action]`, and narrows `queryset` to their project."""

    role = Role.RESEARCHER
    roles: dict[str, Role] = {}
    project_field = "project"
    lookup_value_converter = "int"
    member: Worker

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = member_of(request.user, kwargs["project_id"], self.roles.get(self.action, self.role))

    def get_queryset(self) -> QuerySet:
        return super().get_queryset().filter(**{self.project_field: self.kwargs.get("project_id")})

    def get_serializer_context(self) -> dict[str, Any]:
        return {**super().get_serializer_context(), "member": getattr(self, "member", None)}

    def valid(self, serializer: type[serializers.Serializer], **options: Any) -> dict[str, Any]:
        """The request's body, checked by this serializer."""
        checked = serializer(data=self.request.data, context=self.get_serializer_context(), **options)
        checked.is_valid(raise_exception=True)
        return checked.validated_data


class AnyAccepted(DefaultContentNegotiation):
    """A client that asks for text/csv or an image gets the file, and not a complaint that this API speaks JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class InProject(serializers.PrimaryKeyRelatedField):
    """The id of an object in the caller's project. Any other id is unknown."""

    def get_queryset(self) -> QuerySet:
        member = self.context.get("member")
        assert isinstance(self.queryset, QuerySet)
        return self.queryset.filter(project=member and member.project_id).order_by("pk")


class Ids(serializers.ListField):
    """For lists too long to look up one by one. Whoever uses them must narrow them to the project."""

    child = serializers.IntegerField(min_value=0, max_value=2**63 - 1)


class TimeZone(serializers.ChoiceField):
    default_error_messages = {"invalid_choice": "“{input}” is not a time zone. Give a name such as Europe/London."}

    def __init__(self, **options: Any) -> None:
        super().__init__(_zones(), label="Time zone", **options)


@cache
def _zones() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime"})


def project_routes(under: str = "", /, **viewsets_by_name: type[ProjectViewSet]) -> list[URLPattern]:
    """`jobs=JobViewSet` gives `projects/P/jobs/`, named `api:jobs-list`, `api:jobs-detail` and so on."""
    router = routers.SimpleRouter(use_regex_path=False)
    for name, viewset in viewsets_by_name.items():
        slug = name.replace("_", "-")
        router.register(f"projects/<int:project_id>/{under}{slug}", viewset, slug)
    return router.urls  # type: ignore[return-value]


def site_address(request: HttpRequest | Request) -> str:
    return settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")


def link(request: HttpRequest | Request, name: str, *arguments: Any) -> str:
    """An address to hand to someone else."""
    return site_address(request) + reverse(name, args=arguments)
