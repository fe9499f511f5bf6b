from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet
from annotations.models import Project, Role
from scoring.methods.settings import LARGEST
from scoring.policy.changing import change_policy, preview
from scoring.policy.verdicts import SLACK
from scoring.rules import default_rules, rules_of, values_of, with_values


def _number(label: str, meaning: str, largest: float = 1) -> serializers.FloatField:
    return serializers.FloatField(label=label, help_text=meaning, min_value=0, max_value=largest, required=False)


class PolicySerializer(serializers.Serializer):
    trust_at = _number(
        "Trust from",
        "Annotators whose trust reaches this, after twice the minimum evidence, become trusted. "
        f"The policy takes that back if they fall {SLACK} under it.",
    )
    flag_below = _number("Flag under", "Workers whose trust is under this go on the list of those who need attention.")
    pause_below = _number(
        "Pause under", "Annotators are paused when their trust is under this and their recent benchmarks are poor too."
    )
    recent_below = _number(
        "Recent benchmarks under",
        "A pause also needs the latest benchmarks, as many as the minimum evidence, to average under this. "
        "That spares an honest bad day.",
    )
    min_evidence = serializers.IntegerField(
        label="Minimum evidence",
        help_text="How many benchmarks must have counted before anyone is flagged or paused. More is slower and safer.",
        min_value=1,
        max_value=1000,
        required=False,
    )
    benchmark_share = _number(
        "Benchmark share",
        "The share of a trusted worker's units that are benchmarks: 0.1 is one in ten. "
        "Doubtful workers get up to three times as many, and for newcomers it is every other unit.",
    )
    remember = _number(
        "Remembering factor",
        "How much the past counts. At 0, trust is the last benchmark alone; the higher, the more slowly it moves.",
        LARGEST,
    )
    alpha = _number("Exponent of F1 (α)", "Higher punishes missed and invented marks more. 0 ignores F1.", LARGEST)
    beta = _number("Exponent of Hamming (β)", "Higher punishes every wrong minute or option more.", LARGEST)
    gamma = _number("Exponent of activity (γ)", "Higher punishes a poor overlap with what gold marks more.", LARGEST)
    delta = _number(
        "Exponent of WAVE (δ)",
        "Higher gives more of the vote to those who are right where others are wrong. It does not affect trust.",
        LARGEST,
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := set(self.initial_data) - set(self.fields):
            raise serializers.ValidationError(f"There is no setting named {min(unknown)!r:.60}.")
        return attrs


class OutlookSerializer(serializers.Serializer):
    trust = serializers.FloatField(allow_null=True)
    standing = serializers.CharField()
    flagged = serializers.BooleanField()
    at_risk = serializers.BooleanField(help_text="Scores low enough that further poor answers would bring a pause.")


class EffectSerializer(serializers.Serializer):
    worker = serializers.IntegerField(source="worker.pk")
    name = serializers.CharField(source="worker.name")
    before = OutlookSerializer()
    after = OutlookSerializer()


class Policy(ProjectViewSet):
    """The settings by which workers are scored, tested, trusted, flagged and paused."""

    queryset = Project.objects.none()
    serializer_class = PolicySerializer
    roles = {"partial_update": Role.ADMIN, "destroy": Role.ADMIN}
    filter_backends = ()
    pagination_class = None

    def retrieve(self, request: Request, **ids: int) -> Response:
        return Response(values_of(rules_of(self.member.project)))

    def partial_update(self, request: Request, **ids: int) -> Response:
        """Change some settings. This can flag workers, and give or withdraw trust, but pauses nobody."""
        return Response(values_of(change_policy(self.member, self.valid(PolicySerializer))))

    @extend_schema(responses=PolicySerializer)
    def destroy(self, request: Request, **ids: int) -> Response:
        """Go back to the defaults for the project's kind of question."""
        return Response(values_of(change_policy(self.member, values_of(default_rules(self.member.project)))))

    @extend_schema(responses=EffectSerializer(many=True))
    def preview(self, request: Request, **ids: int) -> Response:
        """The workers whom these settings would treat differently. Nothing is saved."""
        project = self.member.project
        effects = preview(project, with_values(rules_of(project), self.valid(PolicySerializer)))
        return Response(EffectSerializer(effects, many=True).data)
