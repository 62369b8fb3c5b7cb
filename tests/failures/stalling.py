"""Settings under which a process hangs after a chosen statement, so that a test knows where it kills it."""

import os
import re
import threading
from itertools import count

from django.db.backends.signals import connection_created

from config.settings import *  # noqa: F403
from config.settings import DATA_DIR

_matches = count(1)


def _stall(execute, sql, parameters, *rest):
    result = execute(sql, parameters, *rest)
    which, pattern = os.environ["STALL_AFTER"].split(" ", 1)
    if re.match(pattern, sql) and next(_matches) == int(which):
        (DATA_DIR / "stalled").touch()
        threading.Event().wait()
    return result


def _watch(connection, **_signal):
    if _stall not in connection.execute_wrappers:
        connection.execute_wrappers.append(_stall)


connection_created.connect(_watch)
