"""Where a bean may be planted, and planting it."""

from highbohn_sim.compiled import bit, bits, has, inline, lowest_bit, rarely
from highbohn_sim.game.engine.answers import Fault
from highbohn_sim.game.engine.events import EventKind, Planting, count_use, record
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Field, Seat, Table, effects_of, has_ability
from highbohn_sim.game.engine.windows import fields_changed
from highbohn_sim.game.rules.limits import MAX_FIELDS, MAX_STEP, MAX_THALERS
from highbohn_sim.game.rules.tables import NONE, THIRD, Ability


@inline
def plain_fields(table: Table, seat: Seat, bean: int) -> int:
    """The set of fields that take the bean without making a stew."""
    fields = seat.growing[bean] | seat.reserved_for[bean]
    grows_it = seat.growing[bean] & ~seat.reserved != 0
    fields |= 0 if grows_it & table.rules.one_field_per_kind else seat.empty & ~seat.reserved
    return fields | (seat.hosts if bean == seat.guest else 0)


@inline
def stew_fields(seat: Seat, bean: int) -> int:
    """The set of fields on which the bean would start or join a stew."""
    if not has_ability(seat, Ability.STEW):
        return 0
    fields = seat.lone & ~seat.reserved & ~seat.growing[bean]
    for field in bits(seat.stews):
        if not has(seat.fields[field].stew, bean):
            fields |= bit(field)
    return fields


@inline
def fields_for(table: Table, seat: Seat, bean: int) -> int:
    """The set of fields that take the bean as they stand."""
    return plain_fields(table, seat, bean) | stew_fields(seat, bean)


def meter_of(seat: Seat, field: Field) -> int:
    return seat.stew_meter if field.stew else seat.meter[field.bean]


def metered(table: Table, meter: int, size: int) -> int:
    return table.rules.meters[meter].pays[min(size, MAX_STEP)]


def payout(table: Table, seat: Seat, meter: int, size: int) -> int:
    """What `size` beans on this beanometer pay the seat. Thalers are cards, so at most that."""
    thalers = metered(table, meter, size)
    return min(seat.bonus_pays if thalers == seat.bonus_harvest else thalers, size)


@inline
def _note_growth(table: Table, seat: Seat, field: int, meter: int) -> None:
    plot, rules = seat.fields[field], table.rules
    seat.full |= (plot.size >= rules.meters[meter].full) << field
    purse = seat.thalers[plot.bean] + payout(table, seat, meter, plot.size) + seat.discount
    seat.within_reach |= rules.beans[plot.bean].affords[min(purse, MAX_THALERS)] * (not plot.stew)


def take_stock(table: Table, seat: Seat) -> None:
    """Work out anew which fields are full and what they would buy."""
    seat.full = seat.within_reach = 0
    for field in bits(seat.owned & ~seat.empty):
        _note_growth(table, seat, field, meter_of(seat, seat.fields[field]))


@inline
def obvious_field(seat: Seat, bean: int, fields: int) -> int:
    """The bean's only field unless that is full, or an empty one if there is no other place."""
    own, special = seat.growing[bean], fields & (~seat.empty | seat.reserved)
    field = lowest_bit(own if own else fields)
    is_obvious = (special == own) & (own & own - 1 == 0) & (not has(seat.full, field))
    return field if is_obvious & ((own != 0) | (seat.stored >= seat.store_room)) else NONE


def owns_field(seat: Seat, field: int) -> bool:
    return 0 <= field < MAX_FIELDS and has(seat.owned, field)


@rarely
def why_not_plant(seat: Seat, bean: int, field: int) -> int:
    """The rule that keeps the bean off a field outside `fields_for`."""
    if not owns_field(seat, field):
        return Fault.NO_SUCH_FIELD
    if has(seat.reserved, field):
        return Fault.RESERVED
    if has(seat.empty, field):
        return Fault.ONE_FIELD_PER_KIND
    return Fault.TWICE_IN_STEW if has(seat.stews, field) else Fault.OTHER_KIND


@inline
def plant(game: Game, seat: Seat, bean: int, field: int, as_stew: bool) -> int:
    """Plant the bean, or return the rule against it. It makes a stew if asked to, or if it must."""
    if not owns_field(seat, field):
        return Fault.NO_SUCH_FIELD
    if not as_stew and has(plain_fields(game.table, seat, bean), field):
        add_bean(game, seat, bean, field)
    elif has(stew_fields(seat, bean), field):
        _add_to_stew(game, seat, bean, field)
    else:
        return Fault.NO_STEW if as_stew else why_not_plant(seat, bean, field)
    return Fault.NONE


def add_bean(game: Game, seat: Seat, bean: int, field: int) -> None:
    plot = seat.fields[field]
    host = plot.bean if plot.size else bean
    plot.bean = host
    plot.size += 1
    # Right for a first bean and for any later one, so there is no branch to mispredict.
    seat.lone = seat.lone & ~bit(field) | seat.empty & bit(field)
    seat.empty &= ~bit(field)
    seat.growing[host] |= bit(field)
    seat.hosts |= (seat.host_beans >> host & 1) << field & seat.lone & ~seat.reserved
    game.table.growers[host] |= bit(seat.index)
    table, meter = game.table, seat.meter[host]
    pays_more = metered(table, meter, plot.size) != metered(table, meter, plot.size - 1)
    fields_changed(game, seat, pays_more)
    _note_growth(table, seat, field, meter)
    record(
        game,
        EventKind.PLANT,
        seat.index,
        bean,
        field,
        Planting.PLAIN if bean == host else Planting.GUEST,
    )
    if bean != host:
        plot.guest = bean
        plot.guests += 1
        count_use(game, seat, seat.card_with[Ability.GUEST])
    if field > THIRD:
        _count_extra_field(game, seat, field)


@rarely
def regrow(game: Game, seat: Seat, field: int, size: int) -> None:
    """So many beans of a field that was just harvested have stayed in it."""
    plot = seat.fields[field]
    plot.size = size
    seat.empty &= ~bit(field)
    seat.lone |= (size == 1) << field
    seat.growing[plot.bean] |= bit(field)
    seat.hosts |= has(seat.host_beans, plot.bean) << field & ~seat.reserved
    game.table.growers[plot.bean] |= bit(seat.index)
    fields_changed(game, seat, True)
    _note_growth(game.table, seat, field, seat.meter[plot.bean])


@rarely
def _add_to_stew(game: Game, seat: Seat, bean: int, field: int) -> None:
    plot = seat.fields[field]
    if not plot.stew:
        stop_growing(game.table, seat, field)
        plot.stew = bit(plot.bean)
        seat.stews |= bit(field)
    fields_changed(game, seat, True)
    plot.stew |= bit(bean)
    plot.size += 1
    seat.full &= ~bit(field)
    _note_growth(game.table, seat, field, seat.stew_meter)
    record(game, EventKind.PLANT, seat.index, bean, field, Planting.STEW)
    count_use(game, seat, seat.card_with[Ability.STEW])
    if field > THIRD:
        _count_extra_field(game, seat, field)


@inline
def stop_growing(table: Table, seat: Seat, field: int) -> None:
    bean = seat.fields[field].bean
    seat.growing[bean] &= ~bit(field)
    seat.lone &= ~bit(field)
    seat.hosts &= ~bit(field)
    table.growers[bean] &= ~(0 if seat.growing[bean] else bit(seat.index))
    seat.within_reach &= ~(0 if seat.growing[bean] else table.rules.beans[bean].buys)


@rarely
def _count_extra_field(game: Game, seat: Seat, field: int) -> None:
    for card in bits(seat.buildings):
        for line in range(effects_of(game.table, card)):
            if game.table.rules.effects[card][line].field == field:
                count_use(game, seat, card)


def can_store(table: Table, seat: Seat) -> bool:
    """Whether the bean that is being planted may go into the seat's store."""
    return seat.stored < seat.store_room and table.may_store


@rarely
def store(game: Game, seat: Seat, bean: int, from_a_store: bool) -> int:
    """Put the bean into the General Store, or return the rule against it."""
    if seat.stored >= seat.store_room:
        return Fault.NO_STORE_ROOM
    if from_a_store:
        return Fault.STORED_BEFORE
    seat.store[seat.stored] = bean
    seat.stored += 1
    record(game, EventKind.PLANT, seat.index, bean, 0, Planting.STORE)
    count_use(game, seat, seat.card_with[Ability.STORE])
    return Fault.NONE


def set_aside(seat: Seat, bean: int, from_a_store: bool) -> None:
    seat.aside_beans |= bit(bean)
    seat.aside[bean] += 1
    seat.aside_from_store[bean] += from_a_store


def take_set_aside(seat: Seat, bean: int) -> bool:
    """Pick up a card that was set aside, and return whether it came out of a store.

    Those go first, which leaves the choice of storing the others open.
    """
    from_a_store = seat.aside_from_store[bean] > 0
    seat.aside_from_store[bean] -= from_a_store
    seat.aside[bean] -= 1
    seat.aside_beans &= ~(0 if seat.aside[bean] else bit(bean))
    return from_a_store
