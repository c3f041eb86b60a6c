"""Asking a parent's hook about a table that differs a little from the real one."""

from highbohn_sim.compiled import copy, scratch
from highbohn_sim.engine.player import Player, as_parent
from highbohn_sim.engine.table import Table


def as_parent_without(table: Table, me: Player, cards: int) -> int:
    """The parent's answer if this set of cards were not on offer to me."""
    if not cards & ~table.seats[me.seat].barred:
        return as_parent(table, me)
    pretended = scratch(Table)
    copy(pretended, table)
    pretended.seats[me.seat].barred |= cards
    return as_parent(pretended, me)
