"""One word for each cuisine, whatever its spelling, language or script."""

import re
from difflib import get_close_matches
from functools import cache, lru_cache

from anyascii import anyascii
from babel import Locale

from recommender.importers.formats import text

DIETS = frozenset({"vegan", "vegetarian", "halal", "kosher", "gluten_free", "lactose_free"})

_BY_COUNTRY = dict(
    pair.split(":")
    for pair in """
    AF:afghan AR:argentinian AT:austrian AU:australian BD:bangladeshi BE:belgian BR:brazilian CH:swiss
    CN:chinese CO:colombian CU:cuban CZ:czech DE:german DK:danish EG:egyptian ES:spanish ET:ethiopian
    FI:finnish FR:french GB:british GE:georgian GR:greek HR:croatian HU:hungarian ID:indonesian IE:irish
    IL:israeli IN:indian IR:persian IT:italian JM:jamaican JP:japanese KH:cambodian KR:korean LB:lebanese
    LK:sri_lankan MA:moroccan MM:burmese MN:mongolian MX:mexican MY:malaysian NL:dutch NP:nepalese
    PE:peruvian PH:filipino PK:pakistani PL:polish PT:portuguese RU:russian SE:swedish SG:singaporean
    SY:syrian TH:thai TN:tunisian TR:turkish TW:taiwanese UA:ukrainian US:american UZ:uzbek VN:vietnamese
    """.split()  # noqa: SIM905
)
_OTHERS = """
    african arab asian bagel balkan barbecue basque bavarian beef_bowl bistro brasserie breakfast brunch
    bubble_tea buffet burger burrito cake cantonese caribbean chicken chocolate coffee_shop crepe curry
    dessert dim_sum diner donut dumpling european falafel fine_dining fish fish_and_chips fondue fried_chicken
    fried_food fries fusion grill gyoza gyros hawaiian hot_dog hotpot ice_cream international izakaya jewish
    juice kebab latin_american mediterranean middle_eastern nigerian noodle nordic okinawan okonomiyaki
    organic oriental pancake pasta pastry pie pizza poke ramen regional roman romanian salad sandwich sausage
    scandinavian seafood shawarma sichuan smoothie snack soba soup steak_house sushi tacos takoyaki tapas tea
    tempura teppanyaki tex_mex tibetan tonkatsu udon waffle western wings yakiniku yakitori
"""
KNOWN = frozenset({*_BY_COUNTRY.values(), *_OTHERS.split(), *DIETS})

_OTHER_WORDS = {
    "barbecue": "bbq barbeque",
    "beef_bowl": "gyudon 牛丼",
    "burger": "hamburger hamburgers ハンバーガー",
    "chinese": "中華 中餐 中式 중식",
    "coffee_shop": "coffee cafe kaffee カフェ コーヒー 喫茶 咖啡 커피 кофе",
    "curry": "カレー 咖哩 咖喱",
    "fish_and_chips": "fish_chips fish_n_chips",
    "gyoza": "餃子",
    "hotpot": "火鍋 火锅 鍋 もつ鍋",
    "ice_cream": "gelato eis",
    "izakaya": "居酒屋",
    "japanese": "和食 日式 일식",
    "kebab": "doner doner_kebab kebap kabab",
    "korean": "한식 韓式",
    "monjayaki": "もんじゃ もんじゃ焼 もんじゃ焼き",
    "nepalese": "nepali",
    "okonomiyaki": "お好み焼 お好み焼き",
    "persian": "iranian",
    "pizza": "pizzeria ピザ пицца",
    "ramen": "ラーメン らーめん 拉麵 拉面",
    "regional": "local",
    "sake": "日本酒",
    "seafood": "海鮮 海鲜",
    "shochu": "焼酎",
    "soba": "そば 蕎麦",
    "steak_house": "steak steaks ステーキ 牛排",
    "sushi": "寿司 壽司 すし 鮨 суши",
    "tea": "tee",
    "tempura": "tenpura 天ぷら",
    "tonkatsu": "とんかつ",
    "udon": "うどん",
    "vegetarian": "veggie vegetarisch 素食",
    "western": "洋食",
    "yakiniku": "焼肉 焼き肉",
    "yakitori": "焼鳥 焼き鳥 やきとり",
}
_SPELLINGS = {
    **{known.replace("_", ""): known for known in KNOWN},
    **{other.replace("_", ""): known for known, others in _OTHER_WORDS.items() for other in others.split()},
}
_FILLER = re.compile(
    "^(?:cuisine|cucina|cocina|comida)_|(?:_(?:cuisine|kitchen|restaurant|kuche|кухня)|料理|菜)$"
)
_SAYS_NOTHING = frozenset({"", "yes", "no", "none", "unknown", "other", "fixme", "restaurant", "food"})
_LOCALES = ("en", "de", "es", "fi", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "zh", "zh_Hant")


def _plain(word: str) -> str:
    # Other scripts stay as they are: a transliteration would read Japanese as Chinese.
    return text.word(anyascii(word)) if text.is_latin(word) else word


@cache
def _translations() -> dict[str, str]:
    """Countries and their languages in other languages: 'パキスタン', 'italienisch'."""
    languages = {code: name.lower() for code, name in Locale("en").languages.items() if name.lower() in KNOWN}
    found: dict[str, str] = {}
    for locale in map(Locale.parse, _LOCALES):
        for names, cuisines in ((locale.territories, _BY_COUNTRY), (locale.languages, languages)):
            found |= {_plain(text.word(names[code])): cuisines[code] for code in cuisines if code in names}
    return {_stem(name): cuisine for name, cuisine in found.items()}


def _stem(word: str) -> str:
    """Without the ending that makes an adjective agree: 'mexicana', 'griechische'."""
    return word.rstrip("aeo") if len(word) > 5 else word


def _recognise(word: str) -> str | None:
    joined = word.replace("_", "")
    for form in (joined, joined.removesuffix("s"), joined.removesuffix("es"), joined + "s"):
        if form in _SPELLINGS:
            return _SPELLINGS[form]
    if known := _translations().get(_stem(word)):
        return known
    # A slip of one letter. Short words, and words that begin differently, are too often other words.
    alike = [one for one in KNOWN if len(one) > 5 and one[:2] == word[:2] and abs(len(one) - len(word)) <= 1]
    return next(iter(get_close_matches(word, alike, 1, 0.9)), None)


@lru_cache(maxsize=20_000)
def cuisine_words(value: str) -> tuple[str, ...]:
    """The cuisines and diets that a value names, sorted. Words that are not recognised are kept."""
    found: set[str] = set()
    for part in text.parts(value):
        word = _FILLER.sub("", _plain(text.word(part))).strip("_")
        if word in _SAYS_NOTHING:
            continue
        if known := _recognise(word):
            found.add(known)
            continue
        halves = [_recognise(_plain(text.word(half))) for half in re.split("[-&+]| and ", part)]
        found.update(filter(None, halves) if all(halves) else [word])
    return tuple(sorted(found))
