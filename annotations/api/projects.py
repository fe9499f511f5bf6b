from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import membership, recovery, tasks
from annotations.access import member_of
from annotations.api.base import ProjectViewSet, TimeZone, site_address
from annotations.errors import NotAllowed
from annotations.models import Project, Role, Standing, Task, Token, User, Worker


class ProjectSerializer(serializers.ModelSerializer):
    timezone = TimeZone(required=False, initial="UTC", help_text=Project.timezone.field.help_text)

    class Meta:
        model = Project
        fields = ["id", "name", "description", "timezone", "created"]

    def create(self, validated_data: dict[str, Any]) -> Project:
        return membership.create_project(self.context["request"].user, **validated_data).project

    def update(self, instance: Project, validated_data: dict[str, Any]) -> Project:
        Project.objects.filter(pk=instance.pk).update(**validated_data)
        instance.refresh_from_db()
        return instance


class Projects(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    viewsets.GenericViewSet,
):
    """The projects that you are a member of."""

    serializer_class = ProjectSerializer
    lookup_value_converter = "int"
    lookup_url_kwarg = "project_id"

    def get_object(self) -> Project:
        role = Role.ANNOTATOR if self.action == "retrieve" else Role.ADMIN
        return member_of(self.request.user, self.kwargs["project_id"], role).project

    def get_queryset(self) -> QuerySet[Project]:
        memberships = Worker.objects.filter(user=self.request.user.pk or 0).exclude(standing=Standing.BANNED)
        return Project.objects.filter(pk__in=memberships.values("project")).order_by("pk")


class TokenSerializer(serializers.ModelSerializer):
    secret = serializers.CharField(read_only=True, help_text="Given only in the reply that creates the token.")

    class Meta:
        model = Token
        fields = ["id", "name", "created", "secret"]

    def create(self, validated_data: dict[str, Any]) -> Token:
        token = Token(user=self.context["request"].user, **validated_data)
        token.issue()
        return token


class Tokens(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet):
    """Your API tokens. Each may do all that you may."""

    serializer_class = TokenSerializer
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Token]:
        return Token.objects.filter(user=self.request.user.pk or 0).order_by("pk")


class ResetLinkSerializer(serializers.Serializer):
    username = serializers.CharField(max_length=150, write_only=True)
    url = serializers.CharField(read_only=True)


class ResetLinks(viewsets.GenericViewSet):
    """For the site's admin alone: an account may be in projects that a project's admin has no say in."""

    serializer_class = ResetLinkSerializer

    def create(self, request: Request) -> Response:
        """Clear someone's password, and get the link at which they choose a new one."""
        if not request.user.is_superuser:
            raise NotAllowed("This needs the role of site admin.")
        asked = ResetLinkSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        if User.objects.filter(username__iexact=asked.validated_data["username"], is_superuser=True).exists():
            raise NotAllowed("A site admin's password is reset on the server, with “cafed link”.")
        return Response({"url": site_address(request) + recovery.start_over(**asked.validated_data)}, status=201)


class TaskSerializer(serializers.ModelSerializer):
    class Meta:
        model = Task
        fields = ["id", "title", "state", "progress", "error", "attempts", "created"]


class Tasks(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Background work and its progress."""

    queryset = Task.objects.order_by("-pk")
    serializer_class = TaskSerializer
    filterset_fields = ["state"]

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def retry(self, request: Request, **ids: int) -> Response:
        tasks.retry(self.get_object())
        return Response(TaskSerializer(self.get_object()).data)
