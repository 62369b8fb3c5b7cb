"""The job worker that `ontour serve` keeps running when there is no Redis."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, cast

COMMAND = (sys.executable, "-c", "from config.script import main; main()", "worker", "--child")
LONGEST_PAUSE_S = 60


@contextmanager
def child_worker(grace_s: float) -> Iterator[None]:
    """Jobs get so long to finish at the end. An unfinished run is made up at the next start."""
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_running, args=[stopping, grace_s], daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _keep_running(stopping: threading.Event, grace_s: float) -> None:
    pause = 0.0
    while not stopping.wait(pause):
        started = time.monotonic()
        # In a session of its own, so that Ctrl-C is the parent's alone to answer.
        with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, start_new_session=True) as child:
            while child.poll() is None and not stopping.wait(0.2):
                pass
            # A byte asks it to finish; the end of its input, on leaving this block, ends it at once.
            with suppress(BrokenPipeError, subprocess.TimeoutExpired):
                os.write(cast(IO, child.stdin).fileno(), b".")
                child.wait(grace_s)
        lasted = time.monotonic() - started > LONGEST_PAUSE_S
        pause = 1 if lasted else min(2 * pause + 1, LONGEST_PAUSE_S)
