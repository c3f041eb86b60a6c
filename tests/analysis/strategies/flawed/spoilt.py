"""Plays like balanced, but for one flaw."""

from highbohn_sim import strategy
from highbohn_sim.strategy import WAIT, as_parent, bits, grows, harvestable, move_card, my_seat

EXTENDS = "balanced"
REFUSES, GIVES, HOLDS_BACK, REAPS, HOARDS, MUDDLES = range(1, 7)


class Params(strategy.Params):
    flaw: int = 0


def accept(table, me, params, memory):
    return params.flaw != REFUSES


def quote(table, me, params, memory):
    as_parent(table, me)
    for place in range(me.hand.size if params.flaw == GIVES else 0):
        me.quote.hand[place] = -1.0


def plant_more(table, me, params, memory):
    return as_parent(table, me) and params.flaw != HOLDS_BACK


def make_room(table, me, params, memory):
    seat, field = my_seat(table, me), as_parent(table, me)
    for other in bits(harvestable(seat) & ~seat.reserved if params.flaw == REAPS else 0):
        if seat.fields[other].size > seat.fields[field].size:
            field = other
    return field


def buy(table, me, params, memory):
    item = as_parent(table, me)
    return WAIT if params.flaw == HOARDS else item


def reorder(table, me, params, memory):
    move = as_parent(table, me)
    for place in range(me.hand.size if params.flaw == MUDDLES else 0):
        if not grows(my_seat(table, me), me.hand.cards[place]):
            move = move_card(place, 0)
    return move
