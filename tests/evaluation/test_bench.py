import json
from io import StringIO

import psycopg
import pytest
from django.core.management import CommandError, call_command

from recommender.evaluation.benchmarks import BENCHMARKS
from recommender.evaluation.figures import Figure

pytestmark = pytest.mark.own_database


def bench(*arguments):
    output = StringIO()
    call_command("bench", *arguments, stdout=output)
    return output.getvalue()


def test_the_import_benchmark_runs_without_the_operators_database(monkeypatch, tmp_path):
    monkeypatch.setenv("ONTOUR_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/own.sqlite3")

    figures = json.loads(bench("import", "--quick", "--json"))["import"]

    assert all(figure["value"] > 0 for figure in figures)
    assert {figure["target"] for figure in figures} == {None, "at most 1000", "at least 10", "at most 1.2"}
    assert not list(tmp_path.iterdir())


def test_the_lists_benchmark_imports_beside_its_baselines_and_beside_taps():
    figures = json.loads(bench("lists", "--quick", "--json"))["lists"]

    assert all(figure["value"] > 0 for figure in figures)
    assert {figure["target"] for figure in figures} == {None, "at most 1.3", "at least 5", "at most 3"}


def test_the_memory_benchmark_starts_from_plans_and_histories_after_a_nightly_refresh():
    figures = json.loads(bench("memory", "--quick", "--json"))["memory"]

    assert all(figure["value"] > 0 for figure in figures)
    assert [figure["met"] for figure in figures if figure["target"] == "at least 3"] == [True]


def test_the_taps_benchmark_holds_conversations_on_pages_and_in_the_api_beside_both_baselines():
    figures = json.loads(bench("taps", "--quick", "--json"))["taps"]

    assert all(figure["value"] > 0 for figure in figures)
    assert sum("against the one-row view" in figure["label"] for figure in figures) == 10
    assert sum("faster than the loop" in figure["label"] for figure in figures) == 10


def test_the_events_benchmark_imports_beside_its_baseline_and_taps():
    figures = json.loads(bench("events", "--quick", "--json"))["events"]

    assert all(figure["value"] > 0 for figure in figures)
    assert {figure["target"] for figure in figures} == {None, "at most 1.2", "at most 5"}


def test_the_table_says_which_targets_are_met(monkeypatch):
    figures = [Figure("Speed", 12, "x", at_least=10), Figure("Size", 300, "MB", at_most=200)]
    monkeypatch.setitem(BENCHMARKS, "toy", lambda quick: figures)

    table = bench("toy")

    assert "at least 10: met" in table
    assert "at most 200: missed" in table


def test_an_unknown_benchmark_is_named():
    with pytest.raises(CommandError, match="no benchmark “flight”"):
        bench("flight")


def test_the_backup_benchmark_restores_what_it_backs_up_beside_both_baselines():
    figures = json.loads(bench("backup", "--quick", "--json"))["backup"]

    assert all(figure["value"] > 0 for figure in figures)
    assert sum(figure["target"] == "at least 2" for figure in figures) == 2


def test_the_training_benchmark_gets_the_same_weights_batched_and_in_a_loop():
    figures = json.loads(bench("training", "--quick", "--json"))["training"]

    assert all(figure["value"] > 0 for figure in figures)
    assert [figure["met"] for figure in figures if "difference" in figure["label"]] == [True]


def test_the_upkeep_benchmark_exports_both_formats_and_opens_the_coverage_page():
    figures = json.loads(bench("upkeep", "--quick", "--json"))["upkeep"]

    assert all(figure["value"] > 0 for figure in figures)
    assert sum(figure["target"] == "at most 1.2" for figure in figures) == 4


def test_the_feed_benchmark_times_pages_and_signals_beside_the_one_row_view():
    figures = json.loads(bench("feed", "--quick", "--json"))["feed"]

    targets = [figure["target"] for figure in figures if figure["unit"] == "x"]
    assert (targets.count("at most 8"), targets.count("at most 5")) == (7, 2)


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_the_load_benchmark_meets_no_error_and_leaves_no_database(database, postgres, monkeypatch):
    own = postgres.new_database()
    monkeypatch.setenv("ONTOUR_BENCH_POSTGRES", own if database == "PostgreSQL" else "")

    figures = {
        figure["label"]: figure["value"] for figure in json.loads(bench("load", "--quick", "--json"))["load"]
    }

    assert figures.pop("Errors") == 0
    assert figures[f"Requests: 8 at once, 4,000 places, {database}"] > 0
    with psycopg.connect(own) as connection:
        assert not connection.execute("SELECT 1 FROM pg_database WHERE datname ~ '_bench_'").fetchall()
        assert not connection.execute("SELECT 1 FROM pg_tables WHERE schemaname = 'public'").fetchall()
