"""Opening a conversation."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from recommender.cases import moves, screens
from recommender.cases.asking import preference_from
from recommender.cases.conversation import look
from recommender.cases.history import Conversation, Played, latest_case, reload
from recommender.cases.models import Case, Turn
from recommender.cases.purposes import Purpose
from recommender.cases.refusals import Refused
from recommender.cases.screens import Listed, Screen
from recommender.catalogue.listings import Spot, listings_by_id
from recommender.catalogue.models import Kind
from recommender.catalogue.schema import Schema, current_version, load_schema
from recommender.engine.features import Card, Op
from recommender.engine.preferences import Preference
from recommender.prepared import insert
from recommender.travellers.models import Traveller

DEFAULT_CARDS = 5
MOST_CARDS = 50
MOST_STATED = 30
DOUBLE_TAP = timedelta(seconds=5)


def kind_named(slug: str, schema: Schema) -> Kind:
    if slug not in schema.kinds:
        message = _("There is no kind of place “%(kind)s”. There are: %(known)s.")
        raise Refused("kind", message % {"kind": slug, "known": ", ".join(schema.kinds)})
    return schema.kinds[slug]


def start(
    traveller: Traveller,
    *,
    spot: Spot,
    kind: str = "",
    purpose: Purpose | None = None,
    at: int | None = None,
    radius_m: int | None = None,
    k: int = DEFAULT_CARDS,
    like: int | None = None,
    preferences: Iterable[Mapping[str, Any]] = (),
    label: str = "",
    once: bool = False,
) -> Screen:
    """The first screen, for a kind or a purpose.

    With `once`, the same request twice in a few seconds gives one conversation.
    """
    version = current_version()
    schema = load_schema(version.schema)
    stated: list[Preference] = []
    if purpose:
        if not (way := purpose.search(spot, at, version)):
            raise Refused("purpose", _("There are no places for that around here."))
        kind, stated = way
    radius_m = radius_m or kind_named(kind, schema).radius_m
    specs = schema.specs[kind_named(kind, schema).slug]
    for asked in [*([{"op": Op.LIKE, "value": like}] if like is not None else []), *preferences]:
        op, value = asked["op"], asked.get("value")
        card = _sample(value, spot, schema) if op == Op.LIKE else None
        must = asked.get("must", False)
        stated.append(
            preference_from(specs, feature=asked.get("feature"), op=op, value=value, must=must, card=card)
        )
    move = moves.start(
        stated, radius_m=radius_m, at=at, gamma=settings.ONTOUR_GAMMA, purpose=purpose and purpose.stored
    )
    case = Case(traveller=traveller, kind_id=kind, label=label, ranker=settings.ONTOUR_RANKER, **vars(spot))
    if once and (twin := _twin(case, move)):
        return look(twin)

    state = moves.State.first(move)
    entry = screens.candidates(case, state, version)
    ranking = screens.ranked(entry, state, k)
    turn = Played(1, 0, move, k, ranking.shown, case.created_at)
    with transaction.atomic():
        insert(case)
        insert(Turn(case_id=case.pk, **turn._asdict()))
    screens.remember(case, entry)
    conversation = Conversation(case, version, [turn], [state.showing(k, turn.shown)])
    return Screen(conversation, 1, Listed(entry.nearby, ranking, version))


def _sample(place: Any, spot: Spot, schema: Schema) -> Card:
    known = listings_by_id([place], schema) if type(place) is int and 0 < place < 2**63 else {}
    if place not in list(known) or known[place].sample != spot.sample:
        raise Refused("like", _("There is no such place."))
    return known[place].card


def _twin(case: Case, move: moves.Move) -> Conversation | None:
    last = latest_case(case.traveller_id)
    if not last or case.created_at - last.created_at > DOUBLE_TAP:
        return None
    twin = reload(last) if (last.kind_id, last.spot) == (case.kind_id, case.spot) else None
    return twin if twin and [turn.move for turn in twin.turns] == [move] else None
