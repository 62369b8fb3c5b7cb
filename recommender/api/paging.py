"""Lists, a page at a time."""

from collections.abc import Callable
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

MOST_PER_PAGE = 500


class Paging(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=MOST_PER_PAGE, default=100)


def paged(
    request: Request, asked: dict[str, Any], count: int, results: Callable[[int, int], Any]
) -> Response:
    """asked: what Paging parsed. results: gives those from one position up to another."""
    end = asked["page"] * asked["page_size"]
    following = replace_query_param(request.build_absolute_uri(), "page", asked["page"] + 1)
    found = results(end - asked["page_size"], end)
    return Response({"count": count, "next": following if end < count else None, "results": found})
