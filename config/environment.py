"""Reading settings from the environment, with a message that names the variable when one is wrong."""

import math
import os
import warnings
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

ENGINES = ("django.db.backends.postgresql", "django.db.backends.sqlite3")


def positive_number(name: str, default: float) -> float:
    text = os.environ.get(name, "")
    try:
        number = float(text or default)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise ImproperlyConfigured(f"{name} is {text!r}; use a number above zero, such as {default}.")
    return number


def database(url: str) -> dict[str, Any]:
    """Django's settings for DATABASE_URL."""
    try:
        with warnings.catch_warnings(action="ignore"):
            found = environ.Env.db_url_config(url)
    except ValueError:
        found = {}
    if found.get("ENGINE") not in ENGINES or found.get("NAME") in ("", ":memory:"):
        # The URL is not repeated, because it may hold a password.
        raise ImproperlyConfigured(
            "DATABASE_URL is not understood; write it like postgres://USER:PASSWORD@HOST:5432/NAME."
        )
    return found
