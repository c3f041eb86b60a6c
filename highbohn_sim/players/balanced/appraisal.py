"""What one more bean of each kind is worth, and the quote that follows from that."""

from highbohn_sim.compiled import inline, lowest_bit, rarely
from highbohn_sim.compiled.eights import (
    EIGHT,
    count_labels,
    eight_of,
    gains_of,
    leading_ones,
    looked_up,
    losses_of,
    put_eight,
)
from highbohn_sim.compiled.floats import (
    Floats,
    as_floats,
    at_least,
    at_most,
    each,
    floats,
    put,
    where,
)
from highbohn_sim.compiled.lanes import above, lanes, nibbles
from highbohn_sim.game.engine.trading import deals_are_heard
from highbohn_sim.players.balanced.counting import look_ahead
from highbohn_sim.players.balanced.feeding import harvest_later, harvest_now, quote_rewards
from highbohn_sim.players.balanced.params import Params
from highbohn_sim.players.balanced.prospects import LAST_TURNS, Memory
from highbohn_sim.strategy import (
    Ability,
    Player,
    Seat,
    Table,
    When,
    bit,
    bits,
    fields_for,
    has,
    has_ability,
)

OTHER_PLACES = 1 << Ability.GUEST | 1 << Ability.STEW | 1 << Ability.STORE
LARGEST = 18  # bigger fields count as this, which leaves room in the outlook for all that may come
RULED_OUT = -1e9


@inline
def appraise_fields(
    table: Table, me: Player, params: Params, memory: Memory, trading: bool
) -> None:
    """Fill in `memory.plots`. While trading, what is set aside counts as planted."""
    seat = table.seats[me.seat]
    memory.copies, memory.grown = _on_their_way(table, me, memory), 0
    memory.empty, memory.lone, memory.stews = seat.empty, 0, seat.stews
    for field in bits(seat.owned & ~seat.empty):
        plot = seat.fields[field]
        _sow(params, memory, field, plot.bean, plot.size + seat.aside[plot.bean] * trading)
    for bean in bits(seat.aside_beans & ~memory.grown if trading else 0):
        _plant_in_thought(table, seat, params, memory, bean)


@inline
def _on_their_way(table: Table, me: Player, memory: Memory) -> int:
    copies = count_labels(me.hand.cards, 0, min(me.hand.size, memory.reach))
    turned_up = table.turned_up_count * (me.seat == table.active)
    copies += count_labels(table.turned_up, 0, turned_up)
    if turned_up > EIGHT:
        copies += count_labels(table.turned_up, EIGHT, turned_up - EIGHT)
    return copies


def copies_of(memory: Memory, bean: int) -> int:
    return memory.copies >> 4 * bean & 15


@inline
def loss_of(table: Table, me: Player, params: Params, memory: Memory, field: int) -> float:
    """What harvesting one plain field now would give up."""
    plot = table.seats[me.seat].fields[field]
    memory.copies, memory.stews = _on_their_way(table, me, memory), 0
    _sow(params, memory, field, plot.bean, plot.size)
    anew = params.outlook[memory.outlook[plot.bean] + max(copies_of(memory, plot.bean), 1)]
    return memory.plots[field].loss - params.restart * anew


@inline
def _sow(params: Params, memory: Memory, field: int, bean: int, size: int) -> None:
    plot, outlook, size = memory.plots[field], params.outlook, min(size, LARGEST)
    plot.bean, plot.size = bean, size
    memory.lone |= (size == 1) << field
    if has(memory.stews, field):
        now = outlook[memory.stew_outlook + size]
        plot.gain = outlook[memory.stew_outlook + size + 1] - now + memory.stew_liking
        plot.loss = now - outlook[memory.stew_pays + size]
        return
    here, copies = memory.outlook[bean] + size, copies_of(memory, bean)
    weight = memory.weight[bean]
    now, then = outlook[here], outlook[here + copies]
    step, later_step = outlook[here + 1] - now, outlook[here + copies + 1] - then
    last_step = outlook[here + max(copies, 1)] - outlook[here + max(copies, 1) - 1]
    plot.gain = weight * (step + params.copies * (later_step - step))
    plot.last = weight * (step + params.copies * (last_step - step))
    pays, pays_next = outlook[memory.pays[bean] + size], outlook[memory.pays[bean] + size + 1]
    plot.loss = weight * (now + params.copies * (then - now) - pays)
    plot.loss += params.bulk * size - params.ripeness * pays + params.near_miss * (pays_next - pays)
    memory.grown |= bit(bean)
    if memory.harvests_count:
        later = harvest_later(memory, bean, size)
        step = harvest_later(memory, bean, size + 1) - later
        plot.gain, plot.last = plot.gain + step, plot.last + step
        plot.loss += later - harvest_now(memory, bean, size)


@inline
def clearable(seat: Seat, memory: Memory) -> int:
    """The fields to harvest for room: those that take any bean, if protection allows."""
    filled = seat.owned & ~memory.empty
    allowed = filled & ~memory.lone if filled & ~memory.lone and seat.unprotected != -1 else filled
    return allowed & ~seat.reserved if allowed & ~seat.reserved else allowed


def cheapest_of(memory: Memory, fields: int) -> int:
    best, least = 0, 1e9
    for field in bits(fields):
        loss = memory.plots[field].loss
        best, least = field if loss < least else best, min(loss, least)
    return best


@inline
def _plant_in_thought(table: Table, seat: Seat, params: Params, memory: Memory, bean: int) -> None:
    fields, size = fields_for(table, seat, bean) & ~seat.empty, seat.aside[bean]
    if fields:  # as a guest or in a stew
        field = lowest_bit(fields)
        size += memory.plots[field].size
        memory.stews |= 0 if bean == seat.guest else bit(field)
        bean = memory.plots[field].bean
    elif memory.empty & (seat.reserved_for[bean] | ~seat.reserved):
        fields = memory.empty & seat.reserved_for[bean]
        field = lowest_bit(fields if fields else memory.empty & ~seat.reserved)
    else:
        field = cheapest_of(memory, clearable(seat, memory))
        memory.grown &= ~bit(memory.plots[field].bean)
        memory.stews &= ~bit(field)
    memory.empty &= ~bit(field)
    memory.lone &= ~bit(field)
    _sow(params, memory, field, bean, size)


@inline
def _survey(
    table: Table, me: Player, params: Params, memory: Memory, trading: bool
) -> tuple[Floats, Floats, float, int]:
    """Fill in `memory.fresh`, `room` and `demand`.

    Return each bean's `gain` and `last`, the best field's loss and the set of lone beans.
    """
    seat = table.seats[me.seat]
    look_ahead(table, me, params, memory)
    appraise_fields(table, me, params, memory, trading)

    contested = above(lanes(table.growers) & ~bit(me.seat), 0)
    put(memory.demand, where(contested, floats(params.per_card), each(0.0)))

    allowed, best, least, lone = clearable(seat, memory), 0.0, 1e9, 0
    gain = last = each(0.0)
    for field in bits(seat.owned & ~memory.empty):
        plot = memory.plots[field]
        best, least = max(best, plot.loss), min(least, plot.loss if has(allowed, field) else 1e9)
        kind = (~memory.stews >> field & 1) << plot.bean
        gain, last = where(kind, each(plot.gain), gain), where(kind, each(plot.last), last)
        lone |= kind * (plot.size == 1)
    memory.room = params.empty_field if memory.empty & ~seat.reserved else least + params.upheaval
    each_copy = floats(memory.second) * params.fresh_copies
    put(memory.fresh, floats(memory.alone) + as_floats(nibbles(memory.copies)) * each_copy)
    return gain, last, best, lone


@rarely
def survey_for_planting(table: Table, me: Player, params: Params, memory: Memory) -> None:
    _survey(table, me, params, memory, False)


@inline
def appraise(table: Table, me: Player, params: Params, memory: Memory, trading: bool) -> None:
    """Fill in `memory.worth` and `memory.held` too."""
    gain, last, best, lone = _survey(table, me, params, memory, trading)
    seat, room, fresh = table.seats[me.seat], memory.room, floats(memory.fresh)
    # A lone bean is protected, so the next new kind would cost a bigger field.
    exposure = params.exposure * best * (seat.unprotected != -1)
    cover = where(lone, each(exposure), each(0.0))
    front = bit(me.hand.cards[0]) * ((me.hand.size > 0) & (memory.reach > 0)) & ~memory.grown
    crowding = params.crowding * (front != 0)
    each_copy = floats(memory.second) * params.fresh_copies
    new = fresh - (room + exposure + crowding)
    shared_room = where(front, each(params.room_anyway * room + crowding), each(0.0))
    worth = where(memory.grown, gain + cover, new + shared_room)
    held = where(
        memory.grown, last + cover, new + where(front, each(crowding), each(0.0)) - each_copy
    )
    if seat.abilities & OTHER_PLACES | seat.reserved:
        elsewhere = _on_buildings(seat, params, memory, fresh)
        worth, held = at_least(worth, elsewhere), at_least(held, elsewhere)
    if memory.effects_count:
        worth, held = worth + floats(memory.planting), held + floats(memory.planting)
    put(memory.worth, worth)
    put(memory.held, held)


@rarely
def appraise_for_planting(table: Table, me: Player, params: Params, memory: Memory) -> None:
    appraise(table, me, params, memory, False)


@inline
def _on_buildings(seat: Seat, params: Params, memory: Memory, fresh: Floats) -> Floats:
    """The worth of each bean on a building's field, as a guest, in a stew or in the store."""
    nowhere = each(RULED_OUT)
    worth = where(memory.reserved & ~memory.grown, fresh + params.reserved, nowhere)
    has_room = seat.stored + (seat.aside_beans & ~memory.grown != 0) < seat.store_room
    worth = at_least(worth, where(-has_room, stored_worths(params, memory), nowhere))
    for field in bits(seat.hosts):
        worth = at_least(worth, where(bit(seat.guest), each(memory.plots[field].gain), nowhere))
    pots = (seat.lone & ~seat.reserved | seat.stews) * has_ability(seat, Ability.STEW)
    for field in bits(pots):
        lacking = ~(seat.fields[field].stew | bit(seat.fields[field].bean) | seat.aside_beans)
        worth = at_least(worth, where(lacking, each(stew_gain(params, memory, field)), nowhere))
    return worth


def stew_gain(params: Params, memory: Memory, field: int) -> float:
    """What one more kind gains on a stew, or on a lone bean that it turns into one."""
    plot = memory.plots[field]
    if has(memory.stews, field):
        return plot.gain
    return params.outlook[memory.stew_outlook + 2] - plot.loss + memory.stew_liking


def _time_to_sell(memory: Memory) -> float:
    return min(memory.turns - 1, 4) * 0.25


def stored_worth(params: Params, memory: Memory, bean: int) -> float:
    return (params.store_resale * memory.demand[bean] - params.store_space) * _time_to_sell(memory)


@inline
def stored_worths(params: Params, memory: Memory) -> Floats:
    worths: Floats = floats(memory.demand) * params.store_resale - params.store_space
    return worths * _time_to_sell(memory)


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    seat, terms, is_active = table.seats[me.seat], me.quote, me.seat == table.active
    appraise(table, me, params, memory, True)
    markup = params.late_resale if memory.turns <= LAST_TURNS else 1.0
    turned_up = 0
    for place in range(table.turned_up_count if is_active else 0):
        bean = table.turned_up[place]
        keeping = max(memory.held[bean], 0.0) + params.dump * min(memory.held[bean], 0.0)
        terms.turned_up[place] = keeping + markup * params.resale_turned_up * memory.demand[bean]
        turned_up |= bit(bean)
    for place in range(seat.stored):
        terms.store[place] = stored_worth(params, memory, seat.store[place])

    nothing, shared_room = each(0.0), each(params.room_turned_up * memory.room)
    worth = floats(memory.worth) + where(turned_up & ~memory.grown, shared_room, nothing)
    bid = params.bid_active if is_active else params.bid_passive
    worth = at_least(worth, nothing) * bid + at_most(worth, nothing) * params.dread
    put(terms.worth, worth + floats(memory.demand) * params.outbid)
    _price_hand(table, me, params, memory, markup)
    margin = params.margin_active if is_active else params.margin_passive
    put(terms.margin, at_least(floats(memory.envy) + margin, nothing))
    if memory.effects_count | table.rules.has_deal_effects:
        _add_effects(table, me, params, memory)


@rarely
def _add_effects(table: Table, me: Player, params: Params, memory: Memory) -> None:
    for place in range(me.hand.size if memory.hand_card or table.listeners[When.PLANT] else 0):
        # Unlike a bean's fit with today's fields, a reward for planting it does not fade.
        reward = max(memory.planting[me.hand.cards[place]], 0.0) * (place < memory.reach)
        me.quote.hand[place] += memory.hand_card + reward * (1 - params.keep_at[place])
    if deals_are_heard(table):
        quote_rewards(table, me, params, memory, 1.0)


@inline
def _price_hand(table: Table, me: Player, params: Params, memory: Memory, markup: float) -> None:
    """A bad card costs more the sooner it must be planted. One that never will be is for sale."""
    is_active = me.seat == table.active
    wanted_now = above(lanes(table.growers) & bit(table.active) & ~bit(me.seat), 0)
    resale = params.resale_active if is_active else params.resale
    shares = where(wanted_now, each(resale + params.asking), each(resale))
    sale = floats(memory.demand) * shares * markup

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
