"""Made-up items, and a traveller who responds to them."""

from recommender.content.models import Item, next_revision
from recommender.interests import editions, refitting, signals
from recommender.interests.bars import bars_of
from recommender.interests.taste import taste_of
from recommender.travellers.models import Traveller, create_traveller

TV = {
    "music": ["Jazz concert live", "Rock band on tour", "The symphony orchestra plays"],
    "sport": ["Football league highlights", "Tennis championship final", "Golf tournament live"],
}
NEWS = {
    "politics": "Parliament debates the election",
    "sport": "Striker scores in the cup match",
    "food": "A chef shares a pasta recipe",
    "music": "Singer releases a new album",
    "culture": "Museum opens a painting exhibition",
}


def add_item(title, domain="news", **fields):
    revision = next_revision()
    return Item.objects.create(
        title=title, domain_id=domain, revision=revision, text_revision=revision, **fields
    )


class Shelf:
    def __init__(self):
        self.tv = {topic: [add_item(title, "tv") for title in titles] for topic, titles in TV.items()}
        self.news = {topic: add_item(title) for topic, title in NEWS.items()}

    def fan(self, likes="music", dislikes=None, traveller=None):
        traveller = traveller or create_traveller()[0]
        for topic, kind in ((likes, "more"), (dislikes, "less")):
            for item in self.tv.get(topic, ()):
                signals.record(traveller.pk, item.pk, kind)
        return traveller

    def scores(self, traveller):
        """Of the news, by topic."""
        taste = taste_of(traveller and Traveller.objects.get(pk=traveller.pk))
        vectors = editions.vectors_of(taste.edition.id, [item.pk for item in self.news.values()])
        return dict(zip(self.news, taste.weights.scores(vectors).tolist(), strict=True))

    def ranking(self, traveller):
        scores = self.scores(traveller)
        return sorted(scores, key=lambda topic: -scores[topic])


def learned(traveller):
    """The captions of their interests, by slug, once a worker has looked."""
    refitting.learn()
    traveller.refresh_from_db()
    return {bar.slug: bar.caption for bar in bars_of(traveller) if bar.origin != "none"}
