"""Where a traveller has got to in the feed: the items that earlier pages showed.

A page is the best of what has not been shown, so nothing repeats and nothing is skipped, whatever has changed
since. The list travels in the address, so no worker and no row need remember it.
"""

import zlib
from collections.abc import Collection

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext as _

# Keeps an address under the 8 KB that proxies allow.
MOST_SHOWN = 2000
_WIDTH = 8


def write(shown: Collection[int]) -> str:
    """The gaps between sorted ids, with their bytes grouped by rank, compress to two characters or so."""
    gaps = np.diff(np.array(sorted(shown), dtype="<i8"), prepend=0).astype("<i8")
    return urlsafe_base64_encode(zlib.compress(gaps.view(np.uint8).reshape(-1, _WIDTH).T.tobytes()))


def read(bookmark: str) -> list[int]:
    if not bookmark:
        return []
    try:
        unpacker = zlib.decompressobj()
        planes = unpacker.decompress(urlsafe_base64_decode(bookmark), MOST_SHOWN * _WIDTH + 1)
        if unpacker.eof:
            gaps = np.frombuffer(planes, np.uint8).reshape(_WIDTH, -1).T.copy().view("<i8")
            return gaps.cumsum().tolist()
    except (ValueError, zlib.error):
        pass
    raise ValidationError(_("This is no place in the feed. Start again from its first page."))
