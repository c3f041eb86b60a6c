"""Trades for the beans that it grows, gets rid of the others, and never buys a building."""

from highbohn_sim import strategy
from highbohn_sim.strategy import Memory, Player, Table, my_seat, param


class Params(strategy.Params):
    wanted: float = param(0.5, 0, 1, "worth of a bean that it grows")
    fresh: float = param(0.05, -1, 1, "worth of another bean while a field is empty")
    unwanted: float = param(-0.4, -1, 0, "worth of another bean while no field is empty")
    urgent: int = param(2, 0, 5, "how many cards at the front of the hand it tries to be rid of")
    spare: float = param(0.1, 0, 1, "cost of an unwanted card further back")
    margin: float = param(0.05, 0, 1, "least gain from a deal")


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    seat, terms = my_seat(table, me), me.quote
    other = params.fresh if seat.empty and not seat.aside_beans else params.unwanted
    for bean in range(table.rules.kinds):
        terms.worth[bean] = params.wanted if seat.growing[bean] | seat.aside[bean] else other

    for place in range(me.hand.size):
        floor = params.unwanted if place < params.urgent else params.spare
        terms.hand[place] = max(terms.worth[me.hand.cards[place]], floor)
    for place in range(table.turned_up_count):
        terms.turned_up[place] = terms.worth[table.turned_up[place]]
    for partner in range(table.players):
        terms.margin[partner] = params.margin
