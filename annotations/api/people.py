from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import membership, standing
from annotations.api.base import InProject, ProjectViewSet, link
from annotations.models import Decision, Invitation, Role, Standing, Worker

CHOOSE: dict[str, Any] = {"empty": "Choose at least one."}


class InvitationSerializer(serializers.ModelSerializer):
    places = serializers.IntegerField(
        min_value=1, max_value=100_000, default=1, initial=1, help_text="How many people may join with this link."
    )
    days = serializers.IntegerField(
        min_value=1, max_value=365, default=14, initial=14, write_only=True, help_text="How long the link works."
    )
    url = serializers.SerializerMethodField(help_text="Given only in the reply that creates the invitation.")

    class Meta:
        model = Invitation
        fields = ["id", "role", "places", "days", "used", "expires", "url"]
        read_only_fields = ["used", "expires"]

    def get_url(self, invitation: Invitation) -> str | None:
        return link(self.context["request"], "join", invitation.secret) if invitation.secret else None

    def create(self, validated_data: dict[str, Any]) -> Invitation:
        return membership.invite(self.context["member"], **validated_data)


class Invitations(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Links that let people join. Only admins invite researchers and admins."""

    queryset = Invitation.objects.order_by("-pk")
    serializer_class = InvitationSerializer


class WorkerSerializer(serializers.ModelSerializer):
    pseudonym = serializers.CharField(read_only=True)

    class Meta:
        model = Worker
        fields = ["id", "name", "pseudonym", "role", "standing", "flag", "joined"]


class Workers(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Everyone who may answer in the project. To change a role or a standing, make a decision."""

    queryset = Worker.objects.order_by("pk")
    serializer_class = WorkerSerializer
    filterset_fields = ["role", "standing", "name"]


class DecisionSerializer(serializers.ModelSerializer):
    by = serializers.IntegerField(source="activity.agent_id", allow_null=True, help_text="Null if the policy decided.")
    created = serializers.DateTimeField(source="activity.created")

    class Meta:
        model = Decision
        fields = ["id", "worker", "old_role", "role", "old_standing", "standing", "reason", "undoes", "by", "created"]


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=2000, allow_blank=True, default="", help_text="Kept on record.")


class ChosenWorkersSerializer(ReasonSerializer):
    workers = InProject(queryset=Worker.objects.all(), many=True, allow_empty=False, error_messages=CHOOSE)


class DecisionInProject(InProject):
    def get_queryset(self) -> QuerySet[Decision]:
        member = self.context.get("member")
        return Decision.objects.filter(worker__project=member and member.project_id)


class ChosenDecisionsSerializer(ReasonSerializer):
    decisions = DecisionInProject(queryset=Decision.objects.all(), many=True, allow_empty=False, error_messages=CHOOSE)


class NewDecisionSerializer(ChosenWorkersSerializer):
    role = serializers.ChoiceField(Role.choices, required=False)
    standing = serializers.ChoiceField(Standing.choices, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs.keys() & {"role", "standing"}:
            raise serializers.ValidationError("Give a role, a standing or both.")
        return attrs


class Decisions(mixins.ListModelMixin, ProjectViewSet):
    """Bans, pauses, reinstatements and promotions."""

    queryset = Decision.objects.select_related("activity", "worker").order_by("-pk")
    serializer_class = DecisionSerializer
    project_field = "worker__project"
    roles = dict.fromkeys(["create", "dismiss", "promote", "undo", "undo_all"], Role.ADMIN)
    filterset_fields = ["worker"]

    @extend_schema(request=NewDecisionSerializer, responses={201: DecisionSerializer(many=True)})
    def create(self, request: Request, **ids: int) -> Response:
        decisions = standing.decide(by=self.member, **self.valid(NewDecisionSerializer))
        return Response(DecisionSerializer(decisions, many=True).data, status=201)

    @extend_schema(request=ChosenWorkersSerializer, responses={201: DecisionSerializer(many=True)})
    @action(["POST"], detail=False, pagination_class=None, filter_backends=())
    def dismiss(self, request: Request, **ids: int) -> Response:
        """Leave these workers as they are. They need no attention again until there is new evidence."""
        decisions = standing.decide(by=self.member, **self.valid(ChosenWorkersSerializer))
        return Response(DecisionSerializer(decisions, many=True).data, status=201)

    @extend_schema(request=ChosenWorkersSerializer, responses={201: DecisionSerializer(many=True)})
    @action(["POST"], detail=False, pagination_class=None, filter_backends=())
    def promote(self, request: Request, **ids: int) -> Response:
        """Make experts of the annotators among these workers. Nobody is demoted."""
        decisions = standing.promote(by=self.member, **self.valid(ChosenWorkersSerializer))
        return Response(DecisionSerializer(decisions, many=True).data, status=201)

    @extend_schema(request=ChosenDecisionsSerializer, responses={201: DecisionSerializer(many=True)})
    @action(["POST"], detail=False, url_path="undo-all", pagination_class=None, filter_backends=())
    def undo_all(self, request: Request, **ids: int) -> Response:
        """Undo these decisions together. If one of them cannot be undone, none is."""
        decisions = standing.undo_all(by=self.member, **self.valid(ChosenDecisionsSerializer))
        return Response(DecisionSerializer(decisions, many=True).data, status=201)

    @extend_schema(request=ReasonSerializer, responses={201: DecisionSerializer})
    @action(["POST"], detail=True)
    def undo(self, request: Request, **ids: int) -> Response:
        decision = standing.undo(self.get_object(), self.member, **self.valid(ReasonSerializer))
        return Response(DecisionSerializer(decision).data, status=201)
