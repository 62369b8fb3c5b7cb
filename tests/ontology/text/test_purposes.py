import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.text.purposes import Outcome
from recommender.evaluation.reading.purposes import TUNING, labelled


def action(reader, text):
    match = reader.purpose(text).match
    return match and (match.task.name(), match.concept.name(), match.segment.slug)


def leads(reader, text):
    match = reader.purpose(text).match
    targets, links = reader.leads(match.task.id, match.concept.id)
    return sorted(f"{kind}:{word}" for kind, _feature, word in targets), [link.title for link in links]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I want to buy a used car", ("buy", "used car", "automobile")),
        ("PURCHASING USED CARS", ("buy", "used car", "automobile")),
        ("I’m looking for a bookshop", ("find", "books", "book")),
        ("book a hotel", ("book", "hotels", "excursion")),
        ("a book about cars", ("buy", "books", "book")),
        ("find a book to read", ("read", "books", "book")),
        ("Where can I eat sushi?", ("eat", "sushi", "food")),
        ("sushi", ("eat", "sushi", "food")),
        ("sushi restaurant", ("eat", "sushi", "food")),
        ("pharmacy near me", ("get", "medicine", "health")),
        ("coffee near the museum", ("drink", "coffee", "food")),
        ("take the kids to the zoo", ("take", "zoos", "nature")),
        ("I want to swim", ("swim", "swimming", "sport")),
        ("learn Italian", ("learn", "languages", "science")),
        ("eat Italian", ("eat", "Italian food", "food")),
        ("phone repair", ("repair", "phones", "technology")),
        ("I don’t want pizza, I want ramen", ("eat", "ramen", "food")),
        ("a burger instead of sushi", ("eat", "burgers", "food")),
        ("I'm bored, I want to buy a book", ("buy", "books", "book")),
        ("nothing fancy, just a sandwich", ("eat", "sandwiches", "food")),
        ("report a stolen bike", ("report", "thefts", "law")),
        ("I can't find my hotel", ("find", "hotels", "excursion")),
    ],
)
def test_a_purpose_gives_its_task_and_the_concept_named(reader, text, expected):
    assert action(reader, text) == expected


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("I want to kill time", Outcome.UNKNOWN_VERB),
        ("I want to destroy a car", Outcome.UNKNOWN_VERB),
        ("I want to eat a car", Outcome.NO_ACTION),
        ("I don't want to buy a car", Outcome.NEGATED),
        ("anything but pizza", Outcome.NEGATED),
        ("bored at the airport", Outcome.NO_THING),
        ("pass the time on the train", Outcome.NO_THING),
        ("we were stretching our legs", Outcome.NO_THING),
        ("while waiting for the bus", Outcome.NO_THING),
        ("the train was late and I was bored", Outcome.NO_THING),
        ("18 March", Outcome.NO_THING),
        ("a way to relax", Outcome.NO_THING),
        ("", Outcome.NO_THING),
        ("sushi " * 51, Outcome.TOO_LONG),
    ],
)
def test_no_match_comes_with_its_cause(reader, text, outcome):
    reading = reader.purpose(text)

    assert (reading.match, reading.outcome) == (None, outcome)


def test_words_that_name_nothing_are_handed_back(reader):
    assert reader.purpose("I want the Hotel Kämp").unread == ("kamp",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I want to buy a book", (["shop:books"], [])),
        ("buy a crime novel", (["shop:books"], [])),
        ("borrow a book", (["see:library"], ["Open Library", "Google Maps: library"])),
        ("eat pasta", (["eat:italian", "eat:pasta"], [])),
        ("cook pasta", (["shop:supermarket"], ["Allrecipes"])),
        ("drink wine", (["drink:bar"], [])),
        ("buy wine", (["shop:alcohol", "shop:wine"], [])),
        ("buy fish", (["shop:seafood", "shop:supermarket"], [])),
        ("buy food", (["shop:convenience", "shop:supermarket"], [])),
        ("a jazz club", (["drink:jazz", "drink:live_music", "see:music_venue"], ["Songkick"])),
        ("buy petrol", ([], ["Google Maps: petrol station"])),
        ("look for flights", ([], ["Google Flights", "Skyscanner"])),
    ],
)
def test_leads_follow_the_task_as_well_as_the_thing(reader, text, expected):
    assert leads(reader, text) == expected


def test_the_sentences_used_for_tuning_stay_right(reader):
    figures = {figure.label: figure.value for figure in labelled(reader, TUNING)}

    assert figures["Right segment"] >= 96
    assert figures["Aimless purposes that match"] <= 3


WORDS = (
    "i want to not no buy book a the near of and but , ? eat car swim lost how much what on を 買う たい ない"
)


@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_any_text_is_read_and_a_match_is_a_sensible_action(reader, text):
    reading = reader.purpose(text)

    assert (reading.outcome is Outcome.MATCHED) == bool(reading.match and reading.match.action.sensible)
