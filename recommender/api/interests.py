"""The calls about the traveller's interests."""

from typing import Literal, TypedDict, cast

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from recommender.api.requests import parse
from recommender.api.schema import responses
from recommender.interests import stating
from recommender.interests.bars import bars_of
from recommender.interests.levels import HIGHEST, LOWEST
from recommender.travellers.models import Traveller


class Levels(serializers.Serializer):
    interests = serializers.DictField(
        child=serializers.IntegerField(min_value=LOWEST, max_value=HIGHEST, allow_null=True),
        help_text="Levels by slug; 5 is no opinion. With null, the interest is learned again.",
    )


class LevelAnswer(TypedDict):
    slug: str
    name: str
    level: int
    origin: Literal["stated", "learnt", "trip", "none"]
    caption: str


class LevelsAnswer(TypedDict):
    interests: list[LevelAnswer]


class YourInterests(APIView):
    @extend_schema(responses=responses(200, LevelsAnswer, "Every segment, highest first.", 401))
    def get(self, request: Request) -> Response:
        """Your interests, as levels from 0 to 10."""
        return Response({"interests": [bar._asdict() for bar in bars_of(cast(Traveller, request.auth))]})

    @extend_schema(request=Levels, responses=responses(200, LevelsAnswer, "As they are now.", 400, 401))
    def patch(self, request: Request) -> Response:
        """Pick or correct some interests. It acts at once, and training leaves it alone."""
        stating.set_levels(cast(Traveller, request.auth), parse(Levels, request.data)["interests"])
        return self.get(request)
