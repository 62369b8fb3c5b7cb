"""Where the server listens, and the names under which it is reached."""

import errno
import socket
import time
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

import psutil
from django.core.management import CommandError
from django.utils.translation import gettext as _

LAN_SUFFIXES = ("", ".local", ".lan", ".home.arpa")


def _in_url(ip: IPv4Address | IPv6Address) -> str:
    return f"[{ip}]" if ip.version == 6 else str(ip)


@dataclass(frozen=True)
class Address:
    ip: IPv4Address | IPv6Address
    port: int

    @property
    def local_ip(self) -> IPv4Address | IPv6Address:
        """Where this machine itself reaches the server."""
        return (
            ip_address("::1" if self.ip.version == 6 else "127.0.0.1") if self.ip.is_unspecified else self.ip
        )

    def ips(self) -> list[IPv4Address | IPv6Address]:
        """Every address at which the server answers, this machine's own first."""
        if not self.ip.is_unspecified:
            return [self.ip]
        families = (socket.AF_INET, socket.AF_INET6) if self.ip.version == 6 else (socket.AF_INET,)
        found = [
            ip_address(entry.address)
            for entries in psutil.net_if_addrs().values()
            for entry in entries
            if entry.family in families
        ]
        return [self.local_ip, *(ip for ip in found if not ip.is_loopback and not ip.is_link_local)]

    def urls(self) -> list[str]:
        return [f"http://{_in_url(ip)}:{self.port}/" for ip in self.ips()]

    def hosts(self) -> list[str]:
        """What a browser may send as its Host."""
        machine = socket.gethostname().lower()
        names = [machine, *(machine.partition(".")[0] + suffix for suffix in LAN_SUFFIXES)]
        return [*map(_in_url, [self.ip, *self.ips()]), *([] if self.ip.is_loopback else names)]

    def wait_until_served(self) -> None:
        while True:
            try:
                return socket.create_connection((str(self.local_ip), self.port)).close()
            except OSError:
                time.sleep(0.05)


def free_address(host: str, port: int) -> Address:
    """Check that nothing listens there. Granian would share its port with another Granian in silence."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host.strip("[]"), port), family=family) as probe:
            ip, port = probe.getsockname()[:2]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = _("Port %(port)s is in use. Stop what is using it, or choose another with --port.")
        else:
            message = _("Cannot listen on %(host)s, port %(port)s: %(reason)s")
        raise CommandError(message % {"host": host, "port": port, "reason": error.strerror}) from error
    return Address(ip_address(ip), port)
