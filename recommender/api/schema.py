"""Pieces of the OpenAPI schema."""

from typing import Any

from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import OpenApiResponse

_ERROR = {"type": "object", "additionalProperties": True}
_ERRORS = {
    400: 'Wrong input, as {"field": ["message"]}. Nothing was changed.',
    401: "The token is missing or not known.",
    404: "There is no such thing, or it is another traveller's.",
    409: "The cycle is stale, or the case has ended. Nothing was changed.",
    413: "The body is too large.",
    429: "Too many writes. Nothing was changed; `Retry-After` gives the seconds to wait.",
}


def errors(*statuses: int) -> dict[Any, Any]:
    return {status: OpenApiResponse(_ERROR, _ERRORS[status]) for status in statuses}


def responses(status: int, answer: type, description: str, *refusals: int) -> dict[int, Any]:
    return {status: OpenApiResponse(resolve_type_hint(answer), description)} | errors(*refusals)


def add_limits(result: dict[str, Any], **_context: Any) -> dict[str, Any]:
    """Any write can be refused before it reaches its view."""
    for path in result["paths"].values():
        for method in path.keys() - {"get"}:
            for status in (413, 429):
                content = {"application/json": {"schema": _ERROR}}
                path[method]["responses"][str(status)] = {"description": _ERRORS[status], "content": content}
    return result
