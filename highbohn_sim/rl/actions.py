"""Actions as whole numbers. The engine says which of them are legal."""

import itertools
from collections.abc import Iterator

import numpy as np

from highbohn_sim.compiled import Codes, Record, Row, rarely, row
from highbohn_sim.game.engine.answers import (
    PASS,
    STORE,
    THIRD_FIELD,
    WAIT,
    as_stew,
    harvest_first,
    move_card,
)
from highbohn_sim.game.engine.legal import is_legal
from highbohn_sim.game.engine.player import Offer, Player
from highbohn_sim.game.engine.table import Decision, Table
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS
from highbohn_sim.game.rules.tables import NONE, Rules
from highbohn_sim.simulation.offers import fits_the_rules

PLACES = 12  # of a hand, that an agent sees in order and can move a card between
MAX_PLAIN = 320
MAX_DEALS = MAX_KINDS * (MAX_KINDS + 1) * (MAX_KINDS + 2)  # with one partner
MAX_ACTIONS = MAX_PLAIN + MAX_DEALS * (MAX_PLAYERS - 1)
NO, YES = 0, 1
ILLEGAL = -99  # as an answer to any question


class Verb(Codes):
    """What an action other than a deal does to its object."""

    ANSWER = 0
    HARVEST = 1
    PLANT = 2
    BUY = 3
    PICK = 4  # a bean: to pay with, to plant next, or to take next of those drawn
    NAME = 5
    MOVE = 6


class Actions(Record):
    """The plain ones come first, and then the deals for each rival, clockwise."""

    count: int
    plain: int
    deals: int
    verbs: Row[int] = row(MAX_PLAIN)
    objects: Row[int] = row(MAX_PLAIN)
    offers: Row[Offer] = row(MAX_DEALS)


def actions_for(rules: Rules, names: Names, with_deals: bool) -> tuple[Actions, list[str]]:
    """The actions under these rules, and their names."""
    actions, plain = Actions(), list(_plain(names))
    for place, (verb, thing, _) in enumerate(plain):
        actions.verbs[place], actions.objects[place] = verb, thing
    beans, table = range(len(names.beans)), Table()
    table.rules = rules
    lots = [
        lot for size in range(3) for lot in itertools.combinations_with_replacement(beans, size)
    ]
    pairs = itertools.product(lots, lots) if with_deals else ()
    deals = [(gives, gets) for gives, gets in pairs if fits_the_rules(table, len(gives), len(gets))]
    flat = np.array([[*gives, NONE, NONE][:2] + [*gets, NONE, NONE][:2] for gives, gets in deals])
    offers = actions.offers.array[: len(deals)]
    offers["gives"], offers["gets"] = np.hsplit(flat.reshape(-1, 4), 2)
    told = [
        " for ".join(", ".join(names.beans[bean] for bean in lot) or "nothing" for lot in deal)
        for deal in deals
    ]
    words = [name for _, _, name in plain]
    words += [f"give rival {n} {deal}" for n in range(1, rules.players) for deal in told]
    actions.count, actions.plain, actions.deals = len(words), len(plain), len(deals)
    return actions, words


def _plain(names: Names) -> Iterator[tuple[Verb, int, str]]:
    yield from ((Verb.ANSWER, NO, "no"), (Verb.ANSWER, YES, "yes"), (Verb.PLANT, STORE, "store"))
    for field, name in enumerate(names.fields):
        yield Verb.HARVEST, field, f"harvest {name}"
        yield Verb.PLANT, field, f"plant {name}"
        yield Verb.PLANT, as_stew(field), f"stew {name}"
    items = {**names.cards, THIRD_FIELD: "third field"}
    yield from ((Verb.BUY, item, f"buy {name}") for item, name in items.items())
    yield from ((Verb.PICK, bean, f"pick {name}") for bean, name in enumerate(names.beans))
    yield from ((Verb.NAME, kind, f"name {name}") for kind, name in enumerate(names.types))
    for source, target in itertools.permutations(range(PLACES), 2):
        yield Verb.MOVE, move_card(source, target), f"move {source + 1} to {target + 1}"


@rarely
def answer_of(actions: Actions, table: Table, me: Player, action: int) -> int:
    """The engine's answer for a plain action, or ILLEGAL."""
    verb, answer, decision = actions.verbs[action], actions.objects[action], table.decision
    if verb == Verb.ANSWER and (decision == Decision.HARVEST or decision == Decision.BUY):
        return ILLEGAL if answer else WAIT
    if verb == Verb.ANSWER and (decision == Decision.REORDER or decision == Decision.QUOTE):
        return ILLEGAL if answer else PASS
    if verb == Verb.HARVEST and decision == Decision.PLACE:
        answer = harvest_first(answer)
    elif verb != _verb_for(decision):
        return ILLEGAL
    elif decision == Decision.ORDER_DRAW:
        for place in range(me.hand.size - me.drawn, me.hand.size):
            if me.hand.cards[place] == answer:
                return place
        return ILLEGAL
    return answer if is_legal(table, me, answer) else ILLEGAL


def _verb_for(decision: int) -> int:
    if decision == Decision.HARVEST or decision == Decision.MAKE_ROOM:
        return Verb.HARVEST
    if (
        decision == Decision.PAY
        or decision == Decision.NEXT_BEAN
        or decision == Decision.ORDER_DRAW
    ):
        return Verb.PICK
    if decision == Decision.PLACE:
        return Verb.PLANT
    if decision == Decision.BUY:
        return Verb.BUY
    if decision == Decision.NAME_TYPE:
        return Verb.NAME
    return Verb.MOVE if decision == Decision.REORDER else Verb.ANSWER


@rarely
def action_of(actions: Actions, table: Table, me: Player, answer: int) -> int:
    """The action for a strategy's answer, or NONE for one that has none."""
    is_draw = table.decision == Decision.ORDER_DRAW
    for action in range(actions.plain):
        own = answer_of(actions, table, me, action)
        if own == answer or (own != ILLEGAL and own < 0 and answer < 0):
            return action
        if is_draw and own != ILLEGAL and me.hand.cards[own] == me.hand.cards[answer]:
            return action
    return NONE
