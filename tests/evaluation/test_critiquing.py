import gzip
import json
from io import StringIO
from random import Random

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from recommender.engine.query import Query
from recommender.evaluation.critiquing import replay
from recommender.evaluation.critiquing.dialogue import Manner, Seeker
from recommender.evaluation.critiquing.entree import Entree, Session

HEADER = "id,name,price,food,service,decor,cuisine,atmosphere,features\n"


def write_log(path, sessions):
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, sessions)).encode()))


@pytest.fixture
def folder(tmp_path):
    """Twelve restaurants, and visitors who always end at the last, after the first two."""
    random = Random(0)
    rows = [
        f"r{n},R{n},{n % 4 + 1},3,3,{random.randint(1, 6)},{random.choice('abc')},,x\n" for n in range(12)
    ]
    (tmp_path / "town.csv").write_text(HEADER + "".join(rows))
    for month in (1, 2):
        session = {
            "time": f"2000-0{month}-01T12:00",
            "steps": [["r0", "browse"], ["r1", "nicer"]],
            "end": "r11",
        }
        write_log(tmp_path / f"sessions-{month}.jsonl.gz", [{**session, "visitor": name} for name in "abc"])
    return tmp_path


def evaluate(*arguments):
    call_command("evaluate", *map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def figures(*arguments):
    [found] = json.loads(evaluate(*arguments, "--json")).values()
    return {(f["unit"].split(", ")[1], f["label"], f["series"]): f for f in found}


def test_critique_runs_every_ranker_and_repeats_with_its_seed(folder):
    found = figures("critique", "--data", folder, "--dialogues", 4)

    clean = {series: f["value"] for (_, row, series), f in found.items() if row == "clean"}
    assert list(clean) == ["posterior", "Wishes", "Musts", "Incremental", "Bayes"]
    # Three screens of five cover twelve places.
    assert all(1 <= screens <= 3 for screens in clean.values())
    assert found["simulated travellers", "real", "posterior"]["value"] == 1
    assert figures("critique", "--data", folder, "--dialogues", 4) == found


def test_replay_finds_an_end_that_every_earlier_visitor_reached(folder):
    found = figures("replay", "--data", folder)

    for model in ("posterior, screen", "kNN", "log-linear"):
        assert (found["later", "n=1", model]["value"], found["later", "n=1", model]["samples"]) == (1, 3)


def test_first_screen_labels_its_simulation_and_draws_a_plot(folder):
    table = evaluate("first-screen", "--data", folder, "--dialogues", 2, "--plot", folder / "plot.svg")

    assert "hit@5, logs" in table
    assert "hit@5, simulated travellers" in table
    assert "posterior, no plans" in (folder / "plot.svg").read_text()


def test_views_drop_sessions_that_end_on_a_given_page_or_the_next():
    steps = ((1, "browse"), (2, "browse"))
    sessions = [Session("a", None, steps, end) for end in (1, 2, 3)]

    assert replay.hits(lambda _steps, _unseen: [3], sessions, 1) == {
        "all": [False, False, True],
        "unseen": [False, True],
        "later": [True],
    }


def test_traveller_criticises_the_nearest_card_towards_the_target(folder):
    rows = [
        f"r{n},R{n},{price},3,3,3,{cuisine},,\n" for n, (price, cuisine) in enumerate(["1a", "1b", "2a"] * 4)
    ]
    (folder / "town.csv").write_text(HEADER + "".join(rows))
    city, screens = Entree.read(folder).city, iter([[1, 2], [0]])
    seeker = Seeker(Manner(), np.ones(7), city, city.cards[0], city.gaps[:, :, 0], np.random.default_rng(0))

    count, query = seeker.converse(lambda _query: next(screens), Query.first())

    [said] = query.preferences
    assert (count, query.sample.id, said.feature, said.op, said.value) == (2, 2, "price", "less", 2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("town.csv", "id,name\nr0,R0", "needs rows with the columns"),
        ("town.csv", HEADER + "r0,R0,cheap,,,,,,", "not a whole number"),
        ("town.csv", HEADER + "r0,R0,1,,,,,,", "more than 5 restaurants"),
        ("sessions-3.jsonl", '{"visitor": "a"}', "sessions-3.jsonl, line 1, is not a session"),
        ("sessions-3.jsonl", "", "The last log"),
    ],
)
def test_bad_data_is_named(folder, name, content, message):
    (folder / name).write_text(content)

    with pytest.raises(CommandError, match=message):
        evaluate("replay", "--data", folder)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["critique"], "Give --data"),
        (["critique", "--dialogues", 0], "at least 1"),
        (["replay", "--seed", 1], "--seed is for critique, first-screen"),
        (["replay", "--plot", "plot.gif"], ".png or .svg"),
    ],
)
def test_bad_options_are_refused_before_any_work(arguments, message):
    with pytest.raises(CommandError, match=message):
        evaluate(*arguments)
