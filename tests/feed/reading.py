"""Made-up items, and reading a feed of them through the page and the API."""

import html
import re
from datetime import timedelta
from random import Random

from django.utils import timezone

from recommender.content.models import Item
from recommender.content.records import ItemRecord
from recommender.content.storing import store
from recommender.interests import vectorising
from tests.interests.shelf import NEWS, TV

HOUR = timedelta(hours=1)


def publish(*titles, domain="news", **fields):
    records = [
        ItemRecord(title, title, **{"url": f"https://{domain}.example/{title.replace(' ', '-')}"} | fields)
        for title in titles
    ]
    store(records, domain=domain, origin="tests")
    vectorising.catch_up()
    ids = dict(Item.objects.filter(title__in=titles).values_list("title", "id"))
    return [ids[title] for title in titles]


def programme(title, starts, hours=1, **fields):
    """starts: in hours from now."""
    starts_at = timezone.now() + starts * HOUR
    ends_at = starts_at + hours * HOUR if hours else None
    return publish(title, **{"domain": "tv", "starts_at": starts_at, "ends_at": ends_at} | fields)[0]


def news_and_tv():
    """Five stories, and three programmes each of music and sport, whose ids are given by topic."""
    publish(*NEWS.values())
    return {topic: [programme(title, 1) for title in titles] for topic, titles in TV.items()}


def nonsense(count, seed=0):
    """Titles that share no word."""
    random = Random(seed)
    return [" ".join("".join(random.choices("bdgklmnptv", k=8)) for _ in range(4)) for _ in range(count)]


def feed(api, **query):
    response = api.get("feed/", **query)
    assert response.status_code == 200, response.content
    return response.json()["results"]


def titles(api, **query):
    return [item["title"] for item in feed(api, **query)]


def signal(api, item, name, **body):
    response = api.post("signals/", item=item, signal=name, **body)
    assert response.status_code == 201, response.content


def headlines(response):
    found = re.findall(r"<h2 id=[^>]*><[^>]*>([^<]*)", response.text)
    return [html.unescape(title) for title in found]


def attribute(response, pattern):
    return html.unescape(re.search(pattern, response.text)[1])
