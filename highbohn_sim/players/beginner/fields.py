"""What anyone can count on a field, and the planting and harvesting that go by it."""

from highbohn_sim.compiled import bit
from highbohn_sim.players.beginner.params import Params
from highbohn_sim.players.beginner.thumb_rules import Rule
from highbohn_sim.strategy import (
    STORE,
    Memory,
    Player,
    Seat,
    Table,
    bits,
    field_pays,
    fields_for,
    first,
    grows,
    harvestable,
    has,
    in_hand,
    my_seat,
    plain_fields,
    rivals_growing,
)


def wasted(table: Table, seat: Seat, field: int) -> int:
    """The beans beyond the field's last thaler."""
    size, pays, beans = seat.fields[field].size, field_pays(table, seat, field), 0
    while beans < size and field_pays(table, seat, field, -beans - 1) == pays:
        beans += 1
    return beans


def ripe_fields(table: Table, seat: Seat, least_pay: int) -> int:
    """The set of those that may be harvested, waste no bean and pay so much."""
    ripe = 0
    for field in bits(harvestable(seat)):
        if field_pays(table, seat, field) >= least_pay and not wasted(table, seat, field):
            ripe |= bit(field)
    return ripe


def is_in_front(me: Player, bean: int, count: int) -> bool:
    found = False
    for card in range(min(count, me.hand.size)):
        found |= me.hand.cards[card] == bean
    return found


def plant_more(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    seat, bean = my_seat(table, me), me.hand.cards[0]
    behind = me.hand.cards[1] if me.hand.size > 1 else bean
    if params.follows[Rule.SECOND_IF_PAIR] and me.hand.size > 1 and behind == bean:
        return True
    if params.follows[Rule.SHIELD] and behind != bean and not grows(seat, behind):
        return False
    if fields_for(table, seat, bean):
        uses_up = has(seat.empty & ~seat.reserved, _field_for(table, seat, params, bean))
        return not (uses_up and params.follows[Rule.SECOND_IF_GROWN])
    least_pay = params.count[Rule.SECOND_IF_RIPE]
    return least_pay > 0 and has(
        ripe_fields(table, seat, least_pay), make_room(table, me, params, memory)
    )


def next_bean(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = my_seat(table, me)
    best, fewest = first(seat.aside_beans), 999
    for bean in bits(seat.aside_beans):
        if grows(seat, bean):
            return bean
        if params.follows[Rule.BEST_LAST] and seat.aside[bean] + in_hand(me, bean) < fewest:
            best, fewest = bean, seat.aside[bean] + in_hand(me, bean)
    return best


def place(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return _field_for(table, my_seat(table, me), params, table.bean)


def _field_for(table: Table, seat: Seat, params: Params, bean: int) -> int:
    fields = fields_for(table, seat, bean)
    fields = fields & seat.growing[bean] or fields
    if params.follows[Rule.SAVE_FIELDS]:
        joins = fields & (plain_fields(table, seat, bean) & ~seat.empty | seat.stews)
        fields = fields & seat.reserved or joins or fields & seat.empty or fields
    return first(fields) if fields else STORE


def make_room(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = my_seat(table, me)
    # A building's field would take no other bean.
    fields = harvestable(seat) & ~seat.reserved or harvestable(seat)
    for line in range(params.listed):
        fields = _unspared(table, me, params, params.order[line], fields)
        if params.order[line] == Rule.SPARE_BOTH:
            fields = _unspared(table, me, params, Rule.SPARE_CLOSE, fields)
    best, least = 0, 10**6
    for field in bits(fields):
        loss = 1000 * wasted(table, seat, field) - seat.fields[field].size
        if loss < least:
            best, least = field, loss
    return best


def _unspared(table: Table, me: Player, params: Params, rule: int, fields: int) -> int:
    spared = 0
    for field in bits(fields):
        spared |= _is_spared(table, me, params, rule, field) << field
    return fields & ~spared or fields


def _is_spared(table: Table, me: Player, params: Params, rule: int, field: int) -> bool:
    seat, count = my_seat(table, me), params.count[rule]
    plot = seat.fields[field]
    if rule == Rule.SPARE_CLOSE:
        return field_pays(table, seat, field, 1) > field_pays(table, seat, field)
    if rule == Rule.SPARE_LARGE:
        return plot.size >= count
    if rule == Rule.SPARE_UNFINISHED:
        return not has(seat.full, field)
    if plot.stew:
        return False
    if rule == Rule.SPARE_HELD or rule == Rule.SPARE_BOTH:
        return is_in_front(me, plot.bean, count)
    if rule == Rule.SPARE_RARE:
        return table.rules.beans[plot.bean].count <= count
    return rule == Rule.SPARE_LONELY and not rivals_growing(table, me, plot.bean)
