"""Travellers with something in every table."""

from datetime import date

from django.test import Client

from recommender.accounts import devices
from recommender.accounts.holdings import holdings
from recommender.areas.models import AreaAsk
from recommender.cases import conversation, starting
from recommender.interests import refitting, signals
from recommender.plans.models import BagItem, Trip
from recommender.reports.models import Report
from recommender.studies.models import Rating, Study, UserTest
from recommender.travellers.cookies import COOKIE
from recommender.travellers.models import Traveller, create_traveller
from tests.interests.shelf import add_item
from tests.town import HERE


def with_a_past(destination="Helsinki", needs=()):
    """A traveller and their token. Give each new table of travellers' data a row here."""
    traveller, token = create_traveller()
    day = date(2027, 5, 13)
    trip = Trip.objects.create(
        traveller=traveller,
        destination=destination,
        lat=HERE.lat,
        lon=HERE.lon,
        starts=day,
        ends=day,
        budget=2,
    )
    first = starting.start(traveller, spot=HERE, kind="eat", label=destination)
    place = first.conversation.turns[0].shown[0]
    second = conversation.criticise(first.conversation, conversation.Answering(1), place=place, op="like")
    conversation.select(second.conversation, None, place=place)
    BagItem.objects.create(trip=trip, place_id=place, rating=4, remark=f"Window seat in {destination}")
    signals.record(traveller.pk, add_item("Jazz tonight").pk, "more")
    Traveller.objects.update(unlearnt=1)
    refitting.learn()
    devices.invite(token)
    Report.objects.create(traveller=traveller, place_id=place, subject="price", price=2)
    AreaAsk.objects.create(traveller=traveller, day=day)
    study = Study.objects.create(name="Past")
    traveller.memberships.create(study=study, arm=study.arms.create(name="Usual"))
    sitting = traveller.sittings.create(test=UserTest.objects.create(name="Past"), waiting=False)
    Rating.objects.create(
        sitting=sitting, round=1, position=0, item=add_item("Jazz"), domain_id="news", score=4
    )
    traveller.needs = list(needs)
    traveller.save(update_fields=["needs"])
    return traveller, token


def browser_of(token):
    client = Client()
    client.cookies[COOKIE] = token
    return client


def rows_of(traveller):
    return {holding.model.__name__: holding.rows(traveller.pk).count() for holding in holdings()}


def all_rows():
    return {holding.model.__name__: holding.model.objects.count() for holding in holdings()}
