"""Feeds to order, and a server on the loopback address that serves them."""

import io
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from recommender.importers.formats.content.detecting import read_content
from recommender.importers.formats.content.reading import Options

MONDAY = "Mon, 01 Mar 2027 08:00:00 +0000"
TUESDAY = "Tue, 02 Mar 2027 08:00:00 +0000"


def entry(title, guid="", link="", date="", text=""):
    said = {"title": title, "guid": guid, "link": link, "pubDate": date, "description": text}
    return "<item>" + "".join(f"<{tag}>{value}</{tag}>" for tag, value in said.items() if value) + "</item>\n"


def rss(*entries):
    return f'<rss version="2.0"><channel><title>City News</title>\n{"".join(entries)}</channel></rss>'


def programme(title, start, stop="", channel="one"):
    stop = stop and f' stop="{stop}"'
    return f'<programme start="{start}"{stop} channel="{channel}"><title>{title}</title></programme>\n'


def listing(*programmes):
    return f'<tv><channel id="one"><display-name>One</display-name></channel>\n{"".join(programmes)}</tv>'


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_content(io.BytesIO(content), "file", Options(**options))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        status, headers, body = self.server.pages[self.path]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for part in [body] if isinstance(body, bytes) else body:
                self.wfile.write(part)

    do_POST = do_GET

    def log_message(self, *_message):
        pass


class Publisher(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []

    def serve(self, path, body=b"", status=200, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.pages[path] = status, named, body.encode() if isinstance(body, str) else body
        return f"http://127.0.0.1:{self.server_port}{path}"


@contextmanager
def publishing():
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
