"""Japanese words and word order, with SudachiPy from the optional extra `ontour[ja]`."""

import re
import threading
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ontology.text.words import Part, Token, plain, word_set

LETTERS = "\u3005\u3041-\u3096\u309d\u309e\u30a1-\u30fa\u30fc-\u30fe\u3400-\u9fff"
SCRIPT = re.compile(f"[{LETTERS}]")
_DO, _WANT = "為る", "たい"
_OBJECT_MARKS = word_set("を が は")
_PLACE_MARKS = {"で": "at", "に": "to", "へ": "to", "と": "with", "から": "from", "まで": "to"}
_NEGATIONS = word_set("ない 無い ず")
_EMPTY_VERBS = word_set("有る 居る 思う 下さる 出来る 要る")
# A tokenizer refuses a second thread.
_lock = threading.Lock()


@cache
def installed() -> bool:
    return all(map(find_spec, ("sudachipy", "sudachidict_small")))


@cache
def _tokenizer() -> Any:
    return import_module("sudachipy").Dictionary(dict="small").tokenizer()


def _token(morpheme: Any) -> Token:
    group, sort, *_finer = morpheme.part_of_speech()
    base = morpheme.normalized_form()
    if group in ("助詞", "助動詞") or base in (_DO, "無い"):
        part = Part.GLUE
    elif sort == "固有名詞":
        part = Part.PROPER_NOUN
    elif sort in ("普通名詞", "名詞的"):
        part = Part.UNKNOWN if morpheme.is_oov() else Part.COMMON_NOUN
    else:
        part = Part.OTHER
    return Token(morpheme.surface(), base, base, base, part, group == "動詞")


def tokens(run: str) -> list[Token]:
    """Without the extra, a run of Japanese letters stays one unknown word."""
    if not installed():
        return [plain(run, Part.UNKNOWN)]
    with _lock:
        return [_token(morpheme) for morpheme in _tokenizer().tokenize(run)]


def in_english_order(clause: list[Token]) -> list[Token]:
    """本屋で漫画を買いたい becomes "want to 買う 漫画 at 本屋", so that one rule reads both languages."""
    verb: list[Token] = []
    objects: list[Token] = []
    others: list[Token] = []
    phrase: list[Token] = []
    refused = False
    for before, word in zip([plain(""), *clause], clause, strict=False):
        if word.lemma in _NEGATIONS:
            refused |= before.lemma in (_WANT, "欲しい", "要る")
        elif word.lemma == _DO and phrase:
            verb = [phrase.pop()._replace(is_verb=True)]
        elif word.part is not Part.GLUE and word.is_verb:
            # After て a verb only helps the one before it: 食べてみる.
            if word.lemma not in _EMPTY_VERBS and not (verb and before.lemma == "て"):
                verb = [word]
        elif word.part is not Part.GLUE:
            phrase.append(word)
        elif word.lemma in _OBJECT_MARKS:
            objects, phrase = [*phrase, plain("and"), *objects], []
        elif word.lemma in _PLACE_MARKS and phrase:
            others, phrase = [*others, plain(_PLACE_MARKS[word.lemma]), *phrase], []
    wish = ["do", "not", "want"] if refused else ["want"]
    return [*map(plain, [*wish, "to"] if verb else wish), *verb, *objects, *phrase, *others]
