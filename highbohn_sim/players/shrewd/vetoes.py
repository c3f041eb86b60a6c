"""A quote prices cards one by one, and their worths do not add up. So each deal is judged whole."""

from highbohn_sim.compiled import inline, rarely, scratch
from highbohn_sim.players.balanced.appraisal import LARGEST
from highbohn_sim.players.shrewd.bargaining import Memory
from highbohn_sim.players.shrewd.farm import Farm, Pile, add, plant_all, worth_in_store
from highbohn_sim.players.shrewd.giving import Gone, give_cheapest
from highbohn_sim.players.shrewd.hand import WEIGHED, hand_worth
from highbohn_sim.players.shrewd.params import Params
from highbohn_sim.strategy import NONE, Player, Seat, Table, bit, bits, first, has


class Change(Gone):
    """What a deal does to one side."""

    gets: Pile


def accept(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    seat, partner, change = table.seats[me.seat], table.seats[me.offer.partner], scratch(Change)
    change.gets.beans = change.gets.counts = change.hand = change.store = change.turned_up = 0
    gain = -_prospects(table, me, params, memory, change)
    for bean in me.offer.gives:
        if bean != NONE:
            give_cheapest(table, me, change, bean, WEIGHED)
            gain -= _harm(partner, params, memory, bean)
    for bean in me.offer.gets:
        if bean != NONE:
            add(change.gets, bean, 1)
            gain += params.card_taken
    for place in bits(change.store):
        gain -= worth_in_store(params, memory, seat.store[place])
    gain += _prospects(table, me, params, memory, change)
    return gain > (params.least_active if me.seat == table.active else params.least_passive)


@rarely
def _prospects(table: Table, me: Player, params: Params, memory: Memory, change: Change) -> float:
    """Between being stuck with its unwanted turned-up cards, and being rid of them for nothing."""
    seat, pile, unwanted = table.seats[me.seat], scratch(Pile), 0
    pile.beans, pile.counts = change.gets.beans, change.gets.counts
    for bean in bits(seat.aside_beans):
        add(pile, bean, seat.aside[bean])
    for place in bits(
        bit(table.turned_up_count) - 1 & ~change.turned_up if me.seat == table.active else 0
    ):
        bean = table.turned_up[place]
        if seat.growing[bean] or has(pile.beans, bean):
            add(pile, bean, 1)
        else:
            unwanted |= bit(place)
    rid = _worth(table, me, params, memory, pile, change.hand)
    if not unwanted:
        return rid
    for place in bits(unwanted):
        add(pile, table.turned_up[place], 1)
    stuck = _worth(table, me, params, memory, pile, change.hand)
    return stuck + params.dumping * max(rid - stuck, 0.0)


@rarely
def _worth(
    table: Table, me: Player, params: Params, memory: Memory, pile: Pile, gone: int
) -> float:
    farm = scratch(Farm)
    fields = plant_all(table.seats[me.seat], params, memory, farm, pile)
    return fields + hand_worth(table, me, params, memory, farm, gone)


@inline
def _harm(partner: Seat, params: Params, memory: Memory, bean: int) -> float:
    """What it costs that the partner gets this bean."""
    if not partner.growing[bean]:
        return params.card_given
    size = partner.fields[first(partner.growing[bean])].size + partner.aside[bean]
    here = memory.outlook[bean] + min(size, LARGEST)
    return params.spite * (params.outlook[here + 1] - params.outlook[here])
