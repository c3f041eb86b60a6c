"""Harvests: protection, payouts and the tolls that others take."""

from highbohn_sim.compiled import bit, bits, has, inline, lowest_bit, rarely
from highbohn_sim.engine.answers import Fault
from highbohn_sim.engine.events import EventKind, count_use, record
from highbohn_sim.engine.fields import meter_of, metered, owns_field, stop_growing
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.table import (
    Field,
    Seat,
    Table,
    ability_of,
    first_in_order,
    has_ability,
)
from highbohn_sim.engine.thalers import gain, gain_locked
from highbohn_sim.rules.tables import NONE, Ability


def _under_protection(seat: Seat) -> int:
    """A lone bean stays while its owner has a bigger field to harvest."""
    return seat.lone if seat.owned & ~seat.empty & ~seat.lone else 0


@inline
def harvestable(seat: Seat) -> int:
    """The set of fields that may be harvested now."""
    fields = seat.owned & ~seat.empty & ~_under_protection(seat)
    if seat.unprotected:
        for field in bits(seat.lone):
            if has(seat.unprotected, seat.fields[field].bean):
                fields |= bit(field)
    return fields


def payout(table: Table, seat: Seat, meter: int, size: int) -> int:
    """What `size` beans on this beanometer pay the seat. Thalers are cards, so at most that."""
    thalers = metered(table, meter, size)
    return min(seat.bonus_pays if thalers == seat.bonus_harvest else thalers, size)


@rarely
def harvest(game: Game, seat: Seat, field: int) -> int:
    """Harvest the field, or return the rule against it."""
    if not owns_field(seat, field):
        return Fault.NO_SUCH_FIELD
    if not has(harvestable(seat), field):
        return Fault.FIELD_EMPTY if has(seat.empty, field) else Fault.PROTECTED
    if seat.unprotected and has(_under_protection(seat), field):
        _count_lone_harvest(game, seat, seat.fields[field].bean)
    clear(game, seat, field)
    return Fault.NONE


def clear(game: Game, seat: Seat, field: int) -> None:
    """Harvest the field, protected or not."""
    table, plot = game.table, seat.fields[field]
    meter = meter_of(seat, plot)
    thalers = payout(table, seat, meter, plot.size)
    record(game, EventKind.HARVEST, seat.index, field, plot.size, plot.stew != 0)
    if plot.stew:
        _clear_stew(game, seat, plot, thalers)
        seat.stews &= ~bit(field)
    else:
        _clear_beans(game, seat, plot, thalers)
        stop_growing(table, seat, field)
    if meter != plot.bean or thalers != metered(table, meter, plot.size):
        _count_better_pay(game, seat, plot, meter, thalers)
    plot.size = plot.guests = plot.stew = 0
    seat.empty |= bit(field)


@inline
def _clear_beans(game: Game, seat: Seat, plot: Field, thalers: int) -> None:
    table = game.table
    guests_paid = _guests_among(table, plot, thalers) if plot.guests else 0
    table.discard[plot.bean] += plot.size - plot.guests
    table.discard[plot.guest] += plot.guests
    _earn(game, seat, plot.bean, thalers - guests_paid)
    if guests_paid:
        _earn(game, seat, plot.guest, guests_paid)
    if table.toll_takers and thalers:
        _pay_harvest_tolls(game, seat, plot, thalers)


def _guests_among(table: Table, plot: Field, thalers: int) -> int:
    """How many of the first `thalers` cards to leave a mixed field are guests."""
    if table.rules.guests_pay_first:
        return min(thalers, plot.guests)
    return max(thalers - (plot.size - plot.guests), 0)


def _earn(game: Game, seat: Seat, bean: int, thalers: int) -> None:
    if thalers:
        gain(game, seat, bean, thalers)
        game.results[seat.index].earned[bean] += thalers
        record(game, EventKind.YIELD, seat.index, bean, thalers)


@rarely
def _pay_harvest_tolls(game: Game, seat: Seat, plot: Field, taken: int) -> None:
    table, takers = game.table, game.table.toll_takers
    while takers and taken < plot.size:
        taker = table.seats[first_in_order(table, takers)]
        takers &= ~bit(taker.index)
        card = _card_for(table, taker, Ability.HARVEST_TOLL, plot.bean)
        if card != NONE:
            is_guest = _guests_among(table, plot, taken + 1) > _guests_among(table, plot, taken)
            bean = plot.guest if is_guest else plot.bean
            taken += 1
            gain(game, taker, bean, 1)
            record(game, EventKind.TOLL, taker.index, seat.index, card, bean)
            count_use(game, taker, card)


@rarely
def _clear_stew(game: Game, seat: Seat, plot: Field, thalers: int) -> None:
    table, coins = game.table, 0
    for bean in bits(plot.stew):  # the commonest kinds become the thalers
        if thalers:
            coins |= bit(bean)
            thalers -= 1
            game.results[seat.index].earned[bean] += 1
            record(game, EventKind.YIELD, seat.index, bean, 1)
        else:
            table.discard[bean] += 1
    takers = table.toll_takers
    while takers and coins:
        taker = table.seats[first_in_order(table, takers)]
        takers &= ~bit(taker.index)
        if has_ability(taker, Ability.STEW_TOLL):
            bean, card = lowest_bit(coins), taker.card_with[Ability.STEW_TOLL]
            coins &= ~bit(bean)
            gain_locked(taker, bean)
            record(game, EventKind.TOLL, taker.index, seat.index, card, bean)
            if taker.index != seat.index:
                count_use(game, taker, card)
    for bean in bits(coins):
        gain_locked(seat, bean)


def _card_for(table: Table, seat: Seat, ability: int, bean: int) -> int:
    for card in bits(seat.buildings):
        if ability_of(table, card) == ability and table.rules.cards[card].bean == bean:
            return card
    return NONE


@rarely
def _count_better_pay(game: Game, seat: Seat, plot: Field, meter: int, thalers: int) -> None:
    table, by_meter = game.table, metered(game.table, meter, plot.size)
    if thalers != by_meter:
        count_use(game, seat, seat.card_with[Ability.HARVEST_BONUS])
    if not plot.stew and by_meter != metered(table, plot.bean, plot.size):
        count_use(game, seat, _card_for(table, seat, Ability.BEANOMETER, plot.bean))


@rarely
def _count_lone_harvest(game: Game, seat: Seat, bean: int) -> None:
    if has_ability(seat, Ability.NO_PROTECTION):
        count_use(game, seat, seat.card_with[Ability.NO_PROTECTION])
    else:
        count_use(game, seat, _card_for(game.table, seat, Ability.BEANOMETER, bean))
