"""The one way in which ontour asks another server for something."""

import socket
import ssl
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException
from importlib.metadata import version
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import unquote, urlencode, urljoin

import certifi
import urllib3
from django.conf import settings
from urllib3 import exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection

from recommender.importers.formats.records import BadInput

SECONDS = 60
MOST_BYTES = 100 * 1024**2
MOST_REDIRECTS = 5
# Addresses that stand for the IPv4 address in their last 32 bits: mapped, compatible and NAT64.
_WRAPPING = [ip_network(network) for network in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]


class FetchError(BadInput):
    """The message is a sentence that names the cause but not the address, which may hold a secret."""

    def __init__(self, message: str, status: int | None = None, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


@dataclass(frozen=True)
class Reply:
    # After redirects.
    url: str
    # None if nothing has changed since the validators that were sent.
    body: bytes | None
    etag: str = ""
    last_modified: str = ""
    content_type: str = ""


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _WRAPPING):
            return is_public(IPv4Address(address.packed[-4:]))
        if address.is_site_local or address.sixtofour:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _allowed(host: str, address: str, allowed: Collection[str]) -> bool:
    number = ip_address(address)
    for entry in allowed:
        with suppress(ValueError):
            if number in ip_network(entry, strict=False):
                return True
    return is_public(number) or host in allowed


class _Errand:
    """One request with its redirects: what it may connect to, and when it must be over."""

    def __init__(self, seconds: float, allowed: Collection[str]) -> None:
        self.deadline, self.allowed = time.monotonic() + seconds, allowed

    def left(self) -> float:
        if (seconds := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds

    def _connect(self, host: str, port: int) -> socket.socket:
        # A look-up takes no time-out of its own.
        pool = ThreadPoolExecutor(1)
        lookup = pool.submit(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM)
        pool.shutdown(wait=False)
        found = [str(entry[4][0]) for entry in lookup.result(self.left())]
        usable = [address for address in found if _allowed(host, address, self.allowed)]
        if not usable:
            raise FetchError(f"{host} is not a public address. To allow it, add it to ONTOUR_PRIVATE_HOSTS.")
        # By number, so that no second look-up can give another address than the one checked.
        for address in usable[:-1]:
            with suppress(OSError):
                return socket.create_connection((address, port), self.left() / len(usable))
        return socket.create_connection((usable[-1], port), self.left())

    @contextmanager
    def connection(self, url: urllib3.util.Url) -> Iterator[HTTPConnection]:
        host, secure = str(url.host).strip("[]"), url.scheme == "https"
        port = url.port or (443 if secure else 80)
        with self._connect(host, port) as opened, opened.dup() as watched:
            opened.settimeout(self.left())
            options: dict[str, Any] = {"ssl_context": _trust()} if secure else {}
            kind = HTTPSConnection if secure else HTTPConnection
            connection = kind(host, port, timeout=self.left(), **options)
            connection._new_conn = lambda: opened  # type: ignore[method-assign]
            # A server that sends a byte now and then would never meet a socket's own time-out.
            watchdog = threading.Timer(self.left(), _cut, [watched])
            watchdog.start()
            try:
                with closing(connection):
                    yield connection
            finally:
                watchdog.cancel()
                self.left()


def _trust() -> ssl.SSLContext:
    """The system's authorities, which may include the operator's own, and Mozilla's, should it have none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _cut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _body(response: urllib3.HTTPResponse, most_bytes: int) -> bytes:
    parts, size = [], 0
    if (response.length_remaining or 0) <= most_bytes:
        for part in response.stream(1 << 16):
            parts.append(part)
            if (size := size + len(part)) > most_bytes:
                break
        else:
            return b"".join(parts)
    raise FetchError(f"The answer is larger than {most_bytes:,} bytes.")


def _follow(errand: _Errand, url: str, headers: dict[str, str], form: str | None, most_bytes: int) -> Reply:
    for _ in range(MOST_REDIRECTS + 1):
        parts = urllib3.util.parse_url(url)
        if parts.scheme not in ("http", "https") or not parts.host:
            raise FetchError("Only http and https addresses are fetched.")
        sent = headers | urllib3.make_headers(basic_auth=parts.auth and unquote(parts.auth))
        if form is not None:
            sent["Content-Type"] = "application/x-www-form-urlencoded"
        with errand.connection(parts) as connection:
            method = "GET" if form is None else "POST"
            connection.request(method, parts.request_uri, form, sent, preload_content=False)
            with closing(connection.getresponse()) as response:
                status, told = response.status, response.headers
                if location := response.get_redirect_location():
                    url, form = urljoin(url, location), None if status == 303 else form
                    continue
                if status == 304 and headers.keys() & {"If-None-Match", "If-Modified-Since"}:
                    return Reply(url, None)
                if status not in (200, 203):
                    wait = told.get("Retry-After", "")
                    seconds = int(wait) if wait.isdecimal() and len(wait) < 9 else 0
                    raise FetchError(f"The server answered with status {status}.", status, seconds)
                validators = (told.get(name, "") for name in ("ETag", "Last-Modified", "Content-Type"))
                return Reply(url, _body(response, most_bytes), *validators)
    raise FetchError(f"The server redirected more than {MOST_REDIRECTS} times.")


def fetch(
    url: str,
    *,
    form: Mapping[str, str] | None = None,
    etag: str = "",
    last_modified: str = "",
    seconds: float = SECONDS,
    most_bytes: int = MOST_BYTES,
    allow: Collection[str] = (),
) -> Reply:
    """GET an address, or POST a form to it.

    seconds: for everything, from the first look-up to the last byte. most_bytes: after decompression.
    allow: hosts that need not be public, beside ONTOUR_PRIVATE_HOSTS.
    """
    headers = {
        "User-Agent": f"ontour/{version('ontour')} (self-hosted travel guide)",
        "Accept": "*/*",
        "Accept-Encoding": "gzip, deflate",
        "If-None-Match": etag,
        "If-Modified-Since": last_modified,
    }
    headers = {name: value for name, value in headers.items() if value}
    errand = _Errand(seconds, [entry.strip().lower() for entry in (*settings.ONTOUR_PRIVATE_HOSTS, *allow)])
    try:
        return _follow(errand, url, headers, None if form is None else urlencode(form), most_bytes)
    except (TimeoutError, exceptions.TimeoutError):
        raise FetchError(f"The server did not finish answering within {seconds:g} seconds.") from None
    except socket.gaierror:
        raise FetchError("The server's name was not found.") from None
    except exceptions.DecodeError:
        raise FetchError("The answer's compression is damaged.") from None
    except (exceptions.ProtocolError, HTTPException):
        raise FetchError("The answer was cut short, or is not HTTP.") from None
    except (OSError, exceptions.SSLError) as error:
        raise FetchError(f"The connection failed: {getattr(error, 'strerror', None) or error}.") from None
    except (ValueError, exceptions.HTTPError):
        raise FetchError("The address is not valid.") from None
