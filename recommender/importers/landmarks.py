"""Storing the names that a traveller can type to say where they are."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from recommender.catalogue.geography import cell_of
from recommender.catalogue.landmarks import nearest_landmark
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Landmark, LandmarkKey
from recommender.catalogue.names import name_key, word_keys
from recommender.importers import rows
from recommender.importers.formats.list_signposts import LISTED_TOWN, TOWN_SPACING_M
from recommender.importers.formats.records import Point, Signpost
from recommender.importers.formats.shapes import metres_between
from recommender.importers.matching import cells_around

# Namesakes of one type that are closer than this are one landmark: a street's segments, a stop's platforms.
SPACING_M = {"TOWN": 3000, "DISTRICT": 1500, "STREET": 1000}
USUAL_SPACING_M = 500
# A capital has hundreds of translations. These come first, after the local name.
LANGUAGES = ("en", "und", "ja-Latn", "sv", "de", "fr", "es", "it", "pt", "ru", "zh", "ja", "ko", "ar")
MAX_NAMES = 16


def _covered(post: Signpost, points: Sequence[Point]) -> bool:
    spacing = SPACING_M.get(post.type, USUAL_SPACING_M)
    return any(metres_between(post.lat, post.lon, lat, lon) <= spacing for lat, lon in points)


def _missing(posts: Sequence[Signpost]) -> list[Signpost]:
    """One signpost for each landmark that is not stored yet."""
    taken: dict[tuple[int, str], list[Point]] = defaultdict(list)
    for nearby in rows.in_cells(
        cells_around(posts, max(SPACING_M.get(post.type, USUAL_SPACING_M) for post in posts))
    ):
        stored = Landmark.objects.filter(nearby).values_list("type", "name", "lat", "lon")
        for number, name, lat, lon in rows.raw_rows(stored):
            taken[number, name_key(name)].append((lat, lon))
    namesakes = defaultdict(list)
    for post in posts:
        namesakes[Landmark.Type[post.type].value, name_key(post.name)].append(post)
    missing = []
    for key, group in namesakes.items():
        lat, lon = fmean(post.lat for post in group), fmean(post.lon for post in group)
        # The segment nearest the middle stands for a street, so that the position is on it.
        for post in sorted(group, key=lambda post: metres_between(lat, lon, post.lat, post.lon)):
            if not _covered(post, taken[key]):
                taken[key].append(here := (post.lat, post.lon))
                names = {
                    code: name for one in group if _covered(one, [here]) for code, name in one.names.items()
                }
                missing.append(post._replace(names=names))
    return missing


def _renames_a_town(post: Signpost) -> bool:
    """A list's “NYC” must not take the place of the name that is stored."""
    return post.source_id.startswith(LISTED_TOWN) and bool(
        nearest_landmark(Spot(post.lat, post.lon), [Landmark.Type.TOWN], TOWN_SPACING_M)
    )


def _keys(post: Signpost) -> list[str]:
    names = [post.name, *(post.names[code] for code in LANGUAGES if code in post.names), *post.names.values()]
    return sorted(word_keys(list(dict.fromkeys(names))[:MAX_NAMES]))


def add_landmarks(posts: Sequence[Signpost], *, dry_run: bool) -> int:
    """Store those that are new, and return how many."""
    missing = [post for post in _missing(posts) if not _renames_a_town(post)]
    if dry_run or not missing:
        return len(missing)
    keys = {post.source_id: _keys(post) for post in missing}
    with rows.catalogue_lock():
        # Another import may have added some meanwhile.
        missing = _missing(missing)
        landmarks = Landmark.objects.bulk_create(
            Landmark(
                name=post.name,
                names=post.names,
                lat=post.lat,
                lon=post.lon,
                cell=cell_of(post.lat, post.lon),
                type=Landmark.Type[post.type],
            )
            for post in missing
        )
        pairs = [
            (one.pk, key)
            for one, post in zip(landmarks, missing, strict=True)
            for key in keys[post.source_id]
        ]
        rows.insert(LandmarkKey, ("landmark_id", "key"), pairs)
    return len(missing)
