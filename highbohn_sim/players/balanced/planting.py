"""Whether to plant, in which order, where and at what cost, and using the Banks to prepare it."""

from highbohn_sim.compiled import lowest_bit
from highbohn_sim.game.engine.fields import obvious_field
from highbohn_sim.players.balanced.appraisal import (
    RULED_OUT,
    appraise_fields,
    appraise_for_planting,
    cheapest_of,
    clearable,
    stew_gain,
    stored_worth,
    survey_for_planting,
)
from highbohn_sim.players.balanced.counting import look_ahead
from highbohn_sim.players.balanced.params import Params
from highbohn_sim.players.balanced.prospects import Memory
from highbohn_sim.strategy import (
    NONE,
    PASS,
    STORE,
    Player,
    Table,
    as_stew,
    bits,
    can_store,
    count_bits,
    field_pays,
    fields_for,
    harvest_first,
    harvestable,
    has,
    move_card,
    plain_fields,
    stew_fields,
)


def plant_more(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    """A good card that waits is next turn's compulsory one, and so shields a bad card behind it."""
    appraise_for_planting(table, me, params, memory)
    bean = me.hand.cards[0]
    if memory.turns <= table.players:
        return memory.worth[bean] + params.last_planting > memory.hand_card
    lateness = params.late_planting * (memory.turns <= 2 * table.players)
    behind = min(memory.held[me.hand.cards[1]], 0.0) * (me.hand.size > 1)
    if has(memory.grown, bean):
        gain = memory.held[bean] * (1 - params.postpone) + params.eagerness + lateness
        return gain + params.shield * behind > memory.hand_card
    is_pair = me.hand.size > 1 and me.hand.cards[1] == bean
    sale = params.plant_or_sell * memory.demand[bean]
    return (
        memory.held[bean] + params.venture + lateness + params.pair * is_pair
        > sale + memory.hand_card
    )


def next_bean(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """What already grows goes first. Of the new kinds the best goes last, where it is safe."""
    seat = table.seats[me.seat]
    for bean in bits(seat.aside_beans):
        if seat.growing[bean] | seat.reserved_for[bean]:
            return bean
    if seat.hosts and seat.aside[seat.guest]:
        return seat.guest
    survey_for_planting(table, me, params, memory)
    worst, least = 0, 1e9
    for bean in bits(seat.aside_beans):
        worth = memory.fresh[bean] + seat.aside[bean] * params.per_card[bean]
        if worth < least:
            worst, least = bean, worth
    return worst


def make_room(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = table.seats[me.seat]
    fields = harvestable(seat)
    fields = fields & ~seat.reserved if fields & ~seat.reserved else fields
    if count_bits(fields) == 1:
        return lowest_bit(fields)
    look_ahead(table, me, params, memory)
    appraise_fields(table, me, params, memory, False)
    for field in bits(fields & ~seat.stews):
        buys = has(memory.coins, seat.fields[field].bean) and field_pays(table, seat, field) > 0
        memory.plots[field].loss -= params.clear_coins * buys
    return cheapest_of(memory, fields)


def place(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat, bean = table.seats[me.seat], table.bean
    fields = fields_for(table, seat, bean)
    if fields and obvious_field(seat, bean, fields) != NONE:
        return obvious_field(seat, bean, fields)
    survey_for_planting(table, me, params, memory)
    fresh = memory.fresh[bean] + seat.aside[bean] * params.per_card[bean]
    best, most = STORE, stored_worth(params, memory, bean) if can_store(table, seat) else RULED_OUT
    for field in bits(plain_fields(table, seat, bean)):
        answer, worth = field, memory.plots[field].gain + params.settled
        if has(seat.empty, field):
            worth = fresh + (params.reserved if has(seat.reserved, field) else -params.empty_field)
        elif has(seat.full & harvestable(seat), field):
            answer = harvest_first(field)
        if worth > most:
            best, most = answer, worth
    for field in bits(stew_fields(seat, bean)):
        if stew_gain(params, memory, field) > most:
            best, most = as_stew(field), stew_gain(params, memory, field)
    has_no_field = not seat.empty & ~seat.reserved and not seat.growing[bean]
    if has_no_field and fresh - memory.room - params.settled > most:
        field = cheapest_of(memory, clearable(seat, memory))
        if not has(seat.reserved, field):
            return harvest_first(field)
    return best


FRONT = 4  # the places whose cards are planted soon enough to plan for
SALE = 0.6  # the share of a card's worth to a rival that a trade brings in


def _turned_up_worth(memory: Memory, bean: int) -> float:
    worth, demand = memory.worth[bean], memory.demand[bean]
    return max(worth, SALE * demand if demand else 0.3 * worth)


def bury(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    """It will turn the card up itself, so it keeps one that beats the average."""
    appraise_for_planting(table, me, params, memory)
    total = 0.0
    for bean in range(table.rules.kinds):
        total += table.unseen[bean] * _turned_up_worth(memory, bean)
    return _turned_up_worth(memory, me.top_card) * table.unseen_total < total


def _after_move(me: Player, source: int, target: int, place: int) -> int:
    if place == target:
        return me.hand.cards[source]
    place -= place > target
    return me.hand.cards[place + (place >= source)]


def _order_worth(me: Player, params: Params, memory: Memory, source: int, target: int) -> float:
    """The front card must be planted. Good cards count for as long as no bad one blocks them."""
    total, weight, before = 0.0, 1.0, -1
    for place in range(min(me.hand.size, FRONT)):
        bean = _after_move(me, source, target, place)
        worth = memory.held[bean]
        if bean == before and not has(memory.grown, bean):
            worth = params.per_card[bean]
        total += weight * (worth if worth > 0 or not place else 0.5 * worth)
        weight *= (0.3 if place else 0.9) if worth > 0 else 0.5
        before = bean
    return total


def reorder(table: Table, me: Player, params: Params, memory: Memory) -> int:
    appraise_for_planting(table, me, params, memory)
    last = me.hand.size - 1
    best, most = PASS, _order_worth(me, params, memory, 0, 0) + 1e-6
    for source in range(me.hand.size):
        for target in (0, 1, last):
            if target != source and (source < FRONT or target != last):
                worth = _order_worth(me, params, memory, source, target)
                if worth > most:
                    best, most = move_card(source, target), worth
    return best


def order_draw(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """Cards that it can use go first, and a kind stays together."""
    appraise_for_planting(table, me, params, memory)
    first_loose = me.hand.size - me.drawn
    best, most = first_loose, -1e9
    for place in range(first_loose, me.hand.size):
        bean = me.hand.cards[place]
        follows = first_loose > 0 and me.hand.cards[first_loose - 1] == bean
        worth = (
            memory.held[bean] + 0.3 * follows - 0.2 * memory.demand[bean] * (memory.held[bean] < 0)
        )
        if worth > most:
            best, most = place, worth
    return best
