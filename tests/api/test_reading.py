import pytest
from django.test import Client


def test_the_papers_example_gives_buy_and_automobile(api):
    answer = api.post("purposes/", text="I want to buy a used car").json()

    assert answer["action"] == {"task": "buy", "domain": "used car", "segment": "automobile"}
    assert answer["places"] == [{"kind": "shop", "feature": "category", "value": "car"}]
    assert answer["links"] == [{"url": "https://www.ebay.com/", "title": "eBay"}]


def test_killing_time_is_no_action(api):
    assert api.post("purposes/", text="I want to kill time").json() == {
        "action": None,
        "places": [],
        "links": [],
        "why": ["No task has the label “kill”."],
    }


def test_segments_come_best_first(api):
    answer = api.post("classify/", text="The guitarist has an album, and a sedan.").json()

    assert answer["segments"] == [
        {"name": "music", "slug": "music", "score": 0.6667, "words": ["guitarist", "album"]},
        {"name": "automobile", "slug": "automobile", "score": 0.3333, "words": ["sedan"]},
    ]


@pytest.mark.parametrize(("path", "limit"), [("purposes/", 300), ("classify/", 20_000)])
def test_bad_text_is_refused_by_name(api, path, limit):
    for body in ({}, {"text": ["car"]}, {"text": "a\0"}, {"text": "a" * (limit + 1)}):
        response = api.post(path, **body)
        assert (response.status_code, list(response.json())) == (400, ["text"])
    assert api.post(path, text="a" * limit).status_code == 200
    assert Client().post(f"/api/v1/{path}", {"text": "car"}, "application/json").status_code == 401
