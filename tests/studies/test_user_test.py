"""Fukazawa's user test, from the link to the figures."""

import re
import subprocess
import sys
from collections import Counter

from django.test import Client

from recommender.content.models import Item
from recommender.evaluation.live.picking import pick_for_waiting
from recommender.evaluation.live.ratings import Results
from recommender.interests.models import Signal
from recommender.studies import sitting as steps
from recommender.studies.models import Rating, Sitting
from recommender.travellers.models import Traveller, create_traveller
from tests.studies.trial import make_test, rows_in, stock


def sit(test, likes):
    sitting = Sitting.objects.create(test=test, traveller=create_traveller()[0])
    for _round in range(2):
        pick_for_waiting()
        sitting.refresh_from_db()
        steps.asked(sitting).update(score=1)
        steps.asked(sitting).filter(item__title__startswith=likes).update(score=5)
        steps.move_on(sitting)
    return sitting


def joined(test):
    client, url = Client(), f"/user-test/{test.code}/"
    client.post(url)
    assert "Finding popular items" in client.get(url).text
    pick_for_waiting()
    return client, url


def test_each_domain_has_20_popular_items_and_then_5_new_ones_from_each_method():
    sitting = sit(make_test("news", "tv"), "Music")
    first, second = (list(sitting.ratings.filter(round=n).order_by("position")) for n in (1, 2))

    picks = Counter((*by, rating.domain_id) for rating in second for by in rating.picked_by)

    models = ("default", "paper", "keywords", "popularity")
    within = {(model, domain, domain): 5 for model in models for domain in ("news", "tv")}
    assert Counter(rating.domain_id for rating in first) == {"news": 20, "tv": 20}
    assert picks == within | {("paper", "news", "tv"): 5, ("paper", "tv", "news"): 5}
    assert len({rating.item_id for rating in first + second}) == len(first + second)
    # Shuffled: no method's picks come as a block.
    popular = [r.position for r in second if ["popularity", "news"] in r.picked_by]
    assert max(popular) - min(popular) > 4
    assert not Signal.objects.exists()


def test_models_that_learn_beat_popularity_within_and_across_domains(admin_client):
    test = make_test("news", "tv")
    people = [sit(test, likes).pk for likes in ("Music", "Sport", "Food", "Music", "Sport")]
    joined(test)

    results = Results.of(test)
    rows = rows_in(admin_client.get(f"/admin/studies/tests/{test.pk}/ratings.csv"))

    assert results.across("news", "tv") == results.within("keywords") == dict.fromkeys(people, 5)
    assert results.differences()["popularity"].value < -2
    assert results.differences()["popularity"].verdict == "too few"
    assert len(rows) == 5 * (40 + 50)
    assert "Started: 6. Finished: 5." in admin_client.get(f"/admin/studies/tests/{test.pk}/").text


def test_someone_with_no_opinion_still_gets_a_second_round():
    client, url = joined(make_test("news"))
    for position in range(20):
        client.post(url, {"round": 1, "position": position, "score": 3})
    assert client.get(f"{url}?waiting", headers={"HX-Request": "true"}).status_code == 204
    pick_for_waiting()

    page = client.get(url).text

    assert "Part 2 of 2 · item 1 of" in page
    assert not re.search("paper|keywords|popularity", page)


def test_each_tap_is_saved_and_can_be_changed_until_its_round_is_over():
    client, url = joined(make_test("news"))
    for score in (2, 2, 4):
        client.post(url, {"round": 1, "position": 0, "score": score})
    assert "item 2 of 20" in client.get(url).text
    assert 'value="4" aria-pressed' in client.get(url, {"item": 1}).text
    assert client.post(url, {"round": 1, "position": 1, "score": 6}).status_code == 400

    Item.objects.update(hidden=True)
    assert "Picking items for you" in client.get(url).text
    client.post(url, {"round": 1, "position": 0, "score": 1})
    pick_for_waiting()

    assert "Thank you" in client.get(url).text
    assert list(Rating.objects.exclude(score=None).values_list("score", flat=True)) == [4]


def test_looking_keeps_nothing_and_a_closed_link_takes_nobody(admin_client, client):
    test = make_test("news")
    assert "Rate 20 popular items" in client.get(f"/user-test/{test.code}/").text

    admin_client.post(f"/admin/studies/tests/{test.pk}/")

    assert client.post(f"/user-test/{test.code}/").status_code == 410
    assert not Traveller.objects.exists()


def test_only_domains_with_enough_items_are_offered(admin_client):
    assert "No domain has 40 live items" in admin_client.get("/admin/studies/tests/new/").text
    stock("news", each=10)
    stock("tv", each=9)
    asked = {"name": "Spring", "proposed": "paper"}

    assert admin_client.post("/admin/studies/tests/new/", asked | {"domains": "tv"}).status_code == 200
    assert admin_client.post("/admin/studies/tests/new/", asked | {"domains": "news"}).status_code == 302


def test_the_pages_load_no_library_for_training_or_plotting(tmp_path):
    code = (
        "import sys, django; django.setup(); import config.urls, recommender.templatetags.funnel;"
        "print({'sklearn', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    env = {"DJANGO_SETTINGS_MODULE": "config.settings", "ONTOUR_DATA_DIR": str(tmp_path)}

    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "set()\n"
