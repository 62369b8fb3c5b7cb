"""Small OpenStreetMap files, with positions in metres from one corner in Helsinki."""

from xml.sax.saxutils import quoteattr

from recommender.catalogue.models import Place, Revision

# On the border of two map cells.
LAT, LON = 60.16, 24.95
CAFE = {"amenity": "cafe", "name": "Bean Stop"}
HALL = {"amenity": "restaurant", "name": "Lantern Hall"}


def at(north, east):
    return round(LAT + north / 111_195, 7), round(LON + east / 55_329, 7)


def tags_xml(tags):
    return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in tags.items())


def node(number, tags=None, north=0, east=0, attributes=""):
    lat, lon = at(north, east)
    return f'<node id="{number}" lat="{lat}" lon="{lon}" {attributes}>{tags_xml(tags or {})}</node>'


def way(number, tags, corners, closed=True, missing=()):
    """A way, then its nodes, whose ids follow from its own."""
    ids = [number * 1000 + index for index in range(len(corners))]
    refs = "".join(f'<nd ref="{ref}"/>' for ref in ids + ids[:closed])
    nodes = [node(ids[index], {}, *corner) for index, corner in enumerate(corners) if index not in missing]
    return f'<way id="{number}">{refs}{tags_xml(tags)}</way>' + "".join(nodes)


def square(number, tags, north=0, east=0, half=10, **options):
    corners = [(north + up * half, east + on * half) for up, on in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    return way(number, tags, corners, **options)


def relation(number, tags, ways):
    members = "".join(f'<member type="way" ref="{ref}" role="outer"/>' for ref in ways)
    return f'<relation id="{number}">{members}{tags_xml(tags)}</relation>'


def document(*objects):
    return '<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">\n' + "\n".join(objects) + "\n</osm>\n"


def snapshot():
    return Revision.objects.get().number, list(Place.objects.order_by("id").values())
