"""Holds out for one of the two best Jails, and buys it at the first chance."""

from highbohn_sim import strategy
from highbohn_sim.strategy import (
    NONE,
    Memory,
    Player,
    Stage,
    Table,
    as_parent,
    as_parent_without,
    building_type,
    buyable,
    card,
    cards_of,
    dearest,
    my_seat,
    set_of,
    stage,
)

EXTENDS = "balanced"


class Params(strategy.Params):
    # Hooks know cards by number. These are looked up in the rules being played.
    jail: int = building_type("Jail")
    three: int = card("3 Jail")
    four: int = card("4 Jail")


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    if stage(table) == Stage.LATE:  # too late for an ability to pay
        return as_parent(table, me)

    good = set_of(params.three) | set_of(params.four)
    choice = dearest(table, good & buyable(table, my_seat(table, me)))
    if choice != NONE:
        return choice

    # A player owns one card of a type, so a cheap Jail would rule out the good ones.
    cheap = cards_of(params.jail) & ~good if good & table.for_sale else 0
    return as_parent_without(table, me, cheap)
