import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment


@pytest.mark.parametrize(("text", "number"), [("", 2.0), ("1.5", 1.5), ("1e1", 10.0)])
def test_number_is_read_or_defaults(monkeypatch, text, number):
    monkeypatch.setenv("ONTOUR_GAMMA", text)

    assert environment.positive_number("ONTOUR_GAMMA", 2.0) == number


@pytest.mark.parametrize("text", ["two", "nan", "inf", "0", "-1"])
def test_bad_number_names_its_variable(monkeypatch, text):
    monkeypatch.setenv("ONTOUR_GAMMA", text)

    with pytest.raises(ImproperlyConfigured, match="ONTOUR_GAMMA is"):
        environment.positive_number("ONTOUR_GAMMA", 2.0)


def test_postgresql_url_is_read():
    found = environment.database("postgres://ada:secret@localhost:5433/guide")

    assert (found["ENGINE"], found["PORT"], found["NAME"]) == ("django.db.backends.postgresql", 5433, "guide")


@pytest.mark.parametrize(
    "url", ["nonsense", "postgres://a:secret@localhost:port/x", "mysql://a:secret@localhost/x", "sqlite://"]
)
def test_bad_database_url_is_refused_without_showing_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL is not understood") as error:
        environment.database(url)

    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "text", "read"),
    [
        ("ONTOUR_ALPHA", "0.5", lambda name: environment.fading(name, 1.2)),
        ("ONTOUR_STATED_ONLY", "maybe", environment.switch),
        ("ONTOUR_NIGHT_HOUR", "24", lambda name: environment.whole_number(name, 2, range(24))),
        ("ONTOUR_JOB_PERIODS", "case_base=0", environment.seconds_by_name),
        ("REDIS_URL", "localhost", lambda name: environment.redis_url()),
    ],
)
def test_wrong_memory_or_job_setting_is_refused_by_name(monkeypatch, name, text, read):
    monkeypatch.setenv(name, text)

    with pytest.raises(ImproperlyConfigured, match=name):
        read(name)
