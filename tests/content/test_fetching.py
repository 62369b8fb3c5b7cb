import gzip
import shutil
import socket
import ssl
import subprocess
import time
from ipaddress import ip_address
from itertools import repeat

import pytest

from recommender.importers.fetching import FetchError, fetch, is_public


@pytest.fixture
def lookups(monkeypatch):
    """Makes feeds.test a name of the test's own server, and lists the times that it is looked up."""
    real, made = socket.getaddrinfo, []

    def look_up(host, *arguments, **options):
        if host == "feeds.test":
            made.append(host)
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return made


def test_a_form_is_posted_under_our_name_and_the_answer_unpacked(publisher):
    url = publisher.serve("/api", gzip.compress(b"answer"), Content_Encoding="gzip")

    assert fetch(url, form={"data": "a b"}).body == b"answer"
    (request,) = publisher.requests
    assert (request.command, request.body) == ("POST", b"data=a+b")
    assert request.headers["User-Agent"].startswith("ontour/")


@pytest.mark.parametrize("host", ["127.0.0.1", "feeds.test"])
def test_an_address_that_is_not_public_is_refused_before_any_connection(publisher, settings, lookups, host):
    settings.ONTOUR_PRIVATE_HOSTS = []

    with pytest.raises(FetchError, match=f"{host} is not a public address.*ONTOUR_PRIVATE_HOSTS"):
        fetch(publisher.serve("/feed").replace("127.0.0.1", host))
    assert publisher.requests == []


def test_a_redirect_from_an_allowed_host_is_checked_too(publisher, settings, lookups):
    settings.ONTOUR_PRIVATE_HOSTS = ["feeds.test"]
    url = publisher.serve("/feed", status=302, Location=publisher.serve("/inner"))

    with pytest.raises(FetchError, match="not a public address"):
        fetch(url.replace("127.0.0.1", "feeds.test"))
    assert [request.path for request in publisher.requests] == ["/feed"]


def test_a_name_is_looked_up_once_so_that_its_address_cannot_change_after_the_check(
    publisher, settings, lookups
):
    settings.ONTOUR_PRIVATE_HOSTS = ["127.0.0.0/8"]

    assert fetch(publisher.serve("/feed", "feed").replace("127.0.0.1", "feeds.test")).body == b"feed"
    assert lookups == ["feeds.test"]
    assert publisher.requests[0].headers["Host"] == f"feeds.test:{publisher.server_port}"


def test_which_numbers_are_public():
    """Nothing is connected to."""
    private = "10.0.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fc00::1 fe80::1 ::ffff:127.0.0.1 64:ff9b::10.0.0.1"

    assert [text for text in private.split() if is_public(ip_address(text))] == []
    assert is_public(ip_address("11.0.0.1")) and is_public(ip_address("2a00::1"))


def test_a_password_is_sent_but_does_not_follow_a_redirect_elsewhere(publisher):
    url = publisher.serve("/old", status=301, Location=publisher.serve("/new"))

    fetch(url.replace("://", "://me:secret@"))

    assert [one.headers["Authorization"] for one in publisher.requests] == ["Basic bWU6c2VjcmV0", None]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 302, "Location": "/feed"}, "redirected more than 5 times"),
        ({"status": 302, "Location": "gopher:feed"}, "Only http and https|not valid"),
        ({"status": 503}, "status 503"),
        ({"status": 304}, "status 304"),
        ({"body": "cut", "Content_Length": "100"}, "cut short"),
        ({"body": "plain", "Content_Encoding": "gzip"}, "compression is damaged"),
        ({"Content_Length": "1001"}, "larger than 1,000 bytes"),
        ({"body": repeat(b"endless" * 1000)}, "larger than 1,000 bytes"),
        ({"body": gzip.compress(b" " * 100_000), "Content_Encoding": "gzip"}, "larger than 1,000 bytes"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(publisher, answer, cause):
    with pytest.raises(FetchError, match=cause):
        fetch(publisher.serve("/feed", **answer), most_bytes=1000)


def test_a_server_that_drips_meets_the_time_out_for_the_whole_request(publisher):
    drips = (time.sleep(0.02) or b"x" for _ in repeat(None))

    with pytest.raises(FetchError, match=r"within 0\.3 seconds"):
        fetch(publisher.serve("/feed", drips), seconds=0.3)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_https_checks_the_certificate_and_its_name(publisher, settings, lookups, tmp_path, monkeypatch):
    settings.ONTOUR_PRIVATE_HOSTS, key, certificate = (
        ["127.0.0.1"],
        tmp_path / "key",
        tmp_path / "certificate",
    )
    making = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=feeds -addext subjectAltName=DNS:feeds.test"
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    publisher.socket = context.wrap_socket(publisher.socket, server_side=True)
    by_number = publisher.serve("/feed", "feed").replace("http:", "https:")
    by_name = by_number.replace("127.0.0.1", "feeds.test")

    with pytest.raises(FetchError, match="certificate verify failed"):
        fetch(by_name)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert fetch(by_name).body == b"feed"
    with pytest.raises(FetchError, match="mismatch"):
        fetch(by_number)
