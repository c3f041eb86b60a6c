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
    rival = leader(table, me)
    if standing(table, table.seats[rival]) > standing(table, my_seat(table, me)):
        me.quote.margin[rival] = NEVER
