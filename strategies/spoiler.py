"""Charges rivals extra when they are ahead, and refuses a deal that earns the leader a thaler."""

from highbohn_sim import strategy
from highbohn_sim.strategy import (
    NONE,
    Memory,
    Player,
    Seat,
    Table,
    as_parent,
    bits,
    field_pays,
    leader,
    my_seat,
    param,
    standing,
)

EXTENDS = "balanced"


class Params(strategy.Params):
    surcharge: float = param(0.03, 0, 0.3, "extra margin for each thaler by which a partner leads")


def lead_of(table: Table, me: Player, rival: int) -> int:
    return standing(table, table.seats[rival]) - standing(table, my_seat(table, me))


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    """The broker finds deals from everyone's quotes. This hook changes the parent's."""
    as_parent(table, me)  # fills in me.quote
    for partner in range(table.players):
        me.quote.margin[partner] += params.surcharge * max(lead_of(table, me, partner), 0)


def earns_a_thaler(table: Table, seat: Seat, bean: int) -> bool:
    for field in bits(seat.growing[bean]):
        if field_pays(table, seat, field, 1) > field_pays(table, seat, field):
            return True
    return False


def accept(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    """A quote cannot price a card differently for each partner, but a veto can tell them apart."""
    partner = me.offer.partner
    if partner == leader(table, me) and lead_of(table, me, partner) > 0:
        for bean in me.offer.gives:
            if bean != NONE and earns_a_thaler(table, table.seats[partner], bean):
                return False
    return True
