"""Whether to plant, in which order, where, and what to harvest for room."""

from highbohn_sim.compiled import lowest_bit, rarely
from highbohn_sim.strategy import (
    STORE,
    Player,
    Table,
    as_stew,
    bit,
    bits,
    can_store,
    count_bits,
    fields_for,
    harvest_first,
    harvestable,
    has,
    plain_fields,
    stew_fields,
)
from highbohn_sim.strategy.builtin.balanced.appraisal import (
    appraise,
    appraise_fields,
    cheapest_to_clear,
    stew_gain,
    stored_worth,
)
from highbohn_sim.strategy.builtin.balanced.params import Params
from highbohn_sim.strategy.builtin.balanced.prospects import Memory, is_full


def plant_more(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    """A good card that waits is next turn's compulsory one, and so shields a bad card behind it."""
    appraise(table, me, params, memory, 0)
    worth = memory.kinds[me.hand.cards[0]].worth
    if memory.turns <= table.players:
        return worth > 0
    behind = min(memory.kinds[me.hand.cards[1]].worth, 0.0) if me.hand.size > 1 else 0.0
    return worth * (1 - params.postpone) + params.eagerness + params.shield * behind > 0


def next_bean(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """What already grows goes first. Of the new kinds the best goes last, where it is safe."""
    seat = table.seats[me.seat]
    for bean in bits(seat.aside_beans):
        if seat.growing[bean] | seat.reserved_for[bean]:
            return bean
    if seat.guest >= 0 and seat.hosts and seat.aside[seat.guest]:
        return seat.guest
    appraise(table, me, params, memory, 0)
    worst, least = 0, 1e9
    for bean in bits(seat.aside_beans):
        worth = memory.kinds[bean].fresh + seat.aside[bean] * params.per_card[bean]
        if worth < least:
            worst, least = bean, worth
    return worst


def make_room(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = table.seats[me.seat]
    fields = harvestable(seat)
    if count_bits(fields) == 1:
        return lowest_bit(fields)
    appraise_fields(table, me, params, memory)
    for field in bits(fields & seat.lone):  # a card that is never protected may be cheaper still
        if memory.plots[field].loss < memory.plots[cheapest_to_clear(seat, memory)].loss:
            memory.lone &= ~bit(field)
    return cheapest_to_clear(seat, memory)


def place(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat, bean = table.seats[me.seat], table.bean
    fields = fields_for(table, seat, bean)
    if (
        fields & seat.growing[bean]
        and count_bits(fields & ~seat.empty | fields & seat.reserved) == 1
    ):
        field = lowest_bit(fields & seat.growing[bean])
        if not is_full(params, seat, field):
            return field
    elif (
        fields and fields & ~seat.empty | fields & seat.reserved == 0 and not can_store(table, seat)
    ):
        return lowest_bit(fields)
    return _best_place(table, me, params, memory)


@rarely
def _best_place(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat, bean = table.seats[me.seat], table.bean
    appraise(table, me, params, memory, 0)
    fresh = memory.kinds[bean].fresh + seat.aside[bean] * params.per_card[bean]
    best, most = STORE, stored_worth(params, memory, bean) if can_store(table, seat) else -1e9
    for field in bits(plain_fields(table, seat, bean)):
        answer, worth = field, memory.plots[field].gain
        if has(seat.empty, field):
            worth = fresh + (params.reserved if has(seat.reserved, field) else -params.empty_field)
        elif is_full(params, seat, field) and has(harvestable(seat), field):
            answer = harvest_first(field)
        if worth > most:
            best, most = answer, worth
    for field in bits(stew_fields(seat, bean)):
        if stew_gain(params, memory, field) > most:
            best, most = as_stew(field), stew_gain(params, memory, field)
    if not seat.empty & ~seat.reserved and not seat.growing[bean] and fresh - memory.room > most:
        field = cheapest_to_clear(seat, memory)
        if not has(seat.reserved, field):
            return harvest_first(field)
    return best
