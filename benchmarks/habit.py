"""One habit for one card. `new_cards` sets the parameters, and puts it on top of any player."""

from highbohn_sim import strategy
from highbohn_sim.strategy import (
    PASS,
    Ending,
    Memory,
    Player,
    Table,
    as_parent,
    as_parent_without,
    bits,
    buyable,
    harvestable,
    has,
    my_seat,
    owns,
    param,
    progress,
    set_of,
)

EXTENDS = "balanced"


class Params(strategy.Params):
    card: int = param(0, 0, 63, "the index of the card")
    not_before: float = param(0, 0, 2, "the share of the game before which it leaves the card")
    at_once: int = param(0, 0, 1, "whether it buys the card as soon as it may from then on")
    # While it owns the card.
    shift: float = param(0, -9, 9, "thalers added to the price of each of its cards")
    least_gain: float = param(0, -9, 9, "thalers added to the least gain from any deal")
    harvest_at: int = param(0, 0, 9, "the size at which it harvests any field, or 0")
    leaves_fields: int = param(0, 0, 1, "whether it harvests only when it must")


def _shunned(table: Table, params: Params) -> int:
    return set_of(params.card) if progress(table) < params.not_before else 0


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    shunned = _shunned(table, params)
    if params.at_once and has(buyable(table, my_seat(table, me)) & ~shunned, params.card):
        return params.card
    return as_parent_without(table, me, shunned)


def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = my_seat(table, me)
    if not owns(seat, params.card) or table.ending >= Ending.LAST_CALL:
        return as_parent_without(table, me, _shunned(table, params))
    for field in bits(harvestable(seat)):
        if 0 < params.harvest_at <= seat.fields[field].size:
            return field
    if params.leaves_fields:
        return PASS
    answer = as_parent(table, me)
    return PASS if params.harvest_at and answer < 0 else answer


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    as_parent(table, me)
    if owns(my_seat(table, me), params.card):
        for place in range(me.hand.size):
            me.quote.hand[place] += params.shift
        for place in range(table.turned_up_count if me.seat == table.active else 0):
            me.quote.turned_up[place] += params.shift
        for partner in range(table.players):
            me.quote.margin[partner] += params.least_gain
