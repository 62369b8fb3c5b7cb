"""JSON files of any size, read one item at a time."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from types import SimpleNamespace
from typing import Any, BinaryIO

import ijson

from recommender.catalogue.spelling import line
from recommender.importers.formats.records import BadInput
from spreadsheets.decoding import encoding_of
from spreadsheets.limits import MAX_LINE

MAX_DEPTH = 32
_CHUNK = 64 * 1024


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (ijson.JSONError, UnicodeError) as error:
        said = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        cause = line(said.replace("(right here) ------^", ""), 200)
        raise BadInput(f"its JSON is broken or cut short ({cause})") from error


class JsonFile:
    """Sound JSON: making one reads the file through."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._encoding = stream, encoding_of(stream)
        # The outermost object's members, with None for those that are lists or objects.
        self.head: dict[str, Any] = {}
        depth, key = 0, ""
        with _plain_errors():
            for event, value in chain.from_iterable(self._events()):
                if event == "start_map" or event == "start_array":
                    if (depth := depth + 1) > MAX_DEPTH:
                        raise BadInput(f"its JSON is nested more than {MAX_DEPTH} deep")
                elif event == "end_map" or event == "end_array":
                    depth -= 1
                elif depth == 1 and event == "map_key":
                    self.head[key := value] = None
                elif depth == 1 and key:
                    self.head[key] = value

    def _events(self) -> Iterator[list[tuple[str, Any]]]:
        events, stream, pending = ijson.sendable_list(), self._utf8(), 0
        parser = ijson.basic_parse_coro(events, use_float=True, multiple_values=True)
        while chunk := stream.read(_CHUNK):
            parser.send(chunk)
            # The parser reads an unfinished value from its start again with every chunk.
            if (pending := 0 if events else pending + len(chunk)) > MAX_LINE:
                raise BadInput(f"a value in it is longer than {MAX_LINE:,} bytes")
            yield events
            events.clear()
        parser.close()
        yield events

    def _utf8(self) -> Any:
        self._stream.seek(0)
        if self._encoding == "utf-8":
            return self._stream
        # Only `read` recodes; the parser would prefer the `readinto` of the stream beneath.
        return SimpleNamespace(read=codecs.EncodedFile(self._stream, "utf-8", self._encoding).read)

    def items(self, path: str) -> Iterator[Any]:
        """path: 'elements.item' for the items of the list `elements`; '' for the outermost values."""
        with _plain_errors():
            yield from ijson.items(self._utf8(), path, use_float=True, multiple_values=True)
