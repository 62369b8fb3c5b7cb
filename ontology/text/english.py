"""English base forms, from lemminflect's dictionary."""

import gzip
import re
from functools import cache
from importlib.resources import files
from io import BytesIO

from ontology.text.words import Part, Token, plain, word_set

# Their dictionary forms belong to other topics: "dating" is not about dates, nor "glasses" about glass.
_OWN_LEMMA = word_set("""
    dating training parking booking boxing fencing gaming streaming coding hacking clubbing charging driving
    airing angling boarding bowling cycling doping dubbing fasting fishing frosting mugging poaching roaming
    rowing shipping steering waxing bangs dice pence
    arms blues boxers checkers contacts customs darts directions flats fries glasses goods greens heels
    media odds pants savings shades shares shorts spirits sweets tights trainers trunks
    tapas gyros hummus couscous covid news series lens gps ios sms
""")
FUNCTION_WORDS = word_set("""
    a an the this that these those my your his her its our their i me you he him she it we us they them
    some any no not all each every both either other another such more most much many few
    something anything nothing everything someone anyone somewhere anywhere nowhere
    who whom whose what which when where why how there here
    and or but if so as than then because while though
    at in on of for to from with without by about into over under up down out off near before after
    am is are was were be been being do does did has have had
    can could may might must shall should will would
""")
_IRREGULAR = {"am": "be", "is": "be", "are": "be", "was": "be", "were": "be", "been": "be", "being": "be"}
_IRREGULAR |= {"does": "do", "did": "do", "has": "have", "had": "have"}
# In the dictionary these are first of all nouns: a saw, the left, a thought.
_MOSTLY_VERBS = word_set("saw left thought felt won goes going says taking making getting coming")
# The dictionary has these only as verbs, adjectives or names.
_MORE_NOUNS = word_set("""
    advert bar broadband burger cardio checkmate commute crisp desktop detox dunk gamer hustle jab lounge
    multiplayer ottoman pan tailgate tan top tote vet wearable wifi
""")
_PLURAL = re.compile(r"(?<=[a-z]{2}[^sui])s$")
_CONTRACTION = re.compile(
    r"\b(?:(?P<can>can'?t|cannot)|(?P<will>won't|wont)"
    r"|(?P<helper>do|does|did|is|are|was|were|has|have|had|could|would|should|need)n'?t"
    r"|(?P<to>wanna|gonna|gotta)|(?P<glued>im|ive|whats|wheres|whens|hows|lets))\b"
    r"|(?<=\w)'(?:s|m|d|ll|re|ve)\b"
)
_SPOKEN = {"wanna": "want to", "gonna": "going to", "gotta": "must", "im": "i", "ive": "i"}


def _spell_out(found: re.Match[str]) -> str:
    word = found.group()
    match found.lastgroup:
        case "can" | "will":
            return f"{found.lastgroup} not"
        case "helper":
            return f"{found['helper']} not"
        case "to" | "glued":
            return _SPOKEN.get(word, word[:-1])
    return ""


def without_contractions(folded: str) -> str:
    """ "don't" becomes "do not", and endings such as 's and 'm go."""
    return _CONTRACTION.sub(_spell_out, folded)


@cache
def _dictionary() -> dict[str, dict[str, str]]:
    """For each part of speech, the base form of each word.

    lemminflect's own loader takes three times the memory, and copies an entry at every look-up.
    """
    parts: dict[str, dict[str, str]] = {"noun": {}, "verb": {}, "other": {}}
    spellings: dict[str, str] = {}
    packed = (files("lemminflect") / "resources/lemma_lu.csv.gz").read_bytes()
    with gzip.open(BytesIO(packed), "rt", encoding="utf-8") as lines:
        for line in lines:
            word, part, lemmas = line.rstrip().split(",")
            lemma = lemmas.partition("/")[0]
            table = parts.get(part, parts["other"])
            table[spellings.setdefault(word, word)] = spellings.setdefault(lemma, lemma)
    parts["noun"] |= {form: noun for noun in _MORE_NOUNS for form in (noun, f"{noun}s")}
    parts["noun"] |= {"leaves": "leaf", "people": "person"}
    return parts


def token(word: str) -> Token:
    """word: folded, with no accents."""
    if word in FUNCTION_WORDS:
        base = _IRREGULAR.get(word, word)
        return Token(word, word, base, base)
    if word.isdigit():
        return plain(word)
    known = _dictionary()
    noun, verb = known["noun"].get(word), known["verb"].get(word)
    if word in _OWN_LEMMA:
        return Token(word, word, verb or word, word, Part.COMMON_NOUN, verb is not None)
    if noun:
        lemma = verb if verb and word in _MOSTLY_VERBS else noun
        return Token(word, noun, verb or word, lemma, Part.COMMON_NOUN, verb is not None)
    if word.capitalize() in known["noun"]:
        name = known["noun"][word.capitalize()].lower()
        return Token(word, name, verb or word, name, Part.PROPER_NOUN, verb is not None)
    if verb:
        # Any verb makes a noun with -ing, and the dictionary misses some nouns that it has as verbs.
        part = Part.COMMON_NOUN if word.endswith("ing") else Part.OTHER
        return Token(word, verb if word.endswith("s") else word, verb, verb, part, True)
    if word in known["other"]:
        return plain(word)
    singular = _PLURAL.sub("", word)
    return Token(word, singular, singular, singular, Part.UNKNOWN)
