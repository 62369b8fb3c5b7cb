"""The Overpass query for whatever `osm_kinds` would take for a place or a landmark."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from recommender.importers.formats.osm_kinds import LANDMARKS, NOTABLE_KEYS, OPEN_KEYS, ROLES

SECONDS = 180
# South, west, north, east.
Boxes = Sequence[tuple[float, float, float, float]]
# In a city these outnumber the places, so they are not asked for in the margin.
_PLENTIFUL = ("STREET", "STOP")
_NAMED = '[~"^(name|name:.+|int_name|alt_name)$"~"."]'
_NOTABLE = f'[~"^({"|".join(NOTABLE_KEYS)})$"~"."]'


def _filters(tags: Iterable[tuple[str, str]]) -> Iterator[str]:
    by_key = defaultdict(list)
    for key, value in tags:
        by_key[key].append(value)
    for key, values in sorted(by_key.items()):
        # One of a list, in any case, with any mark between its words: "Fast food; cafe".
        words = "|".join(sorted(values)).replace("_", ".")
        yield f'["{key}"~"(^|[^a-z_])({words})($|[^a-z_])",i]'


def _statements(filters: Iterable[str], boxes: Boxes) -> list[str]:
    return [f"nwr{one}({','.join(f'{edge:.4f}' for edge in box)});" for one in filters for box in boxes]


def query_for(wide: Boxes, narrow: Boxes) -> str:
    """Named objects with their tags and a centre, but no outlines. Streets and stops only in `narrow`."""
    listed = {tag: role for tag, role in ROLES.items() if tag[0] not in OPEN_KEYS}
    always = [tag for tag, role in listed.items() if not role.only_if_notable]
    always += [tag for tag, found in LANDMARKS.items() if found not in _PLENTIFUL]
    notable = _filters(listed.keys() - always)
    plentiful = _filters(tag for tag, found in LANDMARKS.items() if found in _PLENTIFUL)
    everywhere = [
        *(f'["{key}"]' for key in OPEN_KEYS),
        *_filters(always),
        *(one + _NOTABLE for one in notable),
    ]
    return "\n".join(
        [
            f"[out:json][timeout:{SECONDS}];",
            "(",
            *_statements(everywhere, wide),
            *_statements((one + '["name"]' for one in plentiful), narrow),
            ")->.found;",
            f"node.found{_NAMED};",
            "out qt;",
            f"(way.found{_NAMED};relation.found{_NAMED};);",
            "out tags center qt;",
        ]
    )
