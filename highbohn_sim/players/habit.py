"""One habit for one card, which `analysis/cards/habits.py` puts on top of a player."""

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


class Params(strategy.Params):
    habit_card: int = param(0, 0, 63, "the index of the card")
    buys_from: float = param(0, 0, 2, "the share of the game for which it leaves the card")
    buys_at_once: int = param(0, 0, 1, "whether it then buys the card as soon as it can")
    # While it owns the card.
    asks_more: float = param(0, -9, 9, "thalers added to the price of each of its cards")
    wants_more: float = param(0, -9, 9, "thalers added to the least gain from any deal")
    harvests_at: int = param(0, 0, 9, "the size at which it harvests any field, or 0")
    leaves_fields: int = param(0, 0, 1, "whether it harvests only when it must")


def _shunned(table: Table, params: Params) -> int:
    return set_of(params.habit_card) if progress(table) < params.buys_from else 0


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    shunned = _shunned(table, params)
    if params.buys_at_once and has(
        buyable(table, my_seat(table, me)) & ~shunned, params.habit_card
    ):
        return params.habit_card
    return as_parent_without(table, me, shunned)


def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = my_seat(table, me)
    if not owns(seat, params.habit_card) or table.ending >= Ending.LAST_CALL:
        return as_parent_without(table, me, _shunned(table, params))
    for field in bits(harvestable(seat)):
        if 0 < params.harvests_at <= seat.fields[field].size:
            return field
    if params.leaves_fields:
        return PASS
    answer = as_parent(table, me)
    return PASS if params.harvests_at and answer < 0 else answer


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    as_parent(table, me)
    if owns(my_seat(table, me), params.habit_card):
        for place in range(me.hand.size):
            me.quote.hand[place] += params.asks_more
        for place in range(table.turned_up_count if me.seat == table.active else 0):
            me.quote.turned_up[place] += params.asks_more
        for partner in range(table.players):
            me.quote.margin[partner] += params.wants_more
