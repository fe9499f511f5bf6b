from typing import Any

from django.db.models import QuerySet
from django.utils.text import capfirst
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import InProject, ProjectViewSet
from annotations.errors import BadInput
from annotations.models import Role, Template
from scoring.models import Coaching, Consent, Study
from scoring.studies import participation, report, setup, survey
from scoring.studies.api.coaching import SETTINGS, PracticeSerializer, WorkerChoiceSerializer, units_field

LONG_TEXT: dict[str, Any] = {"max_length": 20_000, "allow_blank": True, "style": {"base_template": "textarea.html"}}


def _switch(name: str) -> serializers.BooleanField:
    field: Any = Study._meta.get_field(name)
    return serializers.BooleanField(
        label=capfirst(field.verbose_name), default=field.default, help_text=field.help_text
    )


class SurveyField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        help_text = (
            "A question a line. Options follow it, each after “-”, or after “[ ]” to allow several; without options, "
            "people type. A question that ends in “*” must be answered. Empty leaves this phase out."
        )
        super().__init__(label="Questions", help_text=help_text, required=False, **LONG_TEXT, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        text = super().run_validation(data)
        try:
            return survey.parse(text) if text else []
        except BadInput as error:
            raise serializers.ValidationError(str(error)) from None

    def get_attribute(self, instance: Study) -> str:
        return survey.as_text(instance.survey.template.questions) if instance.survey else ""


class NewStudySerializer(serializers.ModelSerializer):
    """The fields of its coaching stand beside its own, so that one form sets a study up."""

    consent = serializers.CharField(
        label="What people agree to",
        required=False,
        initial=setup.CONSENT,
        help_text="Markdown. Adapt it to your study and your ethics approval. Empty leaves this phase out.",
        **LONG_TEXT,
    )
    survey = SurveyField(initial=survey.DEFAULT)
    template = InProject(queryset=Template.objects.exclude(medium="none"), required=False)
    units = units_field(help_text="The benchmarks of both rounds.")
    first_round = serializers.BooleanField(label="A first round, before coaching", default=True)
    first_instructions = serializers.CharField(
        label="Instructions in the first round",
        required=False,
        help_text="The template's own may give away what coaching teaches. Empty shows them all the same.",
        **LONG_TEXT,
    )
    second_round = serializers.BooleanField(label="A second round, after coaching", default=True)
    practice = units_field(
        help_text="Benchmarks that have gold, to practise on. Without them and lessons, no coaching."
    )
    asks_everyone = _switch("asks_everyone")
    repeats_practice = _switch("repeats_practice")
    lessons = serializers.BooleanField(
        label="Teach the five lessons",
        default=False,
        help_text="Appliance type, standby, repetition and the week viewer, context, and noise.",
    )

    class Meta:
        model = Coaching
        fields = [
            "name",
            "asks_everyone",
            "consent",
            "survey",
            "template",
            "units",
            "first_round",
            "first_instructions",
        ]
        fields += ["lessons", "practice", *SETTINGS, "second_round", "repeats_practice"]


class StudySerializer(serializers.ModelSerializer):
    survey = SurveyField()
    survey_job = serializers.IntegerField(source="survey_id", read_only=True, allow_null=True)

    class Meta:
        model = Study
        read_only_fields = ["first_round", "coaching", "second_round", "repeats_practice"]
        fields = ["id", "name", "state", "asks_everyone", "consent", "survey", "survey_job", *read_only_fields]

    def update(self, instance: Study, validated_data: dict[str, Any]) -> Study:
        return setup.change(self.context["member"], instance, **validated_data)


class ParticipantSerializer(serializers.Serializer):
    worker = serializers.IntegerField()
    name = serializers.CharField()
    standing = serializers.CharField()
    place = serializers.ChoiceField(list(participation.PLACES))
    done = serializers.IntegerField(help_text="Units answered or skipped in that phase.")
    total = serializers.IntegerField()
    practice = serializers.CharField(allow_null=True)
    practice_percent = serializers.IntegerField(allow_null=True, help_text="The score of their best try.")
    first_f1 = serializers.FloatField(allow_null=True)
    second_f1 = serializers.FloatField(allow_null=True)
    change = serializers.FloatField(allow_null=True, help_text="The second less the first, once they have finished.")
    consented = serializers.DateTimeField(allow_null=True, help_text="When they last agreed, declined or withdrew.")
    last_answer = serializers.DateTimeField(allow_null=True)
    survey = serializers.JSONField(help_text="Their answers, by question name.")


class PositionSerializer(serializers.Serializer):
    place = serializers.ChoiceField(list(participation.PLACES))
    job = serializers.IntegerField(allow_null=True, help_text="The job to ask for units. If null, proceed first.")
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    practice = PracticeSerializer(allow_null=True)


class OfferedStudySerializer(serializers.ModelSerializer):
    position = PositionSerializer()

    class Meta:
        model = Study
        fields = ["id", "name", "state", "consent", "position"]


class ConsentSerializer(serializers.Serializer):
    answer = serializers.ChoiceField(Consent.Answer.choices)


class Studies(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, ProjectViewSet
):
    """Consent, a survey, a first round, coaching and a second round."""

    queryset = Study.objects.select_related("survey__template", "coaching").order_by("pk")
    serializer_class = StudySerializer
    roles = dict.fromkeys(["offered", "consent", "proceed"], Role.ANNOTATOR)

    def get_queryset(self) -> QuerySet[Study]:
        taking_part = self.action in self.roles and hasattr(self, "member")
        return participation.open_to(self.member) if taking_part else super().get_queryset()

    @extend_schema(request=NewStudySerializer, responses={201: StudySerializer})
    def create(self, request: Request, **ids: int) -> Response:
        study = setup.create(self.member, **self.valid(NewStudySerializer))
        return Response(StudySerializer(study).data, status=201)

    def perform_destroy(self, instance: Study) -> None:
        setup.delete(instance)

    @extend_schema(responses=ParticipantSerializer(many=True))
    @action(["GET"], detail=True)
    def participants(self, request: Request, **ids: int) -> Response:
        """Where each participant is, with their scores and survey answers."""
        rows: Any = report.participants(self.get_object())
        return self.get_paginated_response(self.paginate_queryset(rows))

    @extend_schema(request=WorkerChoiceSerializer, responses=PositionSerializer)
    @action(["POST"], detail=True)
    def withdraw(self, request: Request, **ids: int) -> Response:
        """Erase the answers of a participant who has asked you to."""
        worker = self.valid(WorkerChoiceSerializer)["worker"]
        return self._position(participation.answer(self.get_object(), worker, Consent.Answer.WITHDRAWN, self.member))

    @extend_schema(responses=OfferedStudySerializer(many=True))
    @action(["GET"], detail=False)
    def offered(self, request: Request, **ids: int) -> Response:
        """The studies, and where you are in each."""
        page: Any = self.paginate_queryset(self.get_queryset())
        for study in page:
            study.position = participation.position_of(study, self.member)
        return self.get_paginated_response(OfferedStudySerializer(page, many=True).data)

    @extend_schema(request=ConsentSerializer, responses=PositionSerializer)
    @action(["POST"], detail=True)
    def consent(self, request: Request, **ids: int) -> Response:
        """Agree, decline or withdraw. Declining keeps your answers; withdrawing erases them, and is final."""
        word = self.valid(ConsentSerializer)["answer"]
        return self._position(participation.answer(self.get_object(), self.member, word))

    @extend_schema(request=None, responses=PositionSerializer)
    @action(["POST"], detail=True)
    def proceed(self, request: Request, **ids: int) -> Response:
        """Close the phase that you have finished, and open the next."""
        return self._position(participation.proceed(self.get_object(), self.member))

    def _position(self, position: participation.Position) -> Response:
        return Response(PositionSerializer(position).data)
