"""A trip's interests: segments of the ontology, which experts may retire or merge at any time."""

from collections.abc import Iterable

from ontology.models import Segment, label_key


def live_segments() -> list[Segment]:
    return list(
        Segment.objects.filter(root__retired=False).select_related("root").prefetch_related("root__labels")
    )


def segments_of(slugs: Iterable[str]) -> list[Segment]:
    """The live segments that slugs stand for. A merged one gives its heir, which took its name as a synonym."""
    wanted = set(slugs)
    if not wanted:
        return []
    retired = Segment.objects.filter(slug__in=wanted, root__retired=True).values_list("root__name", flat=True)
    names = set(map(label_key, retired))
    return [
        segment
        for segment in live_segments()
        if segment.slug in wanted or any(label.folded in names for label in segment.root.labels.all())
    ]
