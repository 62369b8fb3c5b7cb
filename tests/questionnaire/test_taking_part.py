"""Consent, dates, quotas, panels, resume links and withdrawal."""

import re
from datetime import timedelta

import pytest
from django.core import serializers
from django.db import connection
from django.test.utils import CaptureQueriesContext

from questionnaire.models import Answer, Quota, Response, Survey
from ratelimits.models import Allowance
from recommender.travellers.models import Traveller
from tests.questionnaire.respondent import BUY, LINK, Respondent, heading, make_survey, topic_url
from tests.town import NOON

pytestmark = pytest.mark.django_db
FULL = "No more answers needed"


def resume_link(page):
    return re.search(r'id="link" dir="ltr">([^<]+)', page.text)[1]


def test_opening_the_link_or_not_agreeing_writes_nothing():
    make_survey()
    me = Respondent()

    with CaptureQueriesContext(connection) as queries:
        pages = [me.get(LINK + part) for part in ("", "about/", "topics/", "topics/1/", "later/", "thanks/")]
        refused = me.post(LINK)

    assert set(map(heading, pages)) == {"Search words"}
    assert (refused.status_code, "Tick the box" in refused.text) == (400, True)
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_agreeing_twice_makes_one_response():
    make_survey()
    me = Respondent()

    assert [heading(me.consent()) for _tap in range(2)] == ["About you", "About you"]
    assert Response.objects.count() == 1


def test_nothing_stored_leads_to_a_traveller_an_address_or_the_token():
    make_survey()
    me = Respondent(REMOTE_ADDR="203.0.113.9")

    page = me.finish()

    cookie = me.client.cookies["respondent"]
    assert (cookie["path"], cookie["httponly"], cookie["samesite"]) == (LINK, True, "Lax")
    assert set(me.client.cookies) == {"respondent", "csrftoken"}
    assert "no-store" in page["Cache-Control"]
    rows = serializers.serialize("json", [*Response.objects.all(), *Allowance.objects.all()])
    assert cookie.value not in rows
    assert "203.0.113" not in rows
    assert not Traveller.objects.exists()


def test_the_resume_link_opens_the_answers_in_another_browser(settings):
    settings.CSRF_TRUSTED_ORIGINS = ["https://guide.example"]
    make_survey()
    phone, laptop = Respondent(), Respondent()
    phone.begin()
    link = resume_link(phone.answer("automobile", BUY, then="later"))
    assert link.startswith("https://guide.example/survey/words/resume/")
    path = link.removeprefix("https://guide.example")

    assert heading(laptop.get(path)) == "Welcome back"
    assert "respondent" not in laptop.client.cookies
    assert "Topic 2 of 2" in laptop.post(path).text
    assert BUY[0] in laptop.get(topic_url("automobile")).text
    assert laptop.get(f"{path[:-2]}/").status_code == 404


def test_a_survey_takes_answers_only_between_its_dates(clock):
    make_survey(opens_at=NOON + timedelta(hours=1), closes_at=NOON + timedelta(hours=2))
    done, halfway = Respondent(), Respondent()

    assert heading(done.consent()) == "Not open yet"
    clock.shift(timedelta(hours=1))
    done.finish()
    tab = halfway.begin()
    clock.shift(timedelta(hours=1))

    assert heading(Respondent().consent()) == "This survey has closed"
    assert heading(halfway.answer("automobile", BUY, page=tab)) == "This survey has closed"
    assert heading(done.get()) == "Thank you"
    assert (Response.objects.count(), Answer.objects.count()) == (2, 2)
    halfway.post(f"{LINK}withdraw/")
    assert Response.objects.count() == 1


def test_a_full_quota_stops_its_group_until_it_is_raised():
    make_survey(quota_full_url="https://panel.example/full").quotas.create(sex="female", limit=1)
    Respondent().finish(sex="female", age_band="20-29")
    late = Respondent()
    late.consent()

    page = late.describe(sex="female")

    assert (heading(page), 'href="https://panel.example/full"' in page.text) == (FULL, True)
    assert heading(late.describe(sex="male")) == FULL
    assert heading(Respondent().finish(sex="male")) == "Thank you"
    Quota.objects.update(limit=2)
    assert heading(late.finish(sex="female")) == "Thank you"


def test_a_quota_that_fills_meanwhile_is_not_exceeded_and_an_exclusion_frees_it():
    make_survey().quotas.create(limit=1)
    slow = Respondent()
    slow.begin()
    Respondent().finish()

    assert heading(slow.answer_all()) == heading(Respondent().get()) == FULL
    assert Response.objects.counted().count() == 1
    Response.objects.counted().update(excluded=True)
    assert heading(slow.answer_all()) == "Thank you"


def test_a_panel_id_gets_one_response_and_opens_nothing():
    make_survey(panel_parameter="pid", completion_url="https://panel.example/done?cc=A1")
    link = f"{LINK}?pid=p-17&completion_url=https://elsewhere.example"
    owner, stranger = Respondent(link), Respondent(link)

    page = owner.finish()

    assert 'href="https://panel.example/done?cc=A1"' in page.text
    assert heading(stranger.consent()) == "This invitation has been used"
    assert heading(stranger.get(f"{LINK}thanks/")) == "This link is incomplete"
    stranger.post(f"{LINK}withdraw/")
    assert Response.objects.get().respondent == "p-17"
    assert heading(owner.get()) == heading(owner.get(LINK)) == "Thank you"


@pytest.mark.parametrize("query", ["", "?pid=", "?pid=a%00b", f"?pid={'9' * 101}"])
def test_a_panel_link_needs_a_usable_id(query):
    make_survey(panel_parameter="pid")

    assert Respondent(LINK + query).consent().status_code == 400
    assert not Response.objects.exists()


def test_two_panel_members_can_share_a_browser():
    make_survey(panel_parameter="pid")
    browser = Respondent(f"{LINK}?pid=first")
    browser.finish()
    first = browser.client.cookies["respondent"].value
    browser.link = f"{LINK}?pid=second"

    assert heading(browser.consent()) == "About you"
    assert Response.objects.count() == 2
    browser.client.cookies["respondent"] = first
    assert heading(browser.consent()) == "This invitation has been used"


def test_withdrawing_after_the_finish_deletes_only_ones_own_answers():
    make_survey()
    me, other = Respondent(), Respondent()
    link = resume_link(me.finish())
    other.finish()
    Survey.objects.update(closes_at=NOON - timedelta(days=9999))

    assert heading(me.get(f"{LINK}withdraw/")) == "Withdraw from this survey?"
    assert Response.objects.count() == 2
    pages = [me.post(f"{LINK}withdraw/") for _tap in range(2)]

    assert {page.status_code for page in pages} == {200}
    assert (Response.objects.count(), Answer.objects.count()) == (1, 2)
    assert heading(other.get()) == "Thank you"
    assert me.get(link).status_code == 404


def test_without_cookies_the_survey_says_so_and_keeps_the_panels_id():
    make_survey(panel_parameter="pid")
    me = Respondent(f"{LINK}?pid=p1", enforce_csrf_checks=True)
    form = {"consent": "on", "csrfmiddlewaretoken": me.get().context["csrf_token"]}
    me.client.cookies.clear()

    page = me.post(me.link, form)

    assert (page.status_code, heading(page), Response.objects.count()) == (403, "That was not saved", 0)
    assert f'href="{LINK}?pid=p1"' in page.text


def test_a_withdrawal_that_the_survey_s_own_form_did_not_send_is_refused():
    make_survey()
    me = Respondent()
    me.finish()
    me.client.handler.enforce_csrf_checks = True
    assert (me.post(f"{LINK}withdraw/").status_code, Response.objects.count()) == (403, 1)
