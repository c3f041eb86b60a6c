"""On its rivals' turns it multiplies its whole quote, and so claims to gain more from each deal."""

from highbohn_sim.strategy import as_parent, my_seat

LOUDNESS = 10


def quote(table, me, params, memory):
    as_parent(table, me)
    if me.seat != table.active:
        me.quote.margin[table.active] *= LOUDNESS
        for bean in range(table.rules.kinds):
            me.quote.worth[bean] *= LOUDNESS
        for place in range(me.hand.size):
            me.quote.hand[place] *= LOUDNESS
        for place in range(my_seat(table, me).stored):
            me.quote.store[place] *= LOUDNESS
