"""Logs as JSON lines, made only of what cannot hold a traveller's position, token or answer.

Paths, other libraries' messages and the messages of exceptions all may, so none of them is written.
"""

import logging
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from http.client import responses
from typing import Any

import orjson

from recommender.operations.naming import cause_of, method_of, route_of

# Our own, and those that are never given anything of a traveller's.
QUOTED = (
    "config.",
    "recommender.",
    "questionnaire.",
    "ontology.",
    "celery.worker",
    "celery.beat",
    "_granian",
)


def _message(record: logging.LogRecord) -> str:
    if status := getattr(record, "status_code", None):
        return responses.get(status, "")
    if not record.name.startswith(QUOTED):
        return f"Reported at {record.pathname}:{record.lineno}"
    text = str(record.msg) if isinstance(record.msg, str) else type(record.msg).__name__
    if record.args and isinstance(record.args, tuple):
        text %= tuple(cause_of(one) if isinstance(one, BaseException) else one for one in record.args)
    # Granian puts a traceback under its first line.
    return text.strip().partition("\n")[0]


def _errors(error: BaseException | None) -> Iterator[dict[str, Any]]:
    """The error, and then those that led to it."""
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        frames = traceback.walk_tb(error.__traceback__)
        yield {
            "error": cause_of(error),
            "stack": [f"{frame.f_code.co_filename}:{line} {frame.f_code.co_name}" for frame, line in frames],
        }
        error = error.__cause__ or error.__context__


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _message(record),
        }
        if hasattr(request := getattr(record, "request", None), "resolver_match"):
            line |= {"method": method_of(request), "route": route_of(request)}
        for name, attribute in (("status", "status_code"), ("ms", "ms")):
            if hasattr(record, attribute):
                line[name] = getattr(record, attribute)
        if record.exc_info:
            line["errors"] = list(_errors(record.exc_info[1]))
        return orjson.dumps(line).decode()


class Handler(logging.StreamHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """Logging's own would print the record's arguments."""


def configuration(*, access: bool) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": "config.logs.JsonLines"}},
        "handlers": {"json": {"class": "config.logs.Handler", "formatter": "json"}},
        "root": {"handlers": ["json"], "level": "ERROR"},
        "loggers": {
            "recommender.access": {"level": "INFO" if access else "ERROR"},
            # Naming these takes away the handlers that they come with.
            **{
                name: {"level": "ERROR", "propagate": True}
                for name in ("django", "django.server", "_granian")
            },
        },
    }
