import pytest
from django.db import connection

from config.health import healthz

pytestmark = pytest.mark.django_db


def test_ready_when_the_database_answers(rf):
    assert healthz(rf.get("/healthz")).status_code == 200


def test_unavailable_when_the_database_fails(rf):
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE recommender_revision")

    assert healthz(rf.get("/healthz")).status_code == 503
