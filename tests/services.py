"""PostgreSQL and Redis of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@dataclass
class Postgres:
    programs: Path
    folder: Path
    # PostgreSQL refuses to run as root.
    user: str | None
    port: int = field(default_factory=free_port)

    def call(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder, *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL, check=True)

    def start(self):
        options = f"-c listen_addresses=127.0.0.1 -p {self.port} -k {self.folder} -c fsync=off"
        self.call("pg_ctl", "start", "--wait", "-l", "server.log", "-o", options)

    def stop(self):
        if (self.folder / "postmaster.pid").exists():
            self.call("pg_ctl", "stop", "--wait", "-m", "immediate")

    def new_database(self):
        """The URL of an empty one."""
        server, name = f"postgres://postgres@127.0.0.1:{self.port}", f"ontour_{uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


@contextmanager
def private_postgres():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("needs PostgreSQL's initdb")
    user = "postgres" if os.geteuid() == 0 else None
    # Under /tmp, because the postgres user may not be able to reach TMPDIR.
    with tempfile.TemporaryDirectory(prefix="ontour-postgres-", dir="/tmp") as folder:
        if user:
            shutil.chown(folder, user)
        server = Postgres(Path(found).resolve().parent, Path(folder), user)
        server.call("initdb", "--username=postgres", "--auth=trust", "--locale=C.UTF-8", "--no-sync")
        try:
            server.start()
            yield server
        finally:
            server.stop()


@dataclass
class Redis:
    folder: Path
    port: int = field(default_factory=free_port)
    process: subprocess.Popen | None = None

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept" in line for line in self.process.stdout)

    def stop(self):
        if self.process:
            with self.process:
                self.process.kill()


@contextmanager
def private_redis(folder):
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server")
    server = Redis(folder)
    try:
        server.start()
        yield server
    finally:
        server.stop()
