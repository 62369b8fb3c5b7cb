"""An installation on either database, and a traveller who calls it."""

import os
import sqlite3
import threading
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import psycopg
import requests

from tests.installation import Installation
from tests.town import HERE

SETTINGS = {
    "PYTHONPATH": str(Path(__file__).parents[2]),
    "ONTOUR_RATE_LIMITS": "off",
    # Workers then look for due runs each second, and no night begins during a test.
    "ONTOUR_JOB_PERIODS": "close_cases=1",
    "ONTOUR_NIGHT_HOUR": str((datetime.now(UTC).hour + 12) % 24),
}
SEARCH = {"kind": "eat", "lat": HERE.lat, "lon": HERE.lon, "at": "2027-05-13T13:00"}


@dataclass
class Site(Installation):
    settings: dict = field(default_factory=dict)

    def start(self, *arguments, **environment):
        return super().start(*arguments, **SETTINGS | self.settings | environment)

    def call(self, *calls):
        """Functions of tests.failures.contents, inside the installation."""
        code, output = self.run("shell", "-c", ";".join(["from tests.failures.contents import *", *calls]))
        assert code == 0, output

    def sql(self, statement):
        url = self.settings.get("DATABASE_URL")
        opened = psycopg.connect(url) if url else sqlite3.connect(self.data / "ontour.sqlite3", timeout=60)
        with closing(opened) as database, database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def stages(self, job):
        return [stage for (stage,) in self.sql(f"SELECT stage FROM recommender_run WHERE job = '{job}'")]

    def let_time_pass(self, *jobs):
        """For these jobs' runs, which would otherwise be sent a minute or more from now."""
        for job in jobs:
            self.sql(f"UPDATE recommender_run SET send_at = due_at WHERE job = '{job}'")


class Traveller(requests.Session):
    def __init__(self, server):
        super().__init__()
        self.trust_env = False
        self.token = self.call(server, "travellers/", {})["token"]
        self.headers["Authorization"] = f"Bearer {self.token}"

    def ask(self, server, path, body=None):
        method = "GET" if body is None else "POST"
        return self.request(method, f"{server.url}/api/v1/{path}", json=body, timeout=120)

    def call(self, server, path, body=None):
        reply = self.ask(server, path, body)
        assert reply.ok, reply.text
        return reply.json()

    def criticise(self, server, screen):
        wish = {"place": screen["places"][-1]["id"], "feature": "distance", "op": "less"}
        return self.call(server, f"cases/{screen['id']}/critiques/", {"cycle": screen["cycle"], **wish})


def drain(process):
    """A process that logs many errors would stop once its pipe was full."""
    pipe = os.dup(process.stdout.fileno())

    def read():
        with os.fdopen(pipe, errors="replace") as lines:
            for line in lines:
                print(line, end="")

    threading.Thread(target=read, daemon=True).start()


def write_list(path, name, count, lat):
    rows = [f"{name}{n},{name} {n},{lat + n // 100 / 500},{9 + n % 100 / 500},thai" for n in range(count)]
    path.write_text("\n".join(["id,name,lat,lon,cuisine", *rows]))
    return path
