"""Studies, and made-up content for them."""

import csv
import io
from itertools import product

from recommender.interests import vectorising
from recommender.studies import running
from recommender.studies.models import Study, UserTest
from tests.interests.shelf import add_item

TOPICS = {
    "music": "A jazz concert with a band and a singer",
    "sport": "A football match in the league",
    "food": "A chef cooks a pasta recipe",
    "politics": "Parliament debates the election",
}


def run_study(*arms):
    """Its arms are named A, B and so on."""
    study = Study.objects.create(name="Trial")
    for name, arm in zip("ABCDEF", arms, strict=False):
        study.arms.create(name=name, **arm)
    running.start(study.pk)
    study.refresh_from_db()
    return study


def stock(*domains, each=15):
    """Every title begins with its topic."""
    for number, (domain, _, topic) in enumerate(product(domains, range(each), TOPICS), 1):
        add_item(f"{topic.title()} {number}", domain, text=TOPICS[topic])
    vectorising.catch_up()


def make_test(*domains):
    stock(*domains)
    test = UserTest.objects.create(name="Spring")
    test.domains.set(domains)
    return test


def rows_in(response):
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))
