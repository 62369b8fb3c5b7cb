import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.importers.formats import list_hours, numbers, positions
from recommender.importers.formats.list_headings import find
from recommender.importers.formats.prices import Prices
from recommender.importers.formats.records import BadValue

STYLES = [("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("\u202f", ","), ("'", ".")]


def written(cents, style):
    return f"{cents // 100:,}".replace(",", style[0]) + f"{style[1]}{cents % 100:02}"


def band(cell, column=(), heading="price", kind="eat", currency="EUR", limits=None):
    return Prices(heading, [cell, *column], limits).band(cell, kind, currency)


@pytest.mark.parametrize(
    ("expected", "cells"),
    [
        (
            1,
            [
                "1",
                "$",
                "€",
                "Low",
                "cheap",
                "günstig",
                "Free",
                "無料（特別展は別途）",
                "3,50 euros",
                "under $15",
            ],
        ),
        (2, ["2", "2.0", "$$", "£ £", "€€-€€€", "Mid-range", "PRICE_LEVEL_MODERATE", "$15-30", "2/4", "15"]),
        (
            3,
            [
                "3",
                "￥￥￥",
                "HIGH",
                "caro",
                "CHF 35.-",
                "10 € - 60 €",
                "1.200 Kč",
                "大人（18歳以上）6,000円、小人310円",
            ],
        ),
        (4, ["4", "$$$$$", "very expensive", "50+", "€1.250,00", "USD 80"]),
    ],
)
def test_prices_are_bands_symbols_words_or_amounts(expected, cells):
    assert {cell: band(cell) for cell in cells} == dict.fromkeys(cells, expected)


@pytest.mark.parametrize("cell", ["Próximamente", "ab 18 Jahren", "-5", "1,2,3", "free for children"])
def test_what_is_no_price_is_not_guessed(cell):
    with pytest.raises(BadValue):
        band(cell)


def test_the_column_says_whether_a_small_number_is_a_band_or_an_amount():
    assert band("3", ["1", "2"]) == 3
    assert band("3", ["12", "40"]) == band("3", ["2.50"]) == band("3", heading="Price (€)") == 1
    assert band("3", limits=(1, 2, 3)) == 4
    with pytest.raises(BadValue, match="not a band"):
        band("9", ["1", "2", "3"])


def test_an_amount_is_judged_by_the_local_currency_and_the_kind():
    assert [band("$200", currency=code) for code in ("MXN", "USD", "EUR")] == [1, 4, 4]
    assert [band("70 €", kind=kind) for kind in ("eat", "stay")] == [4, 2]
    with pytest.raises(BadValue, match="--price-bands"):
        band("900", currency="MNT")


@given(st.integers(600, 500_000), st.sampled_from(STYLES), st.sampled_from(["{}", "€{}", "{} €", "EUR {}"]))
def test_an_amount_has_one_band_however_it_is_written(cents, style, pattern):
    expected = 1 + sum(cents >= limit for limit in (1000, 100_000, 200_000))

    assert band(pattern.format(written(cents, style)), limits=(10, 1000, 2000)) == expected


@given(st.integers(0, 10**12), st.sampled_from(STYLES))
def test_a_number_is_the_same_in_every_style(cents, style):
    assert numbers.number(written(cents, style)) == cents / 100


def test_a_comma_before_three_digits_needs_the_column_to_tell():
    assert (
        numbers.number("1,250", ","),
        numbers.number("1,250", "."),
        numbers.number("1,250", whole=True),
    ) == (1.25, 1250, 1250)
    with pytest.raises(BadValue, match="decimal comma or a thousands comma"):
        numbers.number("1,250")


@given(st.text("0123456789.,-+e €$円()'°NSW:;/{}[]POINT٣²", max_size=25) | st.text(max_size=25))
def test_any_cell_is_read_or_refused_with_a_cause(cell):
    for read in (
        band,
        numbers.number,
        positions.position,
        lambda one: positions.point(one, "5"),
        lambda one: list_hours.hours_of({"opens": one, "closes": one}),
    ):
        try:
            read(cell)
        except BadValue as error:
            assert str(error).isprintable()


@pytest.mark.parametrize(
    "cell",
    ["41.89, -12.5", "41,89; -12,5", "41,89 −12,5", "(41.89,-12.5)", "41°53'24\"N 12°30'W",
     "POINT (-12.5 41.89)",
     '{"type": "Point", "coordinates": [-12.5, 41.89, 20]}'],
)  # fmt: skip
def test_a_position_may_be_in_one_cell(cell):
    assert positions.position(cell) == (41.89, -12.5, 0)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"days": "月水木金土日", "opens": "9:00", "closes": "17:00（金は21：00）"}, "Mo,We-Su 09:00-17:00"),
        ({"days": "Mon;Tue;", "hours": "12:00-15:00;18:00-22:00;"}, "Mo-Tu 12:00-15:00,18:00-22:00"),
        ({"days": "L,M,X", "opens": "09:00:00", "closes": "5 pm"}, "Mo-We 09:00-17:00"),
        ({"days": "Sun;", "hours": "00:00-00:00;"}, "Su 00:00-24:00 unknown"),
        ({"monday": "closed", "tuesday": "9-17"}, "Mo off, Tu 09:00-17:00"),
    ],
)
def test_hours_are_put_together_from_several_columns(row, expected):
    assert list_hours.hours_of(row) == expected


@pytest.mark.parametrize(
    "headings",
    [
        ["Bezeichnung", "Breitengrad", "LÄNGENGRAD", "Öffnungszeiten"],
        ["Nom de l'établissement", "Latitude (WGS84)", "Longitude (WGS84)", "Horaires d’ouverture"],
        ["NOMBRE", "LATITUD", "LONGITUD", "HORARIO", "COORDENADA-X", "COORDENADA-Y"],
        ["名称", "緯度", "経度", "営業時間"],
        ["placeName", "Y", "X", "openingHours", "title"],
        ["name", "@lat", "@lon", "opening_hours"],
    ],
)
def test_usual_headings_are_found_in_many_languages(headings):
    assert find(headings, {}) == {"name": 0, "lat": 1, "lon": 2, "hours": 3}
