"""Whom a request came from."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac


def address_of(request: HttpRequest) -> str | None:
    """The visitor's address, or None behind a proxy that does not tell it."""
    # Each proxy appends whom it heard from, so an entry is as true as the one after it is trusted.
    address = _parsed(request.META.get("REMOTE_ADDR", ""))
    for entry in reversed(request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")):
        if not (address and any(address in proxy for proxy in settings.ONTOUR_PROXIES)):
            break
        address = _parsed(entry)
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64.
        return str(ip_network((int(address), 64), strict=False))
    return str(address) if address else None


def bucket(address: str | None, salt: str) -> int:
    """16 bits: even with the secret key, a bucket stands for 65,536 IPv4 addresses."""
    return int.from_bytes(salted_hmac(salt, address or "", algorithm="sha256").digest()[:2])


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
