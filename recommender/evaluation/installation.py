"""A throw-away installation, so that measuring never touches the operator's own."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import psutil

ONTOUR = (sys.executable, "-c", "from config.script import main; main()")
_OPERATORS_SETTINGS = ("ONTOUR_", "DATABASE_URL", "REDIS_URL", "DJANGO_")


class RunFailed(Exception):
    """A child process ended with an error."""


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    peak_bytes: int

    def json(self) -> Any:
        return json.loads(self.output)


@dataclass(frozen=True)
class Installation:
    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        """For child processes, such as `[*ONTOUR, "serve"]`."""
        own = {name: value for name, value in os.environ.items() if not name.startswith(_OPERATORS_SETTINGS)}
        return own | {
            "ONTOUR_DATA_DIR": str(self.folder),
            "ONTOUR_OVERPASS_URL": "off",
            "DJANGO_SETTINGS_MODULE": "config.settings",
        }

    def run(self, *arguments: str | Path) -> Run:
        """Run an `ontour` command to its end, watching its time and memory."""
        with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
            started, peak = time.perf_counter(), 0
            command = [*ONTOUR, *map(str, arguments)]
            with subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=output, stderr=errors
            ) as child:
                watched = psutil.Process(child.pid)
                while child.poll() is None:
                    with suppress(psutil.Error):
                        peak = max(peak, watched.memory_info().rss)
                    time.sleep(0.02)
            seconds = time.perf_counter() - started
            output.seek(0)
            errors.seek(0)
            if child.returncode:
                raise RunFailed(f"`ontour {arguments[0]}` failed: {errors.read().strip()}")
            return Run(output.read(), seconds, peak)

    def import_file(self, path: Path) -> Run:
        return self.run("import_places", path, "--json")


@contextmanager
def temporary_installation(*files: Path) -> Iterator[Installation]:
    """A new installation on SQLite, with these files imported."""
    with TemporaryDirectory(prefix="ontour-bench-") as folder:
        installation = Installation(Path(folder))
        installation.run("migrate")
        for path in files:
            installation.import_file(path)
        yield installation
