"""Running the `ontour` script as an operator does: in its own process, on its own data folder."""

import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import pytest

SCRIPT = Path(sys.executable).with_name("ontour")
INHERITED_SETTINGS = ("ONTOUR_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "PYTHONPATH")


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    greeting: str

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def status(self, path="/admin/login/", method="GET", body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=10)
        try:
            connection.request(method, path, body, headers)
            return connection.getresponse().status
        finally:
            connection.close()


@dataclass
class Installation:
    data: Path
    script: Path = SCRIPT

    def start(self, *arguments, **environment):
        clean = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED_SETTINGS)}
        return subprocess.Popen(
            [self.script, *map(str, arguments)],
            env=clean | {"ONTOUR_DATA_DIR": str(self.data), "ONTOUR_OVERPASS_URL": "off"} | environment,
            cwd=self.data.parent,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, **environment):
        """The exit code, and all that was printed."""
        with ended(self.start(*arguments, **environment)) as process:
            output = process.communicate(timeout=180)[0]
            return process.returncode, output

    @contextmanager
    def serve(self, *arguments, **environment):
        with ended(self.start("serve", "--port", "0", *arguments, **environment)) as process:
            greeting = ""
            while "Ctrl-C" not in greeting:
                assert select.select([process.stdout], [], [], 120)[0], f"No start after: {greeting}"
                more = os.read(process.stdout.fileno(), 4096).decode()
                assert more, f"The server stopped: {greeting}"
                greeting += more
            yield Server(process, int(re.search(r"http://\S+:(\d+)/", greeting)[1]), greeting)


def eventually(condition):
    for _ in range(900):
        if found := condition():
            return found
        time.sleep(0.1)
    pytest.fail("It never happened.")


@contextmanager
def ended(process):
    with process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
