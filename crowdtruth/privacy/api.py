from typing import Any, cast

from django.contrib.auth import logout
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import InProject, ProjectViewSet
from annotations.errors import BadInput
from annotations.membership import check_password
from annotations.models import Role, User, Worker
from crowdtruth.privacy import deletion, erasure
from crowdtruth.privacy.download import personal_data


class EraseMeSerializer(serializers.Serializer):
    confirm = serializers.RegexField(
        "^[Ee]rase$", label="Type “erase”", error_messages={"invalid": "Type “erase” to confirm."}
    )
    password = serializers.CharField(
        label="Your password", default="", allow_blank=True, trim_whitespace=False, style={"input_type": "password"}
    )

    def validate_password(self, password: str) -> str:
        request = self.context["request"]
        try:
            if request.user.has_usable_password():
                check_password(request, request.user, password)
        except BadInput as error:
            raise serializers.ValidationError(str(error)) from error
        return password


class Me(viewsets.ViewSet):
    """Your personal data, in all projects."""

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["GET"], detail=False)
    def data(self, request: Request) -> Response:
        """Your account, answers, telemetry, survey answers and consents."""
        headers = {"Content-Disposition": 'attachment; filename="my-data.json"', "Cache-Control": "no-store"}
        return Response(personal_data(cast(User, request.user)), headers=headers)

    @extend_schema(request=EraseMeSerializer, responses={204: None})
    @action(["POST"], detail=False)
    def erase(self, request: Request) -> Response:
        """Erase your account for good, giving its password if it has one. Your judgments stay under a pseudonym."""
        EraseMeSerializer(data=request.data, context={"request": request}).is_valid(raise_exception=True)
        erasure.erase_account(cast(User, request.user))
        logout(request._request)
        return Response(status=204)


class ErasureSerializer(serializers.Serializer):
    worker = InProject(queryset=Worker.objects.all())


class Erasures(ProjectViewSet):
    role = Role.ADMIN

    @extend_schema(request=ErasureSerializer, responses={204: None})
    def create(self, request: Request, **ids: Any) -> Response:
        """Erase a worker's personal data in this project, for good. Their judgments stay under a pseudonym."""
        erasure.erase_worker(**self.valid(ErasureSerializer), by=self.member)
        return Response(status=204)


class DeletionSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The project's name, to confirm.")


class Deletion(ProjectViewSet):
    role = Role.ADMIN

    @extend_schema(request=DeletionSerializer, responses={202: None})
    def create(self, request: Request, **ids: Any) -> Response:
        """Delete the project with all its data and files, for good. It closes at once."""
        deletion.delete_project(self.member.project, **self.valid(DeletionSerializer))
        return Response(status=202)
