"""Outbids everyone to be shown the offers, and takes only those that bring a bean that it grows."""

from highbohn_sim.strategy import NONE, my_seat

EXTENDS = "blocker.py"


def accept(table, me, params, memory):
    for bean in me.offer.gets:
        if bean != NONE and my_seat(table, me).growing[bean]:
            return True
    return me.seat == table.active
