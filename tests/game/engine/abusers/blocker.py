"""On its rivals' turns it outbids everyone, and then vetoes each offer."""

from highbohn_sim.strategy import as_parent


def quote(table, me, params, memory):
    as_parent(table, me)
    if me.seat != table.active:
        me.quote.margin[table.active] = -50
        for bean in range(table.rules.kinds):
            me.quote.worth[bean] = 50


def accept(table, me, params, memory):
    return me.seat == table.active
