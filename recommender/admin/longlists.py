"""Lists that stay quick however many rows the table has."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Q

from recommender.catalogue import names

MOST_LISTED = 1000


class CappedPaginator(Paginator):
    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return rows.order_by().values("pk")[:MOST_LISTED].count()

    @property
    def capped(self) -> bool:
        return self.count == MOST_LISTED


class LongListAdmin(admin.ModelAdmin):
    paginator = CappedPaginator
    list_per_page = 50
    # Each of these would read the whole table.
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    # Django shows the search box only when this is set; subclasses search through an index instead.
    search_fields = ["name"]


def key_begins(text: str) -> Q:
    """A range, which an index can serve; LIKE cannot use one in SQLite."""
    key = names.name_key(text)
    return Q(key__range=(key, key.ljust(names.KEY_LENGTH, "z"))) if key else Q(pk__in=[])
