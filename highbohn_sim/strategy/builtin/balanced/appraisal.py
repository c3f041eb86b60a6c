"""What one more bean of each kind is worth, given the fields, the hand and what is set aside."""

from highbohn_sim.compiled import inline, lowest_bit, rarely
from highbohn_sim.strategy import (
    Ability,
    Player,
    Seat,
    Table,
    bit,
    bits,
    fields_for,
    has,
    has_ability,
    stew_fields,
)
from highbohn_sim.strategy.builtin.balanced.params import Params
from highbohn_sim.strategy.builtin.balanced.prospects import (
    Memory,
    Plot,
    look_ahead,
    pays_now,
    prospect,
)

OTHER_PLACES = 1 << Ability.GUEST | 1 << Ability.STEW | 1 << Ability.STORE


@inline
def appraise_fields(table: Table, me: Player, params: Params, memory: Memory) -> None:
    """Fill in `memory.plots` for the fields as they stand."""
    seat = table.seats[me.seat]
    look_ahead(table, me, params, memory)
    for kind in memory.kinds:
        kind.copies = 0
    for place in range(min(me.hand.size, memory.reach)):
        memory.kinds[me.hand.cards[place]].copies += 1
    memory.empty, memory.lone, memory.stews, memory.grown = seat.empty, seat.lone, seat.stews, 0
    for field in bits(seat.owned & ~seat.empty):
        _sow(params, memory, field, seat.fields[field].bean, seat.fields[field].size)


@inline
def _sow(params: Params, memory: Memory, field: int, bean: int, size: int) -> None:
    plot, kind = memory.plots[field], memory.kinds[bean]
    plot.bean, plot.size = bean, size
    if has(memory.stews, field):
        _value_stew(params, memory, plot)
        return
    now, with_hand = (
        prospect(params, kind.outlook, size),
        prospect(params, kind.outlook, size + kind.copies),
    )
    step = prospect(params, kind.outlook, size + 1) - now
    later_step = prospect(params, kind.outlook, size + kind.copies + 1) - with_hand
    plot.gain = kind.weight * (step + params.copies * (later_step - step))
    growth = now + params.copies * (with_hand - now) - pays_now(params, kind.outlook, size)
    plot.loss = kind.weight * growth
    memory.grown |= bit(bean)


def _value_stew(params: Params, memory: Memory, plot: Plot) -> None:
    now = prospect(params, memory.stew_outlook, plot.size)
    plot.gain = prospect(params, memory.stew_outlook, plot.size + 1) - now + params.stew_liking
    plot.loss = now - pays_now(params, memory.stew_outlook, plot.size)


@inline
def cheapest_to_clear(seat: Seat, memory: Memory) -> int:
    """The field to harvest for room: one that takes any bean, if protection allows."""
    filled = seat.owned & ~memory.empty
    allowed = filled & ~memory.lone if filled & ~memory.lone and seat.unprotected != -1 else filled
    best, least = 0, 1e9
    for field in bits(allowed & ~seat.reserved if allowed & ~seat.reserved else allowed):
        loss = memory.plots[field].loss
        best, least = field if loss < least else best, min(loss, least)
    return best


@inline
def _plant_in_thought(table: Table, seat: Seat, params: Params, memory: Memory, bean: int) -> None:
    fields, size = fields_for(table, seat, bean) & ~memory.empty & ~seat.empty, seat.aside[bean]
    if fields:
        field = lowest_bit(fields & seat.growing[bean] if seat.growing[bean] else fields)
        size += memory.plots[field].size
        memory.stews |= 0 if seat.growing[bean] or bean == seat.guest else bit(field)
        bean = memory.plots[field].bean
    elif memory.empty & (seat.reserved_for[bean] | ~seat.reserved):
        fields = memory.empty & seat.reserved_for[bean]
        field = lowest_bit(fields if fields else memory.empty & ~seat.reserved)
    else:
        field = cheapest_to_clear(seat, memory)
        memory.grown &= ~bit(memory.plots[field].bean)
        memory.stews &= ~bit(field)
    memory.empty &= ~bit(field)
    memory.lone = memory.lone & ~bit(field) | (bit(field) if size == 1 else 0)
    _sow(params, memory, field, bean, size)


@inline
def appraise(table: Table, me: Player, params: Params, memory: Memory, aside: int) -> None:
    """Fill in each kind's worth, supposing that this set of kinds that it set aside is planted."""
    seat = table.seats[me.seat]
    appraise_fields(table, me, params, memory)
    for bean in bits(aside):
        _plant_in_thought(table, seat, params, memory, bean)

    filled, best = seat.owned & ~memory.empty, 0.0
    for field in bits(filled):
        best = max(best, memory.plots[field].loss)
    exposure = params.exposure * best * (seat.unprotected != -1)
    room = params.empty_field
    if not memory.empty & ~seat.reserved:
        room = memory.plots[cheapest_to_clear(seat, memory)].loss + params.upheaval
    memory.room = room
    front = me.hand.cards[0]
    is_blocked = (me.hand.size > 0) & (memory.reach > 0) & (not has(memory.grown, front))
    cost = room + exposure + params.crowding * is_blocked
    for bean in range(table.rules.kinds):
        kind = memory.kinds[bean]
        alone = prospect(params, kind.outlook, 1)
        with_hand = prospect(params, kind.outlook, 1 + kind.copies)
        kind.fresh = kind.weight * (alone + params.fresh_copies * (with_hand - alone))
        kind.worth = kind.fresh - cost
    memory.kinds[front].worth += (params.room_anyway * room + params.crowding) * is_blocked
    for field in bits(filled & ~memory.stews):
        plot = memory.plots[field]
        memory.kinds[plot.bean].worth = plot.gain + exposure * (plot.size == 1)
    if seat.abilities & OTHER_PLACES | seat.reserved:
        _consider_buildings(table, seat, params, memory)


@rarely
def _consider_buildings(table: Table, seat: Seat, params: Params, memory: Memory) -> None:
    if has_ability(seat, Ability.GUEST):
        for field in bits(seat.hosts):
            _offer(memory, seat.guest, memory.plots[field].gain)
    for bean in range(table.rules.kinds):
        kind = memory.kinds[bean]
        if seat.reserved_for[bean]:
            _offer(memory, bean, kind.fresh + params.reserved)
        if seat.stored + (seat.aside_beans & ~memory.grown != 0) < seat.store_room:
            _offer(memory, bean, stored_worth(params, memory, bean))
        for field in bits(stew_fields(seat, bean) if not seat.aside[bean] else 0):
            _offer(memory, bean, stew_gain(params, memory, field))


def _offer(memory: Memory, bean: int, worth: float) -> None:
    memory.kinds[bean].worth = max(memory.kinds[bean].worth, worth)


def stew_gain(params: Params, memory: Memory, field: int) -> float:
    """What one more kind gains on a stew, or on a lone bean that it turns into one."""
    plot = memory.plots[field]
    if has(memory.stews, field):
        return plot.gain
    return prospect(params, memory.stew_outlook, 2) - plot.loss + params.stew_liking


def stored_worth(params: Params, memory: Memory, bean: int) -> float:
    in_time = min(memory.turns - 1, 4) / 4
    return (params.resale * memory.kinds[bean].demand - params.store_space) * in_time
