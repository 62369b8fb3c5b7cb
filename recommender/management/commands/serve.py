import os
import threading
from contextlib import nullcontext
from copy import deepcopy
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connections
from django.utils.translation import gettext as _
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.server import Server

from ontology.management.base import DatabaseCommand
from recommender.jobs.registry import periods
from recommender.management import webworker
from recommender.management.childworker import child_worker
from recommender.management.listening import Address, free_address

# Threads that only wait, for a request's body or for its turn; they are started as they are needed.
WAITING_THREADS = 512
# How long requests, and after them jobs, may take to finish when the server is told to stop.
GRACE_S = 10
# In memory if possible: a mapped file on a full disk would kill the worker that writes to it.
COUNTERS_IN = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


class Command(DatabaseCommand):
    help = "Serve the guide."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 to let other devices in (127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="0 for any that is free (8000)")
        parser.add_argument("--workers", type=int, default=2, help="processes, at best one per core (2)")

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise CommandError(_("--port must be from 0 to 65535."))
        if workers < 1:
            raise CommandError(_("--workers must be at least 1."))
        periods()  # A wrong schedule stops the start, rather than the worker over and over.
        address = free_address(host, port)
        # Workers are new interpreters: they share no connection, and take settings from the environment.
        hosts = [os.environ.get("ONTOUR_ALLOWED_HOSTS"), host, *address.hosts()]
        os.environ["ONTOUR_ALLOWED_HOSTS"] = ",".join(filter(None, hosts))
        connections.close_all()
        server = Server(
            settings.WSGI_APPLICATION,
            address=str(address.ip),
            port=address.port,
            interface=Interfaces.WSGI,
            # HTTP/1 alone, because its time limit on headers also closes connections that never speak.
            http=HTTPModes.http1,
            workers=workers,
            blocking_threads=WAITING_THREADS,
            respawn_failed_workers=True,
            workers_kill_timeout=GRACE_S,
            log_level=LogLevels.error,
            log_dictconfig=deepcopy(settings.LOGGING),
            log_access=False,  # URLs hold travellers' positions
        )
        server.on_startup(threading.Thread(target=self.announce, args=[address], daemon=True).start)
        with (
            TemporaryDirectory(prefix="ontour-metrics-", dir=COUNTERS_IN) as counters,
            nullcontext() if settings.REDIS_URL else child_worker(GRACE_S),
        ):
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = counters
            server.serve(target_loader=webworker.load, wrap_loader=False)

    def announce(self, address: Address) -> None:
        address.wait_until_served()
        public_url = os.environ.get("ONTOUR_PUBLIC_URL", "")
        urls = filter(None, [*address.urls(), public_url])
        lines = [_("ontour is at %s") % "  ".join(urls), _("Data folder: %s") % settings.DATA_DIR]
        if not address.ip.is_loopback and not public_url.startswith("https:"):
            lines.append(
                _(
                    "Phones give their position only over HTTPS; without it, travellers type where they are. "
                    "Put an HTTPS proxy in front, and set ONTOUR_PUBLIC_URL to its address."
                )
            )
        if settings.REDIS_URL:
            lines.append(_("REDIS_URL is set, so background jobs need `ontour worker` running too."))
        self.stdout.write("\n".join([*lines, _("Press Ctrl-C to stop.")]))
        self.stdout.flush()
