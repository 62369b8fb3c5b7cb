"""Who is calling."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from recommender.travellers.models import Traveller, traveller_with


class BearerToken(BaseAuthentication):
    """Leaves the Traveller in `request.auth`; `request.user` is for logins, and stays None."""

    def authenticate(self, request: Request) -> tuple[None, Traveller] | None:
        scheme, _space, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if traveller := traveller_with(token.strip()):
            return None, traveller
        raise AuthenticationFailed(_("That token is not known. Get one from POST /api/v1/travellers/."))

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class IsTraveller(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.auth is not None


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
