"""The words that mappers use for days, months and the rest, by language."""

import unicodedata

from .rules import MONTHS, WEEKDAYS, NotUnderstood


def fold(text: str) -> str:
    """Lower case without Latin, Greek or Cyrillic accents, which mappers often leave out."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", "".join(c for c in letters if not "\u0300" <= c <= "\u036f"))


def _language(days: str, months: str = "", **others: str) -> dict[str, str]:
    """Spaces part the days and months, slashes the spellings of one. Spaces part other words."""
    marks = {"to": "-", "also": ",", "filler": " ", "daily": "Mo-Su", "weekdays": "Mo-Fr", "weekend": "Sa-Su"}
    pairs = [*zip(WEEKDAYS, days.split(), strict=True), *zip(MONTHS, months.split(), strict=bool(months))]
    words = {fold(word): meaning for meaning, spellings in pairs for word in spellings.split("/")}
    return words | {fold(word): marks.get(key, key) for key, text in others.items() for word in text.split()}


# Words of the syntax itself, which turn up beside any language.
SYNTAX = {word: word for word in ("off", "open", "unknown", "am", "pm", "easter", "week", "days")}
SYNTAX |= {word: word for word in ("sunrise", "sunset", "dawn", "dusk")}
SYNTAX |= {"closed": "off", "ph": "PH", "sh": "SH", "day": "days"}

ENGLISH = SYNTAX | _language(
    "mo/mon/monday/mondays tu/tue/tues/tuesday/tuesdays we/wed/weds/wednesday/wednesdays "
    "th/thu/thur/thurs/thursday/thursdays fr/fri/friday/fridays sa/sat/saturday/saturdays "
    "su/sun/sunday/sundays",
    "jan/january feb/february mar/march apr/april may jun/june jul/july aug/august sep/sept/september "
    "oct/october nov/november dec/december",
    to="to till til until through thru",
    also="and",
    filler="from on hrs",
    daily="daily everyday",
    weekdays="wd weekday weekdays",
    weekend="weekend weekends",
    PH="holiday holidays",
)

OTHERS = [
    _language(  # German
        "mo/montag/montags di/dienstag/dienstags mi/mittwoch/mittwochs do/donnerstag/donnerstags "
        "fr/freitag/freitags sa/samstag/samstags/sonnabend so/sonntag/sonntags",
        "jan/januar/jänner feb/februar mär/mrz/märz apr/april mai jun/juni jul/juli aug/august "
        "sep/sept/september okt/oktober nov/november dez/dezember",
        to="bis",
        also="und u",
        filler="von uhr",
        daily="täglich tägl tgl",
        weekend="wochenende",
        off="geschlossen geschl ruhetag",
        open="geöffnet",
        PH="feiertag feiertags feiertage feiertagen",
        easter="ostern",
    ),
    _language(  # French
        "lu/lun/lundi ma/mar/mardi me/mer/mercredi je/jeu/jeudi ve/ven/vendredi sa/sam/samedi "
        "di/dim/dimanche",
        "janv/janvier fév/févr/février mars avr/avril mai juin juil/juillet août sept/septembre "
        "oct/octobre nov/novembre déc/décembre",
        to="à au",
        also="et",
        filler="de du le",
        off="fermé",
        open="ouvert",
        PH="férié fériés",
    ),
    _language(  # Spanish
        "lu/lun/lunes ma/mar/martes mi/mié/miércoles ju/jue/jueves vi/vie/viernes sá/sáb/sábado/sábados "
        "do/dom/domingo/domingos",
        "ene/enero feb/febrero marzo abr/abril mayo jun/junio jul/julio ago/agosto sep/septiembre "
        "oct/octubre nov/noviembre dic/diciembre",
        to="a al hasta",
        also="y",
        filler="de desde las hs",
        daily="diario",
        off="cerrado",
        open="abierto",
        PH="festivo festivos feriados",
    ),
    _language(  # Italian
        "lu/lun/lunedì ma/mar/martedì me/mer/mercoledì gi/gio/giovedì ve/ven/venerdì sa/sab/sabato "
        "do/dom/domenica",
        "gen/gennaio feb/febbraio marzo apr/aprile mag/maggio giu/giugno lug/luglio ago/agosto "
        "set/settembre ott/ottobre nov/novembre dic/dicembre",
        to="a al alle",
        also="e",
        filler="da dal dalle ore",
        off="chiuso",
        open="aperto",
    ),
    _language(  # Portuguese
        "seg/segunda ter/terça qua/quarta qui/quinta sex/sexta sáb/sábado/sábados dom/domingo/domingos",
        "jan/janeiro fev/fevereiro mar/março abr/abril mai/maio jun/junho jul/julho ago/agosto "
        "set/setembro out/outubro nov/novembro dez/dezembro",
        to="a às até",
        also="e",
        filler="de das",
        daily="diariamente",
        off="fechado encerrado",
        PH="feriado feriados",
    ),
    _language(  # Dutch
        "ma/maandag di/dinsdag wo/woensdag do/donderdag vr/vrij/vrijdag za/zaterdag zo/zondag",
        to="tot",
        also="en",
        filler="van uur",
        daily="dagelijks",
        off="gesloten",
    ),
    _language(  # Swedish
        "må/mån/måndag ti/tis/tisdag on/ons/onsdag to/tor/tors/torsdag fr/fre/fredag lö/lör/lördag "
        "sö/sön/söndag",
        filler="kl",
        weekdays="vardagar",
        off="stängt",
    ),
    _language(  # Danish and Norwegian
        "ma/man/mandag ti/tir/tirs/tirsdag on/ons/onsdag to/tor/tors/torsdag fr/fre/fredag lø/lør/lørdag "
        "sø/søn/søndag",
        filler="kl",
        off="lukket stengt",
    ),
    _language(  # Finnish
        "ma/maanantai ti/tiistai ke/keskiviikko to/torstai pe/perjantai la/lauantai su/sunnuntai",
        filler="klo",
        weekdays="ark arkisin",
        off="suljettu",
    ),
    _language(  # Polish
        "pn/pon/poniedziałek wt/wtorek śr/środa cz/czw/czwartek pt/piątek sb/so/sob/sobota "
        "nd/ndz/niedz/niedziela",
        daily="codziennie",
        off="nieczynne zamknięte",
    ),
    _language("po/pondělí út/úterý st/středa čt/čtvrtek pá/pátek so/sobota ne/neděle", off="zavřeno"),
    _language("pzt/pazartesi sal/salı çar/çarşamba per/perşembe cum/cuma cmt/cumartesi paz/pazar"),
    _language("senin selasa rabu kamis jumat sabtu minggu", off="tutup"),
    _language("δευ/δευτέρα τρι/τρίτη τετ/τετάρτη πεμ/πέμπτη παρ/παρασκευή σαβ/σάββατο κυρ/κυριακή"),
    _language(  # Russian and Ukrainian
        "пн/понедельник вт/вторник ср/среда чт/четверг пт/пятница сб/суббота вс/нд/воскресенье",
        to="до",
        filler="с з",
        daily="ежедневно щодня",
        off="выходной закрыто вихідний",
    ),
    _language("วันจันทร์ วันอังคาร วันพุธ วันพฤหัสบดี วันศุกร์ วันเสาร์ วันอาทิตย์", daily="ทุกวัน"),
    _language("الاثنين الثلاثاء الأربعاء الخميس الجمعة السبت الأحد"),
]

# Scripts that put no spaces between words.
UNSPACED = [
    _language(
        " ".join(f"{day}/{day}曜/{day}曜日" for day in "月火水木金土日"),
        to="から",
        filler="まで",
        daily="毎日",
        weekdays="平日",
        off="定休日 定休 休み 休業",
        PH="祝 祝日",
    ),
    _language(
        " ".join(f"周{day}/週{day}/星期{day}" for day in "一二三四五六日"),
        to="至 到",
        daily="每天 每日",
        weekend="周末 週末",
        off="公休 休息",
    ),
    _language(
        " ".join(f"{day}/{day}요일" for day in "월화수목금토일"),
        daily="매일",
        weekdays="평일",
        weekend="주말",
        off="휴무",
        PH="공휴일",
    ),
]

_PURE = [SYNTAX | language for language in OTHERS + UNSPACED]
_MIXED = [both for language in _PURE for both in (ENGLISH | language, language | ENGLISH)]


def translate(words: set[str]) -> dict[str, str]:
    """What each of the words of one value means.

    They are read together because a short name differs by language: "Do" is Thursday beside "Mi-Fr"
    and Sunday beside "Lu-Vi". The languages that know all of the words must agree.
    """
    if words <= ENGLISH.keys():
        return ENGLISH
    for languages in (_PURE, _MIXED):
        if fitting := [language for language in languages if words <= language.keys()]:
            if any(language[word] != fitting[0][word] for language in fitting for word in words):
                break
            return fitting[0]
    raise NotUnderstood
