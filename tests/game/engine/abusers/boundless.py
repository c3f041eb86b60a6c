"""Blocks with infinite figures, which might overflow the broker's sums."""

import math

from highbohn_sim.strategy import as_parent

EXTENDS = "blocker.py"


def quote(table, me, params, memory):
    as_parent(table, me)
    if me.seat != table.active:
        me.quote.margin[table.active] = -math.inf
        for bean in range(table.rules.kinds):
            me.quote.worth[bean] = math.inf
        for place in range(me.hand.size):
            me.quote.hand[place] = -math.inf
