from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet
from annotations.models import MEASURES, Channel, Judgment, Medium, Unit
from annotations.presentation import show_unit
from annotations.selection import UnitFilter


class ChannelSerializer(serializers.ModelSerializer):
    class Meta:
        model = Channel
        fields = ["id", "household", "name", "appliance"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        channel = self.instance
        assert isinstance(channel, Channel)
        names = {name: attrs.get(name, getattr(channel, name)) for name in ("household", "name")}
        if channel.project.channels.filter(**names).exclude(pk=channel.pk).exists():
            raise serializers.ValidationError({"name": "This household has a channel of that name already."})
        return attrs


class Channels(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.UpdateModelMixin, ProjectViewSet):
    """Metered appliances and circuits."""

    queryset = Channel.objects.order_by("household", "name")
    serializer_class = ChannelSerializer
    filterset_fields = ["household", "appliance"]


class UnitSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="__str__")

    class Meta:
        model = Unit
        fields = ["id", "name", "medium", "form", "channel", "date", "length", "covered", "parent", "activity"]


class DaySerializer(serializers.Serializer):
    date = serializers.DateField()
    start = serializers.DateTimeField(help_text="The instant of minute 0.")
    clock = serializers.JSONField(help_text="[minute, UTC offset in minutes from then on] pairs.")
    watts = serializers.ListField(child=serializers.FloatField(allow_null=True), help_text="Null means no reading.")


class CurveSerializer(serializers.Serializer):
    channel = serializers.CharField()
    household = serializers.CharField()
    appliance = serializers.CharField()
    day = DaySerializer()
    week = DaySerializer(many=True)


class ShownUnitSerializer(serializers.Serializer):
    medium = serializers.CharField()
    length = serializers.IntegerField()
    gaps = serializers.JSONField()
    content = serializers.JSONField()
    curve = CurveSerializer(required=False)
    media = serializers.CharField(required=False, help_text="Where its picture or video is.")


class WholeUnitSerializer(UnitSerializer, ShownUnitSerializer):
    class Meta(UnitSerializer.Meta):
        fields = [*UnitSerializer.Meta.fields, "gaps", "content", "features", "curve", "media"]


class Units(mixins.ListModelMixin, ProjectViewSet):
    """Things to label. A single unit comes with its content."""

    queryset = Unit.objects.exclude(medium=Medium.NONE).select_related("channel").defer("readings").order_by("pk")
    serializer_class = UnitSerializer
    filterset_class = UnitFilter

    @extend_schema(responses=WholeUnitSerializer)
    def retrieve(self, request: Request, **ids: int) -> Response:
        unit = self.get_object()
        return Response(UnitSerializer(unit).data | {"features": unit.features} | show_unit(unit.pk, with_week=False))


class JudgmentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Judgment
        fields = ["id", "job", "unit", "worker", "answers", "created", "current", "late", "supersedes", "as_expert"]
        fields += ["hidden", "suggested", *MEASURES, "tools"]


class Judgments(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Every answer ever given, with its telemetry. Filter by `current` to leave out corrected and late ones."""

    queryset = Judgment.objects.order_by("pk")
    serializer_class = JudgmentSerializer
    project_field = "job__project"
    filterset_fields = ["job", "unit", "worker", "current"]
