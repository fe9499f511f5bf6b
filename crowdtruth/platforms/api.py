from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.api.base import ProjectViewSet, link
from annotations.api.projects import TaskSerializer
from annotations.errors import BadInput, Conflict
from annotations.models import Activity, Job
from annotations.tasks import enqueue
from annotations.throttling import trying_secret
from crowdtruth.models import Participant, Recruitment
from crowdtruth.platforms import webhook
from crowdtruth.platforms.base import check_offerable, open_recruitment
from crowdtruth.platforms.registry import PLATFORMS


class OfferSerializer(serializers.Serializer):
    platform = serializers.CharField()
    status = serializers.DictField(child=serializers.CharField(), allow_null=True, help_text="Null if not offered.")
    actions = serializers.JSONField(help_text="Each with its `name` and, if it spends money, the `amount` to confirm.")
    secret = serializers.CharField(help_text="Given only in the reply that makes it.")


class ActSerializer(serializers.Serializer):
    platform = serializers.ChoiceField(list(PLATFORMS))
    action = serializers.CharField()
    confirm = serializers.CharField(default="", allow_blank=True, help_text="The amount, if the action spends money.")


def offered_actions(recruitment: Recruitment) -> list[dict[str, str]]:
    offered = []
    for name, each in PLATFORMS[recruitment.platform].ACTIONS.items() if recruitment.is_open else ():
        quote = each.quote and each.quote(recruitment)
        if quote or not each.quote:
            spends = {"amount": quote.amount, "sentence": quote.sentence} if quote else {}
            offered.append({"name": name, "title": each.title, **spends})
    return offered


class Platforms(ProjectViewSet):
    """Where a job is offered. POST to a platform offers the job there, and DELETE withdraws it."""

    queryset = Job.objects.all()
    serializer_class = OfferSerializer
    pagination_class = None
    filter_backends = ()

    def list(self, request: Request, **ids: int) -> Response:
        return Response([self.describe(name) for name in PLATFORMS])

    @extend_schema(request=ActSerializer, responses={202: TaskSerializer})
    @action(["POST"], detail=False)
    @transaction.atomic
    def act(self, request: Request, **ids: int) -> Response:
        """Run one of a platform's actions in the background."""
        asked, job = self.valid(ActSerializer), self.job()
        recruitment, chosen = (
            open_recruitment(job, asked["platform"]),
            PLATFORMS[asked["platform"]].ACTIONS.get(asked["action"]),
        )
        if recruitment is None or chosen is None:
            raise BadInput("The job is not offered there, or that platform has no such action.")
        arguments = {"recruitment_id": recruitment.pk}
        if chosen.quote:
            if (quote := chosen.quote(recruitment)) is None:
                raise Conflict("There is nothing to do.")
            if asked["confirm"] != quote.amount:
                raise Conflict(f"{quote.sentence} To go ahead, confirm the amount {quote.amount}.")
            arguments |= quote.arguments
            Activity.objects.create(project=job.project, verb="confirm spending", agent=self.member, parameters=asked)
        recruitment.task = enqueue(
            chosen.function, job.project_id, chosen.title, arguments, group=f"platform {recruitment.pk}"
        )
        recruitment.save(update_fields=["task"])
        return Response(TaskSerializer(recruitment.task).data, status=202)

    def job(self) -> Job:
        return get_object_or_404(self.get_queryset(), pk=self.kwargs["job_id"])

    def describe(self, name: str, secret: str = "") -> dict[str, Any]:
        job = self.job()
        recruitment, status = open_recruitment(job, name), PLATFORMS[name].status(job, partial(link, self.request))
        return {
            "platform": name,
            "status": status,
            "actions": offered_actions(recruitment) if recruitment else [],
            "secret": secret,
        }


def _route(name: str) -> Callable[..., Response]:
    platform = PLATFORMS[name]

    def change(self: Platforms, request: Request, **ids: int) -> Response:
        check_offerable(job := self.job())
        if request.method == "DELETE":
            platform.withdraw(job)
            return Response(status=204)
        secret = platform.offer(job, self.member, dict(self.valid(platform.Settings)), partial(link, request))
        return Response(self.describe(name, secret))

    change.__name__, change.__doc__ = name, platform.ABOUT
    return extend_schema(request=platform.Settings)(action(["POST", "DELETE"], detail=False)(change))


for _name in PLATFORMS:
    setattr(Platforms, _name, _route(_name))


class RecruitSerializer(serializers.ModelSerializer):
    platform = serializers.CharField(source="recruitment.platform")

    class Meta:
        model = Participant
        fields = ["id", "platform", "name", "worker", "completed", "status", "released"]


class Participants(mixins.ListModelMixin, ProjectViewSet):
    """Those who came from outside platforms."""

    queryset = Participant.objects.select_related("recruitment").order_by("pk")
    serializer_class = RecruitSerializer
    project_field = "recruitment__job__project"
    filterset_fields = ["recruitment__job", "name"]

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def release(self, request: Request, **ids: int) -> Response:
        """Let the next browser that gives this participant's id go on as them."""
        Participant.objects.filter(pk=self.get_object().pk).update(released=True)
        return Response(RecruitSerializer(self.get_object()).data)


class Hook(APIView):
    """Takes judgments for one job. The signature stands in for a login."""

    authentication_classes = ()
    permission_classes = ()

    @extend_schema(
        request={"application/json": webhook.DeliverySerializer},
        parameters=[OpenApiParameter(webhook.SIGNATURE, location="header", required=True)],
        responses=inline_serializer(
            "Delivered", {name: serializers.IntegerField() for name in ("counted", "repeated")}
        ),
    )
    def post(self, request: Request, slug: str) -> Response:
        with trying_secret(request):
            recruitment = get_object_or_404(Recruitment, slug=slug, platform="webhook", is_open=True)
            webhook.check_signature(recruitment, request.body, request.headers.get(webhook.SIGNATURE, ""))
        delivery = webhook.DeliverySerializer(data=request.data)
        delivery.is_valid(raise_exception=True)
        return Response(webhook.receive(recruitment, delivery.validated_data["judgments"]))
