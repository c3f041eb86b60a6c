"""Bargains hard, and never deals with a rival who is in the lead."""

from highbohn_sim.strategy import (
    NEVER,
    Memory,
    Params,
    Player,
    Table,
    as_parent,
    leader,
    my_seat,
    standing,
)

EXTENDS = "balanced"
PLAN = {"margin_active": (0.15, 1), "margin_passive": (0.25, 1)}


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    as_parent(table, me)
    seat, rival = my_seat(table, me), table.seats[leader(table, me)]
    if standing(table, rival) + rival.handicap > standing(table, seat) + seat.handicap:
        me.quote.margin[rival.index] = NEVER
