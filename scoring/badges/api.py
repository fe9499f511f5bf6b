from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet
from annotations.models import Role, Worker
from scoring.badges import standings


class AwardSerializer(serializers.Serializer):
    name = serializers.CharField()
    rewards = serializers.CharField(help_text="Volume, accuracy or steadiness.")
    description = serializers.CharField()
    goal = serializers.IntegerField()
    reached = serializers.IntegerField()
    earned = serializers.DateTimeField(allow_null=True)


class AchievementsSerializer(serializers.Serializer):
    answered = serializers.IntegerField(help_text="Your answers outside studies and practice.")
    block_size = serializers.IntegerField()
    in_block = serializers.IntegerField(help_text="Your answers since the last whole block.")
    points = serializers.IntegerField()
    on_leaderboard = serializers.BooleanField()
    badges = AwardSerializer(many=True)


class PlaceSerializer(serializers.Serializer):
    rank = serializers.IntegerField()
    name = serializers.CharField()
    points = serializers.IntegerField()
    you = serializers.BooleanField()


class ListingSerializer(serializers.Serializer):
    listed = serializers.BooleanField()


class Badges(ProjectViewSet):
    queryset = Worker.objects.none()
    role = Role.ANNOTATOR
    filter_backends = ()

    @extend_schema(responses=AchievementsSerializer)
    @action(["GET"], detail=False)
    def mine(self, request: Request, **ids: int) -> Response:
        """Your badges and points. They change only by whole blocks of answers."""
        return Response(standings.achievements(self.member))


class Leaderboard(ProjectViewSet):
    """The annotators who chose to be listed."""

    queryset = Worker.objects.none()
    serializer_class = PlaceSerializer
    role = Role.ANNOTATOR
    filter_backends = ()

    def list(self, request: Request, **ids: int) -> Response:
        rows: Any = standings.leaderboard(self.member.project, self.member)
        return self.get_paginated_response(self.paginate_queryset(rows))

    @extend_schema(request=ListingSerializer, responses={204: None})
    def create(self, request: Request, **ids: int) -> Response:
        """Join the leaderboard, or leave it."""
        standings.contend(self.member, **self.valid(ListingSerializer))
        return Response(status=204)
