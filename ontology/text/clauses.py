"""Which verb goes with which thing in a clause: every likely pairing, with how likely it is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from ontology.text import grammar, senses
from ontology.text.graph import Graph
from ontology.text.phrases import Mention
from ontology.text.words import Part, Token


class Tie(IntEnum):
    """How closely a thing is tied to what the writer wants; the closest wins."""

    VERB_ALONE = 1
    PERSON = 2
    GENERIC = 3
    BROAD = 4
    INDIRECT = 5
    ACTIVITY = 6
    STATED = 7
    DIRECT = 8


_WEIGHTS = {
    **dict.fromkeys(grammar.GENERIC_NOUNS, Tie.GENERIC),
    **dict.fromkeys(grammar.PEOPLE, Tie.PERSON),
    **dict.fromkeys(grammar.BROAD_NOUNS, Tie.BROAD),
}


@dataclass
class Pairing:
    tie: Tie
    verb: Mention | None
    # The words of a compound, its head first. Empty for a verb alone.
    things: list[Mention]


@dataclass
class _Scope:
    """The words that one verb, wish or question governs."""

    verb: Mention | None = None
    wished: bool = False
    asked: bool = False
    closed: bool = False
    link: str = ""
    has_object: bool = False
    # The verb taken as its own object, as "swim" for swimming.
    activity: Pairing | None = None
    pairings: list[Pairing] = field(default_factory=list)


class Clause:
    def __init__(self, graph: Graph, tokens: list[Token]) -> None:
        self.graph, self.tokens = graph, tokens
        self.nouns = [token.noun for token in tokens]
        self.unknown_verbs: list[str] = []
        self.scopes = [_Scope()]
        at = 0
        while at < len(tokens):
            at = self._read(at)

    def words(self, mention: Mention) -> str:
        return " ".join(token.text for token in self.tokens[mention.start : mention.end])

    def _text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def _thing(self, at: int) -> Mention | None:
        found = next(self.graph.nouns.starting_at(self.nouns, at), None)
        return None if found and found.end == at + 1 and senses.is_no_thing(self.tokens, at) else found

    def _task(self, at: int) -> Mention | None:
        if at >= len(self.tokens):
            return None
        words = [*self.nouns[:at], self.tokens[at].verb, *self.nouns[at + 1 :]]
        found = list(self.graph.verbs.starting_at(words, at))
        # In "get on the guest list" the task "get on" makes no sense, so "get" is kept in reserve.
        return found[0]._replace(ids=tuple(pk for one in found for pk in sorted(one.ids))) if found else None

    def _is_past(self, at: int) -> bool:
        token = self.tokens[at]
        return token.text != token.verb and token.text.isascii() and not token.text.endswith(("ing", "s"))

    def _may_be_verb(self, at: int) -> bool:
        token, before = self.tokens[at], self._text(at - 1)
        if self._is_past(at):
            # "I booked a room", but "grilled fish".
            after = self._text(at + 1)
            opens = not at and after in ("at", "for", "up", "into", "about")
            return opens or before in grammar.SUBJECTS or after in grammar.DETERMINERS
        if before == "is" and token.text.endswith("ing") and self._text(at - 2) == "who":
            return True
        return not at or before in grammar.BEFORE_VERB or before.endswith("ly") or token.text == "how"

    def _surely_verb(self, at: int) -> bool:
        if self._text(at + 1) in grammar.DETERMINERS:
            return True
        return (
            self._text(at - 1) in grammar.SURELY_BEFORE_VERB and self.tokens[at].text == self.tokens[at].verb
        )

    def _open(self, **state: Mention | bool) -> _Scope:
        self.scopes.append(_Scope(**state))  # type: ignore[arg-type]
        return self.scopes[-1]

    def _read(self, at: int) -> int:
        """Take in the phrase that starts here, and say where the next one starts."""
        thing = self._thing(at)
        task = self._task(at) if self._may_be_verb(at) and not self._is_helper(at) else None
        if task and thing and not at and self._task(thing.end) and thing.end + 1 == len(self.tokens):
            # "Phone repair" ends in its verb, unless that is a thing too, as in "book train".
            task = task if self._thing(thing.end) else None
        if task and (not thing or thing.end <= task.end):
            return self._read_verb(task, thing if thing and thing.end == task.end else None)
        if thing and not (thing.end == at + 1 and self.tokens[at].verb in grammar.WISHES and at):
            return self._read_things(thing)
        self._read_small_word(at)
        return at + 1

    def _is_helper(self, at: int) -> bool:
        token, after = self.tokens[at], self._text(at + 1)
        if token.verb == "do":
            return token.text != "do" or after in grammar.SUBJECTS or after == "not"
        return token.verb == "have" and after in ("to", "been")

    def _read_verb(self, task: Mention, same_as: Mention | None) -> int:
        before, after = self.scopes[-1], self._text(task.end)
        last = before.pairings[-1] if before.pairings else None
        if last and last.tie >= Tie.STATED and self.nouns[last.things[0].end : task.start] == ["to"]:
            # "A book to read": the later verb says more than the earlier one.
            before.pairings.insert(-1, Pairing(Tie.DIRECT, task, last.things))
        aside = before.link in grammar.SETTINGS and self._text(task.start - 1) != "to"
        scope = self._open(verb=task, closed=aside)
        sure = self._surely_verb(task.start)
        about = self._text(task.end - 1) == "about" or after in ("around", "about", "it")
        doing = () if about else self.graph.doings.get(self.tokens[task.start].verb)
        if doing and (sure or not same_as):
            # "Swim" stands for swimming, but "learn to swim" is not about learning.
            leads_on = after == "how" or (after == "to" and self._task(task.end + 1))
            scope.activity = Pairing(
                Tie.VERB_ALONE if leads_on else Tie.ACTIVITY, task, [task._replace(ids=doing)]
            )
        elif same_as and not sure:
            # "Book about cars" has a noun, and "book seats" has not.
            whole = not after or after in grammar.PREPOSITIONS or after in grammar.SETTINGS
            # "Walk to a restaurant" is about the restaurant.
            whole &= after != "to" or not (self._thing(task.end + 1) or self._thing(task.end + 2))
            tie = min(self._weight(same_as), Tie.ACTIVITY if whole else Tie.VERB_ALONE)
            if not after or self.tokens[task.end].part not in (Part.UNKNOWN, Part.PROPER_NOUN):
                scope.pairings.append(Pairing(tie, before.verb, [same_as]))
        elif same_as and after not in grammar.DETERMINERS:
            scope.activity = Pairing(min(self._weight(same_as), Tie.ACTIVITY), task, [same_as])
        return task.end

    def _weight(self, thing: Mention) -> Tie:
        """The closest tie that this word can have."""
        return _WEIGHTS.get(" ".join(self.nouns[thing.start : thing.end]), Tie.DIRECT)

    def _rank_in_compound(self, thing: Mention) -> tuple[Tie, bool]:
        return self._weight(thing), " ".join(
            self.nouns[thing.start : thing.end]
        ) not in grammar.SHIFTING_NOUNS

    def _read_things(self, first: Mention) -> int:
        scope, run = self.scopes[-1], [first]
        while following := self._thing(run[-1].end):
            run.append(following)
        end = run[-1].end
        scope.asked |= self._text(first.start) in grammar.QUESTIONS
        verbal = self._text(end - 1).endswith("ing") or self._text(end) in ("my", "our", "the")
        if len(run) > 1 and scope.asked and verbal and self.tokens[run[-1].start].is_verb:
            # "Are the trams running?" and "which foundation matches my skin".
            run.pop()
        things = sorted(run, key=self._rank_in_compound)[::-1]
        if not (tie := self._tie(scope, things[0])):
            return end
        if not scope.verb and (trailing := self._task(end)):
            # "Phone repair".
            scope.pairings.append(Pairing(tie, trailing, things))
        scope.pairings.append(Pairing(tie, scope.verb, things))
        if scope.verb and self._is_past(scope.verb.start):
            # "I lost my passport" tells what happened, and leaves the task unsaid.
            scope.pairings.append(Pairing(tie, None, things))
        if scope.activity and (
            not scope.link or (scope.link not in grammar.CIRCUMSTANCES and tie > Tie.GENERIC)
        ):
            scope.activity.tie = Tie.VERB_ALONE
        scope.has_object |= tie >= Tie.STATED
        return end

    def _tie(self, scope: _Scope, thing: Mention) -> Tie | None:
        purposeful = scope.verb or scope.wished or scope.asked
        if scope.closed or scope.link in grammar.SETTINGS:
            return None
        if scope.link in grammar.WHEREABOUTS and not purposeful:
            return None
        if scope.link not in ("", "for", "about") and self.words(thing) in grammar.EVERYDAY_SETTINGS:
            return None
        if thing.end == thing.start + 1 and self._is_past(thing.start) and not (scope.link or scope.verb):
            # "My wallet was stolen" is about the theft.
            return Tie.DIRECT
        if scope.link or scope.has_object:
            return min(self._weight(thing), Tie.INDIRECT)
        return min(self._weight(thing), Tie.DIRECT if purposeful else Tie.STATED)

    def _read_small_word(self, at: int) -> None:
        token, scope = self.tokens[at], self.scopes[-1]
        before, after = self._text(at - 1), self._text(at + 1)
        if token.verb in grammar.WISHES and before not in grammar.DETERMINERS:
            if not (token.text == "like" and scope.has_object):
                self._open(wished=True)
        elif grammar.implies_wish(before, token.noun, after) and not (after == "on" and scope.verb):
            self._open(wished=True)
        elif token.text in grammar.QUESTIONS or (not at and token.verb in grammar.HELPERS):
            if not scope.has_object and not scope.verb:
                self._open(asked=True)
        elif (
            token.verb in grammar.IDLE_VERBS and before not in grammar.DETERMINERS and not self._thing(at + 1)
        ):
            self._open(closed=True)
        elif token.text in grammar.SETTINGS:
            # "The next train" and "a nearby cafe" are the thing itself.
            if token.text not in ("next", "close", "nearby", "outside") or after in ("to", "by"):
                scope.link = token.text
        elif token.text in grammar.PREPOSITIONS:
            if not (scope.link in grammar.SETTINGS and token.text in ("to", "by", "of")):
                goal = token.text == "to" and scope.verb and scope.verb.end == at and not scope.pairings
                scope.link = "" if goal else token.text
        elif token.noun in grammar.EMPTY_OBJECTS and not (scope.asked or scope.link or scope.has_object):
            # "What time the mall closes" and "part-time work" go on to name something.
            goes_on = (
                token.text == "times"
                or after in ("of", "for")
                or before in grammar.QUESTIONS
                or self._thing(at + 1)
            )
            scope.closed |= bool(scope.verb and not goes_on) or token.text == "nothing"
        elif self._is_unknown_verb(at):
            self.unknown_verbs.append(token.verb)
            self._open(closed=True)

    def _is_unknown_verb(self, at: int) -> bool:
        """A verb that the writer means to do, as against one that tells what happened."""
        token, before = self.tokens[at], self._text(at - 1)
        if not token.is_verb or token.verb in grammar.HELPERS or token.verb in ("let", "please", "think"):
            return False
        if token.text.endswith("ing") and token.text != token.verb:
            return before in ("", "i", "am", "just") and not self._thing(at + 1)
        if token.text != token.verb:
            return False
        if before == "to":
            return self.scopes[-1].wished and not self.scopes[-1].pairings
        leads = self._text(1) in grammar.DETERMINERS or self._text(1) in grammar.PARTICLES
        return not at and leads and token.part is not Part.PROPER_NOUN

    def _may_stand_alone(self, verb: Mention) -> bool:
        return not self._is_past(verb.start) and self._text(verb.end) not in (
            "me",
            "about",
            *grammar.PARTICLES,
        )

    def _is_whereabouts(self, pairing: Pairing) -> bool:
        start = min(thing.start for thing in pairing.things)
        start -= self._text(start - 1) in grammar.DETERMINERS
        return pairing.tie <= Tie.INDIRECT and self._text(start - 1) in grammar.CIRCUMSTANCES

    def _is_aim(self, scope: _Scope) -> bool:
        """Whether it says what the writer is after, as against how things stand."""
        if scope.verb:
            at = scope.verb.start
            told = self._is_past(at) or self._text(at) in ("has", "avoiding") or self._text(at - 1) == "not"
            return not told
        # "Nothing fancy, just a sandwich".
        named = sum(thing.end - thing.start for pairing in scope.pairings[:1] for thing in pairing.things)
        rest = sum(token.text not in grammar.DETERMINERS and token.text != "just" for token in self.tokens)
        return scope.wished or scope.asked or named == rest

    def pairings(self, *, idle: bool) -> Iterator[Pairing]:
        for scope in self.scopes:
            if (scope.closed and not scope.has_object) or (idle and not self._is_aim(scope)):
                continue
            if idle:
                yield from (pairing for pairing in scope.pairings if not self._is_whereabouts(pairing))
                yield from filter(None, [scope.activity])
                continue
            yield from scope.pairings
            if scope.activity:
                yield scope.activity
            if scope.verb and not scope.has_object and self._may_stand_alone(scope.verb):
                yield Pairing(Tie.VERB_ALONE, scope.verb, [])
