"""The operator's pages. Importing them registers them."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from recommender.admin import (
    areas,
    content,
    events,
    features,
    jobs,
    kinds,
    landmarks,
    places,
    training,
    uploads,
)

__all__ = [
    "areas",
    "content",
    "events",
    "features",
    "jobs",
    "kinds",
    "landmarks",
    "places",
    "training",
    "uploads",
]

admin.site.site_header = admin.site.site_title = _("ontour admin")
admin.site.index_title = _("What would you like to change?")
