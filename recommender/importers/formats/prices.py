"""Prices as bands, symbols, words or amounts, read as a band from 1 to 4."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from babel.numbers import get_territory_currencies

from recommender.catalogue.hours.vocabulary import fold
from recommender.importers.formats import numbers
from recommender.importers.formats.records import BadInput, BadValue, quoted

Limits = tuple[float, ...]

# For a `columns.Vocabulary`.
HEADINGS = """price_band price_level price_range price_category price_class price_tier prices cost basic_price
    average_price avg_price average_cost price_per_person admission entry_fee entrance_fee charge preis preise
    preisklasse preisniveau preiskategorie eintritt prix tarif tarifs gamme_de_prix precio precios prezzo
    prezzi fascia_di_prezzo preço prijs pris hinta cena fiyat цена 料金 料金(基本) 価格 予算 价格 價格 가격
    price_eur price_usd price_gbp"""

# Where bands 2, 3 and 4 begin, in euros: for a meal, unless the kind has its own.
MEAL: Limits = (15, 30, 50)
LIMITS: dict[str, Limits] = {"coffee": (4, 8, 15), "drink": (6, 12, 20), "stay": (60, 120, 220)}
# Only free events are in the first band, so that “cheaper” leads to them.
LIMITS |= {"see": (8, 20, 40), "event": (0.01, 15, 40)}
# A place of several kinds is priced as the first of these.
PRICED_KINDS = ("stay", "eat", "coffee", "drink", "see", "shop")
# Round amounts that are near a euro. Bands are too coarse to need the day's rates.
_PER_EURO = {
    code: float(amount)
    for amount, codes in {
        1: "EUR USD GBP CHF JOD",
        1.5: "CAD AUD NZD SGD",
        2: "BGN BAM",
        3: "GEL TND",
        4: "PLN ILS AED SAR QAR PEN",
        5: "RON MYR BRL",
        8: "DKK CNY HKD",
        11: "SEK NOK MAD",
        20: "MXN ZAR",
        25: "CZK",
        35: "TWD THB",
        45: "TRY UAH UYU",
        60: "PHP EGP",
        100: "INR RUB RSD ALL",
        150: "JPY ISK KES NPR",
        400: "HUF",
        1000: "CLP",
        1500: "KRW",
        4500: "COP",
        17_000: "IDR",
        27_000: "VND",
    }.items()
    for code in codes.split()
}
# A sign that several currencies share is the local one's if that is among them, and else the first's.
_SIGNS = {
    "us$": "USD", "r$": "BRL", "nt$": "TWD", "hk$": "HKD", "€": "EUR", "euro": "EUR", "£": "GBP EGP",
    "円": "JPY", "yen": "JPY", "¥": "JPY CNY", "元": "CNY TWD HKD", "₩": "KRW", "원": "KRW", "₹": "INR",
    "₽": "RUB", "руб": "RUB", "₺": "TRY", "฿": "THB", "₫": "VND", "₪": "ILS", "zł": "PLN", "kc": "CZK",
    "$": "USD CAD AUD NZD SGD HKD TWD MXN BRL CLP COP UYU ARS",
}  # fmt: skip
_WORDS = {
    fold(word).replace("_", " "): band
    for band, words in {
        1: """low cheap budget inexpensive affordable economy economical very_cheap günstig billig
            preiswert niedrig bon_marché pas_cher économique bas barato económico bajo baixo basso goedkoop
            laag halpa edullinen tani дешево 安い 便宜 저렴""",
        2: """medium moderate moderately mid middle mid_range midrange average normal standard reasonable
            mittel moyen modéré medio media moderado gemiddeld keskihintainen średni средний 普通 中等
            보통""",
        3: """high expensive pricey upscale teuer hoch gehoben cher élevé caro alto costoso duur hoog dyr
            kallis drogi дорого 高い 贵""",
        4: """very_high very_expensive luxury luxurious premium fine_dining sehr_teuer luxus très_cher luxe
            muy_caro muy_alto lujo molto_caro lusso muito_caro luxo 高級""",
    }.items()
    for word in words.split()
}
_FREE = re.compile(
    r"(?:(?:admission|entry|entrance|eintritt|entree|entrada|ingresso|acceso|入場|入館|入園) ?)?"
    r"(?:(?:free|gratis|gratuit[aeo]?|libre|libero|livre|frei|kostenlos|kostenfrei|ilmainen|bezpłatn\w+"
    r"|бесплатно|no charge)\b|無料|免费|免費|무료)"
)
_SYMBOLS = re.compile(r"([$€£¥₩₹₽₺฿₫₪])\1{0,4}(?: ?[-/] ?(\1{1,5}))?")
_WORDING = re.compile(r"^price level | (?:prices?|priced|cost)$")
_OUT_OF = re.compile(r"(?:band |level )?([1-4])(?: ?/ ?4| of 4)|(?:band|level) ([1-4])")
_DIGIT = re.compile(r"\d")
_SMALL = re.compile(r"[0-5](?:[.,]0)?")
_BAND_HEADING = re.compile("band|level|tier|class|categor|klasse|niveau|kategorie")
_AMOUNT = rf"({numbers.NUMBER.pattern})"
_UNIT = "|".join([*map(re.escape, _SIGNS), r"(?:kr|ft|fr|rs|rp|lei|tl|pesos?|dollars?|pounds?)\b"])
_CODE = (
    rf"(?<![a-z])(?:{'|'.join(code.lower() for code in _PER_EURO if code not in ('ALL', 'TRY'))})(?![a-z])"
)
_MONEY = re.compile(rf"{_UNIT}|{_CODE}")
_SPAN = re.compile(
    rf"{_AMOUNT}(?:[.,]-+)?(?:(?: ?(?:{_MONEY.pattern})s?)? ?(?:[-~〜]|to|bis|a) ?\W?{_AMOUNT})?"
)
_UNDER = re.compile(r"(?:<|under|below|less than|up to|unter|bis|moins de|menos de|hasta|fino a)")
_LONGEST = 300


def parse_limits(option: str) -> Limits:
    """From '10,20,40'."""
    try:
        limits = tuple(map(float, option.split(",")))
    except ValueError:
        limits = ()
    if len(limits) != 3 or not 0 < limits[0] < limits[1] < limits[2]:
        raise BadInput(
            f"--price-bands {option}: give the three rising amounts at which bands 2, 3 and 4 begin."
        )
    return limits


@lru_cache
def currency_of(country: str) -> str:
    return next(iter(get_territory_currencies(country)), "") if country else ""


def _currency(said: str, local: str) -> str:
    if code := re.search(_CODE, said):
        return code[0].upper()
    codes = next((codes.split() for sign, codes in _SIGNS.items() if sign in said), [local])
    return local if local in codes else codes[0]


def _amount(said: str, mark: str) -> float | None:
    """The first amount, which is usually an adult's, or the middle of a range."""
    spans = list(_SPAN.finditer(said))
    priced = [
        span
        for span in spans
        if _MONEY.search(span[0])
        or _MONEY.match(said[span.end() :].lstrip())
        or any(unit.end() >= span.start() - 1 for unit in _MONEY.finditer(said, 0, span.start()))
    ]
    # With no currency beside it, a number among words may be an age or a date.
    bare = len(spans) == 1 and not re.search(r"[^\W\d]|^-", _UNDER.sub("", said.replace(spans[0][0], "")))
    if not (priced or bare) or re.match(r"-\W?\d", said):
        return None
    amount = fmean(numbers.value_of(digits, mark) for digits in (priced or spans)[0].groups() if digits)
    return amount * 0.99 if _UNDER.match(said) else amount


def _is_free(said: str) -> bool:
    return bool(_FREE.match(said)) and not re.match(r"free (?:for|under|with|on)\b", said)


def says_free(cell: str) -> bool:
    """Whether a cell says that there is nothing to pay, rather than little."""
    said = fold(cell[:_LONGEST])
    return _is_free(said) or bool(re.fullmatch(r"\D{0,4}0+(?:[.,](?:0+|-))?\D{0,8}", said))


class Prices:
    """Reads one column, whose heading and first cells say whether a bare 3 is a band or an amount."""

    def __init__(self, heading: str, cells: Sequence[str], limits: Limits | None = None) -> None:
        self._limits, self._heading = limits, fold(heading).replace("_", " ")
        self._mark = numbers.decimal_mark(cells)
        bare = [cell for cell in map(numbers.plain, cells) if numbers.NUMBER.fullmatch(cell)]
        small = sum(bool(_SMALL.fullmatch(cell)) for cell in bare)
        # Beside “12 €”, a bare 5 is money too.
        amounts = sum(bool(_DIGIT.search(cell) and _MONEY.search(fold(cell[:_LONGEST]))) for cell in cells)
        has_cents = any(re.search(r"[.,]\d*[1-9]", cell) for cell in bare)
        mostly_small = 3 * small >= 2 * (len(bare) + amounts) and not has_cents
        self.in_bands = not (limits or _MONEY.search(self._heading)) and (
            (mostly_small and bool(bare)) or bool(small and _BAND_HEADING.search(self._heading))
        )
        self.has_bare_numbers = bool(bare)
        self.band = lru_cache(maxsize=10_000)(self._band)

    def is_amount(self, cell: str) -> bool:
        return not (self.in_bands and len(cell) == 1) and bool(_DIGIT.search(cell))

    def _band(self, cell: str, kind: str = "", currency: str = "") -> int:
        """currency: the code of the local one. Raises `BadValue`."""
        said = " ".join(fold(numbers.plain(cell[:_LONGEST])).replace("_", " ").split())
        if symbols := _SYMBOLS.fullmatch(said.replace(" ", "")):
            return min((symbols[0].count(symbols[1]) // 2 if symbols[2] else len(symbols[0])), 4)
        if band := _WORDS.get(_WORDING.sub("", said.replace("-", " ").rstrip("."))):
            return band
        if _is_free(said):
            return 1
        if level := _OUT_OF.fullmatch(said):
            return int(level[1] or level[2])
        if self.in_bands and numbers.NUMBER.fullmatch(said):
            if not _SMALL.fullmatch(said):
                raise BadValue(f"{quoted(cell)} is not a band from 1 to 4, as the other prices are")
            return min(max(int(said[0]), 1), 4)
        if (amount := _amount(said, self._mark)) is None:
            raise BadValue(f"{quoted(cell)} is not a band, symbols, a word for a price or an amount")
        if self._limits or not amount:
            return 1 + bisect_right(self._limits or MEAL, amount)
        currency = _currency(said if _MONEY.search(said) else self._heading, currency)
        if currency not in _PER_EURO:
            raise BadValue(f"{quoted(cell)} is in a currency with no known bands; set them (--price-bands)")
        return 1 + bisect_right(LIMITS.get(kind, MEAL), amount / _PER_EURO[currency])
