"""The quote: what it would pay for each bean, and what it wants for each card."""

from highbohn_sim.compiled import inline
from highbohn_sim.compiled.eights import (
    EIGHT,
    eight_of,
    gains_of,
    leading_ones,
    looked_up,
    losses_of,
    put_eight,
)
from highbohn_sim.compiled.floats import at_least, at_most, each, floats, put, where
from highbohn_sim.compiled.lanes import above, lanes
from highbohn_sim.players.balanced.appraisal import appraise, stored_worth
from highbohn_sim.players.balanced.params import Params
from highbohn_sim.players.balanced.prospects import LAST_TURNS, Memory
from highbohn_sim.strategy import Player, Table, bit


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    seat, terms, is_active = table.seats[me.seat], me.quote, me.seat == table.active
    appraise(table, me, params, memory, True)
    greed = params.late_resale if memory.turns <= LAST_TURNS else 1.0
    turned_up = 0
    for place in range(table.turned_up_count if is_active else 0):
        bean = table.turned_up[place]
        keeping = max(memory.held[bean], 0.0) + params.dump * min(memory.held[bean], 0.0)
        terms.turned_up[place] = keeping + greed * params.resale_turned_up * memory.demand[bean]
        turned_up |= bit(bean)
    for place in range(seat.stored):
        terms.store[place] = stored_worth(params, memory, seat.store[place])

    nothing, shared_room = each(0.0), each(params.room_turned_up * memory.room)
    worth = floats(memory.worth) + where(turned_up & ~memory.grown, shared_room, nothing)
    bid = params.bid_active if is_active else params.bid_passive
    worth = at_least(worth, nothing) * bid + at_most(worth, nothing) * params.dread
    put(terms.worth, worth + floats(memory.demand) * params.outbid)
    _price_hand(table, me, params, memory, greed)
    margin = params.margin_active if is_active else params.margin_passive
    put(terms.margin, at_least(floats(memory.envy) + margin, nothing))


@inline
def _price_hand(table: Table, me: Player, params: Params, memory: Memory, greed: float) -> None:
    """A bad card costs more the sooner it must be planted. One that never will be is for sale."""
    is_active = me.seat == table.active
    wanted_now = above(lanes(table.growers) & bit(table.active) & ~bit(me.seat), 0)
    resale = params.resale_active if is_active else params.resale
    shares = where(wanted_now, each(resale + params.asking), each(resale))
    sale = floats(memory.demand) * shares * greed

    chances = me.seat - table.active - 1 + (table.players if me.seat <= table.active else 0)
    urgency, any_card = (
        params.urgency_at[chances],
        params.card_worth + params.last_cards * (me.hand.size <= 2),
    )
    plantable = memory.reach if memory.turns < 3 * table.players else me.hand.size
    for start in range(0, max(me.hand.size, 1), EIGHT):
        held = looked_up(floats(memory.held), me.hand.cards, start)
        fresh = looked_up(floats(memory.fresh), me.hand.cards, start)
        own = eight_of(params.keep_at, start) * gains_of(held)
        own = own + eight_of(urgency, start) * losses_of(held) + (fresh * params.promise + any_card)
        cost = own * leading_ones(plantable - start) + looked_up(sale, me.hand.cards, start)
        put_eight(me.quote.hand, start, cost)
