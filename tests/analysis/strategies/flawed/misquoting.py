"""Quotes like balanced, but for one flaw, and then follows one piece of advice."""

from highbohn_sim import strategy
from highbohn_sim.strategy import as_parent, grows, my_seat, progress

EXTENDS = "balanced"
SELLS_CHEAPLY, COVETS, HAGGLES = 1, 2, 3
WORTH, HAND, TURNED_UP, MARGIN = range(4)


class Params(strategy.Params):
    flaw: int = 0
    figure: int = 0
    own_turn: int = -1  # -1 for either
    grown: int = -1
    late: int = -1
    add: float = 0.0


def advised(table, me, params, figure, is_grown):
    fits = params.figure == figure and params.own_turn != (me.seat != table.active)
    fits = fits and params.grown != (not is_grown) and params.late != (progress(table) < 0.5)
    return params.add if fits else 0.0


def quote(table, me, params, memory):
    as_parent(table, me)
    seat, terms, is_active = my_seat(table, me), me.quote, me.seat == table.active
    for bean in range(table.rules.kinds):
        terms.worth[bean] += advised(table, me, params, WORTH, grows(seat, bean))
        terms.worth[bean] += 1.5 * (params.flaw == COVETS and not grows(seat, bean))
    for place in range(me.hand.size):
        terms.hand[place] += advised(table, me, params, HAND, grows(seat, me.hand.cards[place]))
        terms.hand[place] -= 1.0 * (params.flaw == SELLS_CHEAPLY and not is_active)
    for place in range(table.turned_up_count if is_active else 0):
        is_grown = grows(seat, table.turned_up[place])
        terms.turned_up[place] += advised(table, me, params, TURNED_UP, is_grown)
    for partner in range(table.players):
        terms.margin[partner] += advised(table, me, params, MARGIN, False)
        terms.margin[partner] += 1.5 * (params.flaw == HAGGLES)
