"""A stand-in for Overpass on the loopback address."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from tests.town import HERE


def reply_of(numbers, spot=HERE, **more):
    """An answer with a restaurant for each number, 30 m apart."""
    elements = [
        {
            "type": "node",
            "id": number,
            "lat": spot.lat + number % 1000 * 0.00027,
            "lon": spot.lon,
            "tags": {"amenity": "restaurant", "name": f"Table {number}"},
        }
        for number in numbers
    ]
    return json.dumps({"version": 0.6, "generator": "Overpass API", "elements": elements, **more}).encode()


class Overpass(ThreadingHTTPServer):
    """Gives `replies` in turn, and the last for ever: a body, or a status and its headers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/interpreter"
        self.replies, self.queries, self.agents = [reply_of(range(1, 13))], [], []
        # Requests are held while this is clear.
        self.answering, self.asked = threading.Event(), threading.Event()
        self.answering.set()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.queries += parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["data"]
        server.agents.append(self.headers["User-Agent"])
        server.asked.set()
        server.answering.wait(60)
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        status, headers, body = (200, {}, reply) if isinstance(reply, bytes) else (*reply, b"")
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def running_overpass():
    with Overpass() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()
