"""What runs in each worker process of `ontour serve`."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from django.urls import get_resolver


class WholeRequests:
    """Run an application on one thread, and give it only requests that have arrived whole.

    Granian waits for headers without holding a thread, but reads a body on the thread that calls the
    application. Were that the only thread, one phone losing its signal in mid-POST would stop the worker.
    """

    def __init__(self, application: Any) -> None:
        self.application = application
        self.thread = ThreadPoolExecutor(max_workers=1)
        self.limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ.get("CONTENT_LENGTH") or "HTTP_TRANSFER_ENCODING" in environ:
            # One byte too many is enough for Django to refuse a body as too large.
            body = environ["wsgi.input"].read(self.limit + 1)
            if len(body) < min(int(environ.get("CONTENT_LENGTH") or 0), self.limit):
                start_response("400 Bad Request", [])
                return []
            environ |= {"wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body))}
        return self.thread.submit(self.respond, environ, start_response).result()

    def respond(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        # Closing is what makes Django drop a broken database connection, so it belongs on this thread.
        with closing(self.application(environ, start_response)) as response:
            return list(response)


def load() -> WSGIApplication:
    """Get ready to serve. Granian lets a worker take connections only after this returns."""
    # Ctrl-C reaches the workers just before their parent's SIGTERM, and Granian can miss two signals at once.
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    application = get_internal_wsgi_application()
    get_resolver().reverse_dict  # noqa: B018 - imports every view and compiles every route
    return WholeRequests(application)


def _exit_with_parent() -> None:
    """A parent that is killed outright cannot stop its workers, and they would keep the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
