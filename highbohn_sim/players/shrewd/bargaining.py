"""The quote of `balanced`, corrected by the rules of thumb."""

from highbohn_sim.compiled import inline
from highbohn_sim.compiled.floats import Floats, each, put, where
from highbohn_sim.compiled.lanes import above, lanes
from highbohn_sim.players.balanced import bargaining, prospects
from highbohn_sim.players.balanced.appraisal import LARGEST, copies_of
from highbohn_sim.players.shrewd.params import Params
from highbohn_sim.strategy import Player, Row, Seat, Table, bit, bits


class Memory(prospects.Memory):
    premium: Row[float] = prospects.by_bean()  # what it adds to a bid


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    bargaining.quote(table, me, params, memory)
    seat, terms, is_active = table.seats[me.seat], me.quote, me.seat == table.active
    put(memory.premium, _premiums(table, seat, params, memory))
    for bean in range(table.rules.kinds):
        terms.worth[bean] = (terms.worth[bean] + memory.premium[bean]) * params.modesty
    for place in range(me.hand.size):
        bean, more = me.hand.cards[place], 0.0 if is_active else params.price_passive
        more += params.price_rare * (params.per_card[bean] - params.any_card)
        more -= params.price_spare * max(copies_of(memory, bean) - 1, 0)
        terms.hand[place] = (terms.hand[place] + more) * params.modesty
    for place in range(table.turned_up_count if is_active else 0):
        terms.turned_up[place] = (terms.turned_up[place] + params.price_turned_up) * params.modesty
    for place in range(seat.stored):
        terms.store[place] = (terms.store[place] + params.stored_card) * params.modesty
    for partner in range(table.players):
        terms.margin[partner] *= params.modesty


@inline
def _premiums(table: Table, seat: Seat, params: Params, memory: Memory) -> Floats:
    one_short = _one_short(seat, params, memory)
    contested = above(lanes(table.growers) & ~bit(seat.index), 0)
    grown = _for(one_short, params.next_thaler) + params.grown_bid
    new = _for(memory.coins, params.new_coin) + params.new_bid
    # A bean counts as new once its field must make way, but may still be planted before that.
    new = new - _for(contested, params.new_contested) + _for(one_short, params.top_up)
    return where(memory.grown, grown, new)


@inline
def _for(beans: int, thalers: float) -> Floats:
    return where(beans, each(thalers), each(0.0))


@inline
def _one_short(seat: Seat, params: Params, memory: Memory) -> int:
    """The set of beans of which one more would make a field pay more."""
    beans = 0
    for field in bits(seat.owned & ~seat.empty & ~seat.stews):
        plot = seat.fields[field]
        here = memory.pays[plot.bean] + min(plot.size + seat.aside[plot.bean], LARGEST)
        beans |= (params.outlook[here + 1] > params.outlook[here]) << plot.bean
    return beans
