"""What /healthz, /metrics and the admin's home say."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.utils import timezone

from recommender.content.models import Source
from recommender.jobs.models import Run
from recommender.jobs.registry import periods
from recommender.operations.models import Installation
from recommender.operations.standing import note_worker

pytestmark = pytest.mark.usefixtures("db", "clock")
MINUTE = timedelta(minutes=1)
TOKEN = "a-token-for-prometheus"


@pytest.fixture
def all_well(db, clock):
    note_worker()
    for job in periods():
        Run.objects.create(job=job, scheduled=True, stage="done", started_at=timezone.now() - 9 * MINUTE)


def home(client):
    return " ".join(client.get("/admin/").text.split())


def test_ready_when_the_database_answers(client):
    assert client.get("/healthz").text == "ok\n"


def test_unready_with_the_cause_when_tables_are_missing(client):
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE recommender_revision")

    response = client.get("/healthz")

    assert (response.status_code, response.text) == (503, "unavailable: the database is not set up\n")


@pytest.mark.parametrize(
    ("token", "sent", "status"),
    [(TOKEN, f"Bearer {TOKEN}", 200), (TOKEN, "Bearer wrong", 401), (TOKEN, "", 401), ("", "Bearer ", 401)],
)
def test_metrics_need_the_token(client, settings, token, sent, status):
    settings.ONTOUR_METRICS_TOKEN = token

    assert client.get("/metrics", headers={"Authorization": sent}).status_code == status


def test_staff_see_only_the_troubles_that_they_may(client, django_user_model):
    Source.objects.create(url="http://127.0.0.1/news", failures=1)
    user = django_user_model.objects.create(username="bo", is_staff=True)
    client.force_login(user)
    assert client.get("/metrics").status_code == 403
    assert "Needs attention" not in home(client)

    user.user_permissions.add(Permission.objects.get(codename="view_run"))

    assert client.get("/metrics").status_code == 200
    assert "No worker is running" in home(client)
    assert "127.0.0.1/news" not in home(client)


def test_home_says_so_when_all_is_well(admin_client, all_well):
    assert "Jobs are on time" in home(admin_client)
    assert "ontour_worker_up 1.0" in admin_client.get("/metrics").text


def test_without_a_worker_jobs_grow_late_though_no_run_is_recorded(admin_client, all_well, clock):
    clock.shift(25 * MINUTE)

    page, metrics = home(admin_client), admin_client.get("/metrics").text

    assert "No worker is running" in page
    assert "Job close_cases</a></th> <td> Late by 20 minutes." in page
    assert "Job case_base" not in page
    assert 'ontour_job_late_seconds{name="close_cases"} 1200.0' in metrics
    assert 'ontour_job_late_seconds{name="case_base"} 0.0' in metrics
    assert "ontour_worker_up 0.0" in metrics


def test_worker_with_every_thread_busy_is_still_running(admin_client, all_well):
    Installation.objects.update(worker_seen_at=None)
    Run.objects.create(job="harvest", stage="running", send_at=timezone.now() + MINUTE)

    assert "No worker" not in home(admin_client)


@pytest.mark.parametrize(("stage", "words"), [("failed", "Failed:"), ("waiting", "will be tried again:")])
def test_failure_shows_until_a_later_run_succeeds(admin_client, all_well, stage, words):
    now = timezone.now()
    Run.objects.create(job="harvest", stage=stage, attempts=1, started_at=now - MINUTE, outcome="No <room>")
    assert f"{words} No &lt;room&gt;" in home(admin_client)
    assert 'ontour_job_failures{name="harvest"} 1.0' in admin_client.get("/metrics").text

    Run.objects.create(job="harvest", stage="done", started_at=now)

    assert "Needs attention" not in home(admin_client)


def test_worst_sources_are_named_and_the_rest_counted(admin_client, all_well):
    for failures in range(8):
        url = f"http://127.0.0.1/{failures}"
        Source.objects.create(url=url, name=f"<b>{failures}", failures=failures, error="It answered 404.")
    Source.objects.create(url="http://127.0.0.1/paused", failures=30, active=False)

    page = home(admin_client)

    assert "Source &lt;b&gt;7</a></th> <td> Failed 7 times in a row: It answered 404." in page
    assert "2 more sources are failing" in page
    assert "paused" not in page
    assert "ontour_failing_sources 7.0" in admin_client.get("/metrics").text
