from datetime import timedelta
from ipaddress import ip_network

import pytest

from questionnaire import limits
from questionnaire.limits import SharedLimit
from questionnaire.models import Response
from ratelimits.counting import DAY, HOUR, Limit
from ratelimits.models import Allowance
from tests.questionnaire.respondent import BUY, LINK, Respondent, heading, make_survey


@pytest.fixture
def survey(db, clock):
    return make_survey()


@pytest.fixture
def few_starts(survey, monkeypatch):
    monkeypatch.setattr(limits, "STARTS", SharedLimit(Limit("one", 2, HOUR), Limit("all", 4, HOUR)))


def start(**request):
    return Respondent(**request).client.post(LINK, {"consent": "on"}).status_code


def test_a_classroom_of_200_gets_in_and_a_script_stops_at_300(survey, rf):
    request = rf.post(LINK)

    assert sum(limits.STARTS.spend(request, survey.pk) for _start in range(310)) == 300
    assert sum(limits.WORDS.spend(request, survey.pk, 100) for _finish in range(210)) == 200


def test_a_refused_address_spares_the_others_and_gets_in_next_hour(few_starts, clock):
    assert [start() for _try in range(6)] == [302, 302, 429, 429, 429, 429]
    assert Respondent().consent()["Retry-After"] == "3601"
    assert start(REMOTE_ADDR="203.0.113.9") == 302
    clock.shift(timedelta(hours=1))
    assert start() == 302
    assert (Response.objects.count(), Allowance.objects.count()) == (4, 2)


def test_a_proxy_that_tells_no_address_leaves_the_surveys_limit(few_starts, settings):
    settings.ONTOUR_PROXIES = [ip_network("127.0.0.1")]

    assert [start() for _try in range(5)] == [302, 302, 302, 302, 429]


def test_limits_can_be_turned_off(few_starts, settings):
    settings.ONTOUR_RATE_LIMITS = False

    assert [start() for _try in range(5)] == [302] * 5
    assert not Allowance.objects.exists()


def test_a_flood_of_words_is_kept_but_held_out_of_the_harvest(survey, monkeypatch):
    monkeypatch.setattr(limits, "WORDS", SharedLimit(Limit("one", 7, DAY), Limit("all", 99, DAY)))

    assert [heading(Respondent().finish()) for _three_words in range(3)] == ["Thank you"] * 3
    flags = Response.objects.order_by("pk").values_list("held", "excluded")
    assert list(flags) == [(False, False), (False, False), (True, True)]


def test_saving_too_often_keeps_what_was_typed(survey, monkeypatch, clock):
    monkeypatch.setattr(limits, "SAVES", Limit("saves", 2, timedelta(minutes=1)))
    me = Respondent()
    me.begin()

    page = me.answer("automobile", BUY)

    assert (page.status_code, BUY[0] in page.text) == (429, True)
    clock.shift(timedelta(minutes=1))
    assert "Topic 2 of 2" in me.answer("automobile", BUY, page=page).text
