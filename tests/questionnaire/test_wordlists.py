import pytest
from hypothesis import given
from hypothesis import strategies as st

from questionnaire.wordlists import split_words


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("used car, price;review\r\nranking\tmap", ["used car", "price", "review", "ranking", "map"]),
        ("うどん、そば，天ぷら；寿司", ["うどん", "そば", "天ぷら", "寿司"]),
        ("Manga, manga,ＭＡＮＧＡ", ["Manga"]),
        (" ,; \n\u3000", []),
        ("te\x00a,  green \u3000 tea ", ["tea", "green tea"]),
    ],
)
def test_words_are_split_at_any_usual_separator_and_kept_once(typed, words):
    assert split_words(typed) == words


@given(st.text() | st.text("aA ,、;\n\x00\u0301\u037e"))
def test_words_shown_again_in_a_form_are_read_back_unchanged(typed):
    words = split_words(typed)

    assert split_words(", ".join(words)) == words
