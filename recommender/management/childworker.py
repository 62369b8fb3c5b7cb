"""The job worker that `ontour serve` keeps running when there is no Redis."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

COMMAND = (sys.executable, "-c", "from config.script import main; main()", "worker", "--child")
LONGEST_PAUSE_S = 60


@contextmanager
def child_worker() -> Iterator[None]:
    """It ends with this process, even in mid-job: an unfinished run is made up at the next start."""
    stopping = threading.Event()
    threading.Thread(target=_keep_running, args=[stopping], daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _keep_running(stopping: threading.Event) -> None:
    pause = 0.0
    while not stopping.wait(pause):
        started = time.monotonic()
        # In a session of its own, so that Ctrl-C is the parent's alone to answer.
        with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, start_new_session=True) as child:
            child.wait()
        lasted = time.monotonic() - started > LONGEST_PAUSE_S
        pause = 1 if lasted else min(2 * pause + 1, LONGEST_PAUSE_S)
