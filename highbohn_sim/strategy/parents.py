"""Asking a parent's hook about a table that differs a little from the real one."""

from highbohn_sim.compiled import Row, copy, row, scratch
from highbohn_sim.engine.player import Player, as_parent
from highbohn_sim.engine.table import Seat, Table
from highbohn_sim.rules.limits import MAX_PLAYERS


class _OpenSeat(Seat, sealed=False):
    """A seat that may be changed even when a user's hook is the caller."""


class _AlteredTable(Table):
    seats: Row[_OpenSeat] = row(MAX_PLAYERS)  # type: ignore[assignment]


def as_parent_without(table: Table, me: Player, cards: int) -> int:
    """The parent's answer if this set of cards were not on offer to me."""
    if not cards & ~table.seats[me.seat].barred:
        return as_parent(table, me)
    altered = scratch(_AlteredTable)
    copy(altered, table)
    altered.seats[me.seat].barred |= cards
    return as_parent(altered, me)
