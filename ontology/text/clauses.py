"""Which verb goes with which thing in a clause: every likely pairing, with how likely it is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from ontology.text import grammar
from ontology.text.graph import Graph
from ontology.text.phrases import Mention
from ontology.text.words import Part, Token


class Tie(IntEnum):
    """How closely a thing is tied to what the writer wants; the closest wins."""

    VERB_ALONE = 1
    LIGHT = 2
    INDIRECT = 3
    ACTIVITY = 4
    STATED = 5
    DIRECT = 6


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
        return next(self.graph.nouns.starting_at(self.nouns, at), None)

    def _task(self, at: int) -> Mention | None:
        if at >= len(self.tokens):
            return None
        words = [*self.nouns[:at], self.tokens[at].verb, *self.nouns[at + 1 :]]
        return next(self.graph.verbs.starting_at(words, at), None)

    def _may_be_verb(self, at: int) -> bool:
        token, before = self.tokens[at], self._text(at - 1)
        if token.text != token.verb and not token.text.endswith(("ing", "s")):
            # "I booked a room", but "grilled fish".
            return before in grammar.SUBJECTS or self._text(at + 1) in grammar.DETERMINERS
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
        before = self.scopes[-1]
        follows_thing = before.pairings and before.pairings[-1].things[0].end == task.start - 1
        if follows_thing and self._text(task.start - 1) == "to" and before.pairings[-1].tie >= Tie.STATED:
            # "A book to read": the later verb says more than the earlier one.
            before.pairings.insert(-1, Pairing(Tie.DIRECT, task, before.pairings[-1].things))
        scope = self._open(verb=task)
        doing = self.graph.doings.get(self.tokens[task.start].verb)
        activity = Mention(task.start, task.end, doing) if doing else None
        if activity and (self._surely_verb(task.start) or not same_as):
            scope.pairings.append(Pairing(Tie.ACTIVITY, task, [activity]))
        elif same_as:
            # "Book a hotel" or "book about cars": a direct object will outrank this reading.
            noun = not self._surely_verb(task.start)
            tie = Tie.LIGHT if self._is_light(same_as) else Tie.ACTIVITY
            if noun or task.end == len(self.tokens) or self._text(task.end) not in grammar.DETERMINERS:
                scope.pairings.append(Pairing(tie, before.verb if noun else task, [same_as]))
        return task.end

    def _is_light(self, thing: Mention) -> bool:
        return thing.end == thing.start + 1 and self.nouns[thing.start] in grammar.LIGHT_NOUNS

    def _read_things(self, first: Mention) -> int:
        run = [first]
        while following := self._thing(run[-1].end):
            run.append(following)
        scope, end = self.scopes[-1], run[-1].end
        things = sorted(reversed(run), key=self._is_light)
        if tie := self._tie(scope, things[0]):
            if not scope.verb and (trailing := self._task(end)):
                # "Phone repair".
                scope.pairings.append(Pairing(tie, trailing, things))
            scope.pairings.append(Pairing(tie, scope.verb, things))
            scope.has_object |= tie >= Tie.STATED
        return end

    def _tie(self, scope: _Scope, thing: Mention) -> Tie | None:
        purposeful = scope.verb or scope.wished or scope.asked
        if scope.closed or scope.link in grammar.SETTINGS:
            return None
        if scope.link in grammar.WHEREABOUTS and (
            not purposeful or self.words(thing) in grammar.EVERYDAY_SETTINGS
        ):
            return None
        if self._is_light(thing):
            return Tie.LIGHT
        if scope.link or scope.has_object:
            return Tie.INDIRECT
        return Tie.DIRECT if purposeful else Tie.STATED

    def _read_small_word(self, at: int) -> None:
        token, scope = self.tokens[at], self.scopes[-1]
        before, after = self._text(at - 1), self._text(at + 1)
        if token.verb in grammar.WISHES and before not in grammar.DETERMINERS:
            if not (token.text == "like" and scope.has_object):
                self._open(wished=True)
        elif token.text in grammar.QUESTIONS or (not at and token.verb in grammar.HELPERS):
            if not scope.has_object and not scope.verb:
                self._open(asked=True)
        elif token.text in grammar.SETTINGS:
            # "The next train" and "a nearby cafe" are the thing itself.
            if token.text not in ("next", "close", "nearby", "outside") or after in ("to", "by"):
                scope.link = token.text
        elif token.text in grammar.PREPOSITIONS:
            if not (scope.link in grammar.SETTINGS and token.text in ("to", "by", "of")):
                goal = token.text == "to" and scope.verb and scope.verb.end == at and not scope.pairings
                scope.link = "" if goal else token.text
        elif token.noun in grammar.EMPTY_OBJECTS and not (scope.asked or scope.link or scope.has_object):
            scope.closed |= bool(scope.verb) or token.text == "nothing"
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
        return not at and self._text(1) in grammar.DETERMINERS and token.part is not Part.PROPER_NOUN

    def pairings(self) -> Iterator[Pairing]:
        for scope in self.scopes:
            if scope.closed and not scope.has_object:
                continue
            yield from scope.pairings
            if scope.verb and not scope.has_object:
                yield Pairing(Tie.VERB_ALONE, scope.verb, [])
