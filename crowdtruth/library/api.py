from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import InProject, ProjectViewSet
from annotations.api.units import ShownUnitSerializer
from annotations.kinds.definitions import MEDIA, as_json, check_definition
from annotations.models import Template, Unit
from crowdtruth.library import LIBRARY, editing, previews


class DefinitionSerializer(serializers.Serializer):
    medium = serializers.CharField(help_text=f"One of: {', '.join(MEDIA)}.")
    needs = serializers.JSONField(required=False, help_text="The highlights or fields that a unit must have.")
    instructions = serializers.CharField(
        required=False, allow_blank=True, trim_whitespace=False, help_text="Markdown. HTML in it is shown as text."
    )
    questions = serializers.JSONField(help_text="Each has a name, a kind and a prompt; see docs/templates.md.")

    def validate_instructions(self, text: str) -> str:
        return text.replace("\r\n", "\n")


class NamedSerializer(DefinitionSerializer):
    name = serializers.CharField(max_length=editing.LONGEST_NAME)


class EditedTemplateSerializer(NamedSerializer):
    id = serializers.IntegerField(read_only=True)
    version = serializers.IntegerField(read_only=True)


class NewTemplateSerializer(NamedSerializer):
    library = serializers.ChoiceField(list(LIBRARY), required=False, help_text="What it was copied from, if anything.")
    template = InProject(queryset=Template.objects.all(), required=False, help_text="Likewise, within the project.")


class TemplateFileSerializer(serializers.Serializer):
    file = serializers.FileField()


class DraftSerializer(DefinitionSerializer):
    unit = InProject(queryset=Unit.objects.defer("readings"), required=False, allow_null=True)


class TemplatePreviewSerializer(DefinitionSerializer):
    instructions_html = serializers.CharField()
    unit = ShownUnitSerializer(allow_null=True)
    unit_name = serializers.CharField(allow_null=True)


class Templates(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Instructions and questions."""

    queryset = Template.objects.order_by("pk")
    serializer_class = EditedTemplateSerializer
    filterset_fields = ["name", "medium"]

    @extend_schema(request=NewTemplateSerializer, responses={201: EditedTemplateSerializer})
    def create(self, request: Request, **ids: int) -> Response:
        given = self.valid(NewTemplateSerializer)
        inputs: dict[str, Any] = {"library": given.pop("library")} if "library" in given else {}
        if "template" in given:
            inputs["template"] = given.pop("template").pk
        made = editing.create(self.member, given.pop("name"), given, **inputs)
        return Response(self.get_serializer(made).data, status=201)

    @extend_schema(request=NamedSerializer)
    def partial_update(self, request: Request, **ids: int) -> Response:
        """Once a template has been handed out or has gold, it stays as it is, and the reply is a new version."""
        edited = editing.edit(self.member, self.get_object(), **self.valid(NamedSerializer, partial=True))
        return Response(self.get_serializer(edited).data)

    def perform_destroy(self, instance: Template) -> None:
        editing.delete(instance)

    @extend_schema(responses=NamedSerializer(many=True))
    @action(["GET"], detail=False, pagination_class=None, filter_backends=())
    def library(self, request: Request, **ids: int) -> Response:
        """The templates that come with CAFED. To copy one, post it to the project's templates."""
        return Response([{"name": name, **definition} for name, definition in LIBRARY.items()])

    @extend_schema(responses=NamedSerializer)
    @action(["GET"], detail=True)
    def export(self, request: Request, **ids: int) -> HttpResponse:
        """The template as a file, which any project can import."""
        template = self.get_object()
        disposition = content_disposition_header(True, f"{slugify(template, allow_unicode=True) or 'template'}.json")
        body = as_json(template.name, editing.definition_of(template))
        return HttpResponse(body, "application/json", headers={"Content-Disposition": disposition})

    @extend_schema(request=TemplateFileSerializer, responses={201: EditedTemplateSerializer})
    @action(["POST"], detail=False, url_path="import", url_name="import")
    def import_(self, request: Request, **ids: int) -> Response:
        """Add an exported template. If its name is taken by another, it comes in as a copy."""
        file = self.valid(TemplateFileSerializer)["file"]
        return Response(self.get_serializer(editing.import_file(self.member, file, file.name)).data, status=201)

    @extend_schema(request=DraftSerializer, responses=TemplatePreviewSerializer)
    @action(["POST"], detail=False)
    def preview(self, request: Request, **ids: int) -> Response:
        """Check a draft, and show it on a unit. Nothing is stored."""
        given = self.valid(DraftSerializer)
        unit = given.pop("unit", None)
        return Response(previews.preview(self.member.project, check_definition(given), unit))
