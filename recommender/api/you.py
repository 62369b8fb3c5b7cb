"""The calls about the traveller's own data."""

import secrets
from datetime import datetime
from typing import Any, TypedDict, cast

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from recommender.accounts import devices, erasure, needs
from recommender.accounts.export import download
from recommender.api.access import BearerToken, bearer_token, unknown_token
from recommender.api.answers import TokenAnswer
from recommender.api.requests import parse
from recommender.api.schema import responses
from recommender.catalogue.habits import habits_of
from recommender.catalogue.schema import current_version, load_schema
from recommender.catalogue.wording import PlaceWording
from recommender.travellers.models import Traveller

MOST_NEEDS = 100


class StandingNeed(serializers.Serializer):
    feature = serializers.CharField(max_length=40)
    value = serializers.CharField(max_length=200)


class StandingNeeds(serializers.Serializer):
    needs = serializers.ListField(child=StandingNeed(), max_length=MOST_NEEDS)


class LinkCode(serializers.Serializer):
    code = serializers.CharField(max_length=100)


class NewToken(serializers.Serializer):
    retry_key = serializers.CharField(
        min_length=16,
        max_length=100,
        required=False,
        help_text="Random. If the answer is lost, the same key with the old token gets it again.",
    )


class NeedAnswer(TypedDict):
    feature: str
    value: str
    label: str


class YouAnswer(TypedDict):
    needs: list[NeedAnswer]
    needs_on_offer: list[NeedAnswer]


class InvitationAnswer(TypedDict):
    code: str
    url: str
    expires_at: datetime


def _you(request: Request) -> Response:
    traveller = cast(Traveller, request.auth)
    wording = PlaceWording(load_schema(current_version().schema), habits_of(request))

    def worded(found: list[needs.Need]) -> list[NeedAnswer]:
        return [{"feature": need.feature, "value": need.word, "label": wording.word(*need)} for need in found]

    answer: YouAnswer = {
        "needs": worded(needs.held_by(traveller)),
        "needs_on_offer": worded(needs.on_offer(traveller)),
    }
    return Response(answer)


class You(APIView):
    @extend_schema(responses=responses(200, YouAnswer, "Your standing needs, and those on offer.", 401))
    def get(self, request: Request) -> Response:
        """Your standing needs."""
        return _you(request)

    @extend_schema(
        responses=responses(204, dict, "", 401) | {204: OpenApiResponse(description="No row is left.")}
    )
    def delete(self, request: Request) -> Response:
        """Erase everything about you, on every device. The token stops working. There is no undo."""
        erasure.erase(cast(Traveller, request.auth).pk)
        return Response(status=204)


class Needs(APIView):
    @extend_schema(request=StandingNeeds, responses=responses(200, YouAnswer, "As saved.", 400, 401))
    def put(self, request: Request) -> Response:
        """Replace your standing needs. They apply to each new search of a kind that has their feature."""
        asked = parse(StandingNeeds, request.data)["needs"]
        needs.set_needs(cast(Traveller, request.auth), [needs.Need(n["feature"], n["value"]) for n in asked])
        return _you(request)


class Export(APIView):
    @extend_schema(responses=responses(200, dict[str, Any], "A list of rows for each table.", 401))
    def get(self, request: Request) -> StreamingHttpResponse:
        """Everything that is kept about you."""
        return download(cast(Traveller, request.auth))


class Links(APIView):
    @extend_schema(request=None, responses=responses(201, InvitationAnswer, "It is shown once.", 401))
    def post(self, request: Request) -> Response:
        """A link for another device, which works once, for ten minutes, and ends any earlier one."""
        made = devices.invite(bearer_token(request) or "")
        answer: InvitationAnswer = {
            "code": made.code,
            "url": made.url(request),
            "expires_at": made.expires_at,
        }
        return Response(answer, status=201)


class Join(APIView):
    permission_classes = ()

    @extend_schema(request=LinkCode, responses=responses(200, TokenAnswer, "The link's token.", 400, 401))
    def post(self, request: Request) -> Response:
        """Use a link up. If you send a token, its data is added to the link's and it stops working."""
        code = parse(LinkCode, request.data)["code"]
        return Response({"token": devices.join(code, cast(Traveller | None, request.auth))})


class Token(APIView):
    # A retry comes with a token that has just been replaced, so the view judges it.
    authentication_classes = ()
    permission_classes = ()

    def get_authenticate_header(self, request: Request) -> str:
        return BearerToken().authenticate_header(request)

    @extend_schema(
        request=NewToken,
        auth=[{"token": []}],  # type: ignore[list-item]
        responses=responses(200, TokenAnswer, "The only token that works from now on.", 400, 401),
    )
    def post(self, request: Request) -> Response:
        """Replace your token, which signs out every other device."""
        retry_key = parse(NewToken, request.data).get("retry_key") or secrets.token_urlsafe(16)
        if token := devices.sign_out_others(bearer_token(request) or "", retry_key):
            return Response({"token": token})
        raise unknown_token()
