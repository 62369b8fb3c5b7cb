import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.text.tokens import content, is_common_noun, lemmas


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Children’s BOOKS", ["child", "book"]),
        ("She bought two knives.", ["she", "buy", "two", "knife"]),
        ("training and dating", ["training", "and", "dating"]),
        ("Cafés & podcasts", ["cafe", "and", "podcast"]),
        ("I can't", ["i", "can", "not"]),
        ("ＴＶ", ["tv"]),
        ("CDを買った", ["cd", "買う"]),
        ("?!", []),
    ],
)
def test_lemmas_are_folded_base_forms(text, expected):
    assert lemmas(text) == expected


@given(st.lists(st.sampled_from(["Don't", "dog's", "R&B", "wi-fi", "it’s", "café", "x_y", "3.5", "o'clock"])))
def test_the_quick_lemmas_equal_those_of_the_tokens(words):
    text = " ".join(words)

    assert lemmas(text) == [token.lemma for token in content(text)]


@pytest.mark.parametrize(
    "word", ["hatchback", "Tyres", "used car", "podcast", "wine bar", "check-in", "snorkelling", "うどん"]
)
def test_common_nouns_are_recognised(word):
    assert is_common_noun(word)


@pytest.mark.parametrize(
    "word",
    ["Toyota", "paris", "Tokyo", "Yamaha guitar", "quickly", "expensive", "eat", "the", "42", "", "東京"],
)
def test_names_and_other_parts_of_speech_are_not_common_nouns(word):
    assert not is_common_noun(word)


def test_japanese_longer_than_the_tokenizer_takes_is_read_in_parts():
    assert lemmas("寿司を食べる" * 3000).count("寿司") > 2900
