"""The small English words that shape a purpose. The names of things and tasks are in the ontology."""

from ontology.text import idleness, japanese
from ontology.text.words import Part, Token, word_set

# These stand in for a task: "I need a pharmacy".
WISHES = word_set("want need like love fancy crave die prefer wish hope feel require know interest mind must")
_ENQUIRIES = word_set("advice tip info information suggestion recommendation opinion fact question update")
QUESTIONS = word_set("what where when which who how why any")
HELPERS = word_set("be do can could will would should shall may might")
SUBJECTS = word_set("i we you they he she it there one")
DETERMINERS = word_set("""
    a an the my our your his her their some this that these those another me us two three four 2 3 4
""")
BEFORE_VERB = (SUBJECTS - {"it", "there"}) | word_set("""
    to can could should must will would shall may might please let us me and or am are be been was were
    like love enjoy fancy about of on for by in just really also then now still only first maybe not rather
    go going come try start keep help need want wants who how today tonight tomorrow
""")
# After these a word that can be a verb is one.
SURELY_BEFORE_VERB = word_set("to i we you can could should must will would shall please let")
# What follows says where or when, and is never the thing wanted.
SETTINGS = word_set("""
    near nearby beside opposite behind outside next close before after during while until till because since
""")
WHEREABOUTS = word_set("at in on inside through around")
PREPOSITIONS = WHEREABOUTS | word_set("to for from with by about of into as that which")
EVERYDAY_SETTINGS = word_set("home work bed")
CIRCUMSTANCES = word_set("at in on inside through around with")
# These three groups yield to other nouns, the first most readily:
# "concert tickets", "take the kids to the zoo".
GENERIC_NOUNS = word_set("""
    ticket shop store outlet order purchase item product package delivery fee bill account card app website
    news headline guide map way route class lesson course workshop test offer sale event online internet
    city town village table screen file document data people word phrase meeting weekend
    letter tutorial abroad overseas price
""") | {
    "what on",
    "what is on",
    "compare price",
    *(f"who {did}" for did in ("wrote", "won", "scored", "played", "painted")),
}
PEOPLE = word_set("""
    kid child toddler son daughter teenager wife husband partner girlfriend boyfriend friend family parent
    mum mom mother dad father sister brother grandma grandmother grandpa grandfather niece nephew local
""")
BROAD_NOUNS = word_set("""
    room baby birthday holiday vacation trip tour work home house phone money deal discount bargain market
    eye neighbour office bulb cast plant key score goal player student customer article volume storage sun
    ring bag wallet festival club show game team teacher company light water cold hot warm back style trend
    top view island sequel prequel picture paper garage rainy sunny
    space star collectible flat wind skin date ear foot leg
""")
# These take their meaning from a noun before them: "squash court", "tennis final".
SHIFTING_NOUNS = word_set("""
    court final series season match station pool track record paper program programme channel coach race
    star chart level drink party gate platform oil wheel key fund stock policy campaign debate interview
    conference company performance drama story manager degree cap battery speaker monitor glass
    skin loan economy strike table date review highlight score shot trailer code
""")
# After a word that can be a verb, these show that it is one: "poke around", "wing it".
PARTICLES = word_set("around it off away into")
# A verb with one of these as its object is a figure of speech: "pass the time", "clear my head".
EMPTY_OBJECTS = word_set("time minute hour moment mind head nothing boredom thought idea clue life")
# What follows these is the circumstance, or is being shirked.
IDLE_VERBS = word_set("wait queue stare gaze fiddle fidget procrastinate pretend")
_JOINTS = word_set("but so although however")
_REFUSALS = word_set("without except besides hate dislike skip never neither nor")
_REFUSING_PAIRS = {
    *((word, "of") for word in ("instead", "sick", "tired", "enough")),
    *((word, "than") for word in ("rather", "other")),
    ("anything", "but"),
    ("anywhere", "but"),
    ("fed", "up"),
    ("done", "with"),
    ("bored", "of"),
    ("bored", "with"),
    ("putting", "off"),
    ("no", "interest"),
    ("no", "goal"),
    ("no", "desire"),
    ("no", "intention"),
}
# "Can't find my hotel" and "won't start" tell of trouble, and "why not" proposes.
_BEFORE_HARMLESS_NOT = word_set("can could will does is are has have had why")
_AFTER_HARMLESS_NOT = word_set("""
    know sure remember understand have mind too far very expensive work feel feeling well only miss forget
    been
""")
_UNWANTED = {"want", "interested", "looking", "stand", "feel like", "feeling like", "going to", "be bothered"}


def implies_wish(before: str, noun: str, after: str) -> bool:
    """ "I'm after a coat", "somewhere for lunch", "advice on insomnia"."""
    if noun == "after":
        return before in ("i", "we", "am", "are")
    return (noun == "somewhere" and not before) or (noun in _ENQUIRIES and after == "on")


def _refuses(words: list[str], at: int) -> bool:
    before, word, after = words[at - 1] if at else "", words[at], "".join(words[at + 1 : at + 2])
    if word == "not":
        unwilling = before == "will" and words[max(at - 2, 0)] in ("i", "we")
        unwanted = after in _UNWANTED or " ".join(words[at + 1 : at + 3]) in _UNWANTED
        return unwilling or unwanted or not (before in _BEFORE_HARMLESS_NOT or after in _AFTER_HARMLESS_NOT)
    if word == "no" and (word, after) not in _REFUSING_PAIRS:
        return before not in ("have", "has", "got", "is", "there") and after not in ("idea", "clue")
    return word in _REFUSALS or (word, after) in _REFUSING_PAIRS


def _split(tokens: list[Token]) -> list[list[Token]]:
    found: list[list[Token]] = [[]]
    for at, token in enumerate(tokens):
        before = tokens[at - 1].text if at else ""
        if token.part is Part.STOP or (token.text in _JOINTS and (before, token.text) not in _REFUSING_PAIRS):
            found.append([])
        elif token.text in ("i", "we") and before in ("and", "now", "because"):
            found.append([token])
        else:
            found[-1].append(token)
    return found


def clauses(tokens: list[Token]) -> tuple[list[list[Token]], list[str]]:
    """The clauses, each cut where it starts to say what is not wanted, and the words that were cut."""
    kept, refused = [], []
    for clause in _split(tokens):
        if any(token.part is Part.GLUE or (token.is_verb and not token.text.isascii()) for token in clause):
            clause = japanese.in_english_order(clause)
        words = [token.text for token in clause]
        cut = next((at for at in range(len(words)) if _refuses(words, at)), len(words))
        refused += words[cut:]
        if cut and not idleness.is_unmeant(clause):
            kept.append(clause[:cut])
    return kept, refused
