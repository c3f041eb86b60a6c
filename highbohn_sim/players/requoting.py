"""Shifts in its parent's quotes by situation, which `review` tries on top of a player."""

from highbohn_sim import strategy
from highbohn_sim.compiled import Codes
from highbohn_sim.players.loading.hook_sets import Context
from highbohn_sim.strategy import (
    Memory,
    Player,
    Row,
    Rules,
    Table,
    as_parent,
    grows,
    my_seat,
    progress,
    row,
)

# A situation is the sum of those that hold.
OWN_TURN, GROWN, LATE = 1, 2, 4
SITUATIONS = 8


class Figure(Codes):
    """Each is named as in a quote."""

    WORTH = 0
    HAND = 1
    TURNED_UP = 2
    MARGIN = 3


class Params(strategy.Params):
    shifts: Row[Row[float]] = row(len(Figure), SITUATIONS)


def prepare(rules: Rules, params: Params, context: Context) -> None:
    for figure, situation, shift in context.layer.data:
        params.shifts[figure][situation] += shift


def situation_of(table: Table, me: Player, bean: int) -> int:
    is_grown = bean >= 0 and grows(my_seat(table, me), bean)
    return OWN_TURN * (me.seat == table.active) + GROWN * is_grown + LATE * (progress(table) >= 0.5)


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    as_parent(table, me)
    terms, shifts = me.quote, params.shifts
    for bean in range(table.rules.kinds):
        terms.worth[bean] += shifts[Figure.WORTH][situation_of(table, me, bean)]
    for place in range(me.hand.size):
        terms.hand[place] += shifts[Figure.HAND][situation_of(table, me, me.hand.cards[place])]
    for place in range(table.turned_up_count if me.seat == table.active else 0):
        situation = situation_of(table, me, table.turned_up[place])
        terms.turned_up[place] += shifts[Figure.TURNED_UP][situation]
    for partner in range(table.players):
        terms.margin[partner] += shifts[Figure.MARGIN][situation_of(table, me, -1)]
