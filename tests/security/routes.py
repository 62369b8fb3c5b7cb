"""Every route that the site has, and whom routes.txt says it is for."""

from pathlib import Path

from django.urls import get_resolver

MODEL_PAGES = (
    "",
    "add/",
    "<path:object_id>/",
    "<path:object_id>/change/",
    "<path:object_id>/delete/",
    "<path:object_id>/history/",
)


def served(patterns=None, prefix=""):
    for one in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(one, "url_patterns"):
            yield from served(one.url_patterns, prefix + str(one.pattern))
        else:
            yield f"/{prefix}{one.pattern}"


def known():
    audiences = {}
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if line.startswith("["):
            audience = line.strip("[]")
        elif line.endswith("/*"):
            audiences |= {line[:-1] + page: audience for page in MODEL_PAGES}
        elif line.startswith("/"):
            audiences[line] = audience
    return audiences
