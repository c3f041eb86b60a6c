"""Handing cards over. The broker finds the deals, and positions name theirs."""

from highbohn_sim.compiled import bit, inline, rarely, scratch
from highbohn_sim.game.engine.actions import Moment
from highbohn_sim.game.engine.deck import take_from_hand
from highbohn_sim.game.engine.events import EventKind, record
from highbohn_sim.game.engine.fields import set_aside
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Seat, Table
from highbohn_sim.game.engine.triggers import fire, moment_of
from highbohn_sim.game.rules.limits import MAX_STORE, MAX_TURNED_UP
from highbohn_sim.game.rules.tables import NONE, When

# A card's source is one of these plus its place there.
TURNED_UP = 0
IN_STORE = TURNED_UP + MAX_TURNED_UP
IN_HAND = IN_STORE + MAX_STORE


def deals_are_heard(table: Table) -> bool:
    """Whether a card in play waits for a trade or a gift."""
    return table.listeners[When.TRADE] | table.listeners[When.GIFT] != 0


def start_deal(game: Game, partner: int, gives: bool, takes: bool) -> None:
    active = game.table.active
    record(game, EventKind.TRADE, active, partner)
    _count_deal(game, active, partner, gives, takes)
    _count_deal(game, partner, active, takes, gives)


@inline
def finish_deal(game: Game, partner: int, given: int, taken: int) -> None:
    """`given` and `taken` are the sets of beans that the active player gave and got."""
    if deals_are_heard(game.table):
        _announce(game, partner, given, taken)


@rarely
def _announce(game: Game, partner: int, given: int, taken: int) -> None:
    moment, when = scratch(Moment), When.TRADE if given and taken else When.GIFT
    moment_of(moment, when, game.table.active if given else partner)
    moment.actors |= bit(partner) if taken else 0
    moment.beans = given | taken
    fire(game, moment)


def _count_deal(game: Game, seat: int, other: int, gives: bool, takes: bool) -> None:
    result, is_trade, is_gift = game.results[seat], gives & takes, gives > takes
    result.trades += is_trade
    result.traded_with[other] += is_trade
    result.gifts += is_gift
    result.gave_to[other] += is_gift


def hand_over_both(game: Game, giver: Seat, receiver: Seat, one: int, other: int) -> None:
    """Hand over up to two cards, the rearmost first so that the other keeps its place."""
    source, then = max(one, other), min(one, other)
    while source != NONE:
        hand_over(game, giver, receiver, source)
        source, then = then, NONE


@inline
def hand_over(game: Game, giver: Seat, receiver: Seat, source: int) -> None:
    """The receiver sets the card aside: it cannot be traded again, and never enters a hand."""
    table = game.table
    if source >= IN_HAND:
        bean = take_from_hand(game, giver, source - IN_HAND)
    elif source >= IN_STORE:
        bean = giver.store[source - IN_STORE]
        giver.stored -= 1
        for place in range(source - IN_STORE, giver.stored):
            giver.store[place] = giver.store[place + 1]
    else:
        bean = table.turned_up[source]
        table.turned_up_count -= 1
        for place in range(MAX_TURNED_UP - 1):
            table.turned_up[place] = table.turned_up[place + (place >= source)]
    set_aside(receiver, bean, IN_STORE <= source < IN_HAND)
    game.to_plant |= bit(receiver.index)
    record(game, EventKind.HAND_OVER, giver.index, bean, source)


def keep_turned_up(game: Game) -> None:
    table = game.table
    for place in range(table.turned_up_count):
        set_aside(table.seats[table.active], table.turned_up[place], False)
        game.to_plant |= bit(table.active)
    table.turned_up_count = 0
