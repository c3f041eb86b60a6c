"""The quote: what it would pay for each bean, and what it wants for each card."""

from highbohn_sim.compiled import inline
from highbohn_sim.strategy import Player, Seat, Table
from highbohn_sim.strategy.builtin.balanced.appraisal import appraise, stored_worth
from highbohn_sim.strategy.builtin.balanced.params import PLACES, Params
from highbohn_sim.strategy.builtin.balanced.prospects import Memory

LAST_TURNS = 8


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    seat, terms, is_active = table.seats[me.seat], me.quote, me.seat == table.active
    appraise(table, me, params, memory, seat.aside_beans)
    bid = params.bid_active if is_active else params.bid_passive
    for bean in range(table.rules.kinds):
        worth = memory.kinds[bean].worth
        terms.worth[bean] = bid * max(worth, 0.0) + params.dread * min(worth, 0.0)
    _price_hand(table, me, params, memory)
    for place in range(seat.stored):
        terms.store[place] = stored_worth(params, memory, seat.store[place])
    if is_active:
        for place in range(table.turned_up_count):
            kind = memory.kinds[table.turned_up[place]]
            keeping = max(kind.worth, 0.0) + params.dump * min(kind.worth, 0.0)
            terms.turned_up[place] = keeping + params.resale_turned_up * kind.demand
    _set_margins(table, me, params, memory)


@inline
def _price_hand(table: Table, me: Player, params: Params, memory: Memory) -> None:
    """A bad card costs more the sooner it must be planted. One that never will be is for sale."""
    chances = me.seat - table.active - 1 + (table.players if me.seat <= table.active else 0)
    urgency = params.urgency_at[chances]
    resale = (params.resale_active if me.seat == table.active else params.resale) * (
        memory.turns > 1
    )
    plantable = 0 if chances + 1 >= memory.turns else memory.reach if memory.turns < 12 else PLACES
    for place in range(me.hand.size):
        kind, depth = memory.kinds[me.hand.cards[place]], min(place, PLACES - 1)
        own = params.keep_at[depth] * max(kind.worth, 0.0) + urgency[depth] * min(kind.worth, 0.0)
        own += params.card_worth + params.promise * kind.fresh
        me.quote.hand[place] = own * (place < plantable) + resale * kind.demand


def _points(seat: Seat) -> int:
    return seat.spendable + seat.locked + seat.building_prices + seat.building_count // 2


@inline
def _set_margins(table: Table, me: Player, params: Params, memory: Memory) -> None:
    is_late = memory.turns <= LAST_TURNS
    margin = params.margin_active if me.seat == table.active else params.margin_passive
    margin += params.margin_crowd * (table.players - 4) + params.late_margin * is_late
    envy, own = params.envy + params.late_envy * is_late, _points(table.seats[me.seat])
    for partner in range(table.players):
        lead = _points(table.seats[partner]) - own
        me.quote.margin[partner] = max(margin + envy * lead, 0.0)
