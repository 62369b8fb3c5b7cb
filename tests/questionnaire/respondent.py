"""Answering a survey as a browser without scripts does."""

import re

from django.test import Client

from ontology.models import Segment
from questionnaire.models import Survey

LINK = "/survey/words/"
BUY = ("I want to buy a used car", "mileage, warranty")


def make_survey(**fields):
    return Survey.objects.create(**{"title": "Search words", "slug": "words", "segments_to_pick": 2} | fields)


def segment_id(slug):
    return Segment.objects.get(slug=slug).pk


def topic_url(slug):
    return f"{LINK}topics/{segment_id(slug)}/"


def topic_form(html, purposes, then="next"):
    data = {"then": then, "seen": re.search(r'name="seen" value="(\w+)"', html)[1]}
    for n, (purpose, words) in enumerate(purposes):
        data |= {f"purpose-{n}": purpose, f"words-{n}": words}
    return data


def heading(page):
    return re.search(r"<h1.*?>(.*?)</h1>", page.text)[1]


class Respondent:
    def __init__(self, link=LINK, **request):
        self.client, self.link = Client(**request), link

    def get(self, url=None):
        return self.client.get(url or self.link, follow=True)

    def post(self, url, data=None):
        return self.client.post(url, data, follow=True)

    def consent(self):
        self.get()
        return self.post(self.link, {"consent": "on"})

    def describe(self, **about):
        return self.post(f"{LINK}about/", about)

    def pick(self, *slugs, then="next"):
        return self.post(f"{LINK}topics/", {"segment": list(map(segment_id, slugs)), "then": then})

    def begin(self, **about):
        self.consent()
        self.describe(**about)
        return self.pick("automobile", "film")

    def answer(self, slug, *purposes, then="next", page=None):
        url = topic_url(slug)
        return self.post(url, topic_form((page or self.get(url)).text, purposes, then))

    def answer_all(self):
        self.answer("automobile", BUY)
        return self.answer("film", ("watch a comedy", "trailer"))

    def finish(self, **about):
        self.begin(**about)
        return self.answer_all()
