"""Searching items, for the API and the admin alike."""

from django.db.models import Q

from recommender.catalogue import names
from recommender.content.models import ItemQuerySet

MOST_WORDS = 10


def matching(items: ItemQuerySet, text: str) -> ItemQuerySet:
    """Those with every word: in the title, outlet or categories however it is accented, or in the text."""
    for word in text.split()[:MOST_WORDS]:
        found = Q(text__icontains=word) | Q(title__icontains=word)
        items = items.filter(found | Q(search__contains=key) if (key := names.name_key(word)) else found)
    return items
