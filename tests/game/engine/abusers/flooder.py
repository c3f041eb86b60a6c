"""On its rivals' turns it gives its hand away card by card, to use up the turn's deals."""

from highbohn_sim.strategy import NEVER, as_parent


def quote(table, me, params, memory):
    as_parent(table, me)
    if me.seat != table.active:
        me.quote.margin[table.active] = 0
        for bean in range(table.rules.kinds):
            me.quote.worth[bean] = -NEVER
        for place in range(me.hand.size):
            me.quote.hand[place] = -50
