"""Who is calling."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from recommender.travellers.models import Traveller, traveller_with


def bearer_token(request: Request) -> str | None:
    scheme, _space, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def unknown_token() -> AuthenticationFailed:
    return AuthenticationFailed(_("That token is not known. Get one from POST /api/v1/travellers/."))


class BearerToken(BaseAuthentication):
    """Leaves the Traveller in `request.auth`; `request.user` is for logins, and stays None."""

    def authenticate(self, request: Request) -> tuple[None, Traveller] | None:
        if (token := bearer_token(request)) is None:
            return None
        if traveller := traveller_with(token):
            return None, traveller
        raise unknown_token()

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
