"""Buys the third field at once, and trusts its note of that when it next plants."""

from highbohn_sim import strategy
from highbohn_sim.strategy import THIRD_FIELD, as_parent, can_buy_third_field, grows, my_seat

EXTENDS = "balanced"
THIRD = 2


class Params(strategy.Params):
    checks: int = 0


class Memory(strategy.Memory):
    has_new_field: bool


def buy(table, me, params, memory):
    if can_buy_third_field(table, my_seat(table, me)):
        memory.has_new_field = True
        return THIRD_FIELD
    return as_parent(table, me)


def place(table, me, params, memory):
    seat = my_seat(table, me)
    if memory.has_new_field and not grows(seat, table.bean):
        memory.has_new_field = False
        assert not params.checks or seat.owned >> THIRD & 1
        return THIRD
    return as_parent(table, me)
