"""Harvests: protection and payouts."""

from highbohn_sim.compiled import bit, bits, count_bits, has, inline, rarely, scratch
from highbohn_sim.game.engine.actions import Moment
from highbohn_sim.game.engine.answers import Fault
from highbohn_sim.game.engine.events import EventKind, count_use, record
from highbohn_sim.game.engine.fields import (
    fields_for,
    meter_of,
    metered,
    owns_field,
    payout,
    regrow,
    stop_growing,
)
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Field, Seat, Table, effects_of, has_ability
from highbohn_sim.game.engine.thalers import gain, gain_locked
from highbohn_sim.game.engine.triggers import fire, moment_of
from highbohn_sim.game.rules.tables import NONE, Ability, When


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


def clear(game: Game, seat: Seat, field: int, whole: bool = False) -> None:
    """Harvest the field, protected or not. If it must go `whole`, no effect keeps a bean in it."""
    table, plot = game.table, seat.fields[field]
    meter = meter_of(seat, plot)
    thalers = payout(table, seat, meter, plot.size)
    needs_room = table.listeners[When.HARVEST] != 0 and (whole or _needs_room(table, seat))
    record(game, EventKind.HARVEST, seat.index, field, plot.size, plot.stew != 0)
    coins = kept = 0
    if plot.stew:
        coins = _clear_stew(game, seat, plot, thalers)
        seat.stews &= ~bit(field)
    else:
        _clear_beans(game, seat, plot, thalers)
        stop_growing(table, seat, field)
    if table.listeners[When.HARVEST]:
        kept = _announce(game, seat, field, thalers, coins, needs_room)
    if meter != plot.bean or thalers != metered(table, meter, plot.size):
        _count_better_pay(game, seat, plot, meter, thalers)
    plot.size = plot.guests = plot.stew = 0
    seat.empty |= bit(field)
    seat.full &= ~bit(field)
    if kept:
        regrow(game, seat, field, kept)


@inline
def _clear_beans(game: Game, seat: Seat, plot: Field, thalers: int) -> None:
    table = game.table
    guests_paid = _guests_among(table, plot, thalers) if plot.guests else 0
    table.discard[plot.bean] += plot.size - plot.guests
    table.discard[plot.guest] += plot.guests
    _earn(game, seat, plot.bean, thalers - guests_paid)
    if guests_paid:
        _earn(game, seat, plot.guest, guests_paid)


def _earn(game: Game, seat: Seat, bean: int, thalers: int) -> None:
    if thalers:
        gain(game, seat, bean, thalers)
        game.results[seat.index].earned[bean] += thalers
        record(game, EventKind.YIELD, seat.index, bean, thalers)


@rarely
def _clear_stew(game: Game, seat: Seat, plot: Field, thalers: int) -> int:
    """Return the set of beans that became thalers: the commonest kinds."""
    coins = 0
    for bean in bits(plot.stew):
        if count_bits(coins) < thalers:
            coins |= bit(bean)
            gain_locked(seat, bean, 1)
            game.results[seat.index].earned[bean] += 1
            record(game, EventKind.YIELD, seat.index, bean, 1)
        else:
            game.table.discard[bean] += 1
    return coins


@rarely
def _needs_room(table: Table, seat: Seat) -> bool:
    """Whether the seat is planting a bean that has no field."""
    is_planting = table.bean != NONE and table.planter == seat.index
    return is_planting and not fields_for(table, seat, table.bean)


@rarely
def _announce(
    game: Game, seat: Seat, field: int, thalers: int, coins: int, needs_room: bool
) -> int:
    """Return how many beans stay in the field."""
    plot, moment = seat.fields[field], scratch(Moment)
    moment_of(moment, When.HARVEST, seat.index)
    moment.field, moment.size, moment.thalers, moment.coins = field, plot.size, thalers, coins
    if not plot.stew:
        moment.beans, moment.shuffles = bit(plot.bean), game.shuffles
        moment.guests = plot.guests - _guests_among(game.table, plot, thalers)
        moment.hosts = plot.size - thalers - moment.guests
        moment.keepable = 0 if needs_room else plot.size - 1
    fire(game, moment)
    return moment.kept


def _beanometer_card(table: Table, seat: Seat, bean: int) -> int:
    for card in bits(seat.buildings):
        for line in range(effects_of(table, card)):
            effect = table.rules.effects[card][line]
            if effect.kind == Ability.BEANOMETER and effect.bean == bean:
                return card
    return NONE


@rarely
def _count_better_pay(game: Game, seat: Seat, plot: Field, meter: int, thalers: int) -> None:
    table, by_meter = game.table, metered(game.table, meter, plot.size)
    if thalers != by_meter:
        count_use(game, seat, seat.card_with[Ability.HARVEST_BONUS])
    if not plot.stew and by_meter != metered(table, plot.bean, plot.size):
        count_use(game, seat, _beanometer_card(table, seat, plot.bean))


@rarely
def _count_lone_harvest(game: Game, seat: Seat, bean: int) -> None:
    if has_ability(seat, Ability.NO_PROTECTION):
        count_use(game, seat, seat.card_with[Ability.NO_PROTECTION])
    else:
        count_use(game, seat, _beanometer_card(game.table, seat, bean))


def _guests_among(table: Table, plot: Field, thalers: int) -> int:
    """How many of the first `thalers` cards to leave a mixed field are guests."""
    if table.rules.guests_pay_first:
        return min(thalers, plot.guests)
    return max(thalers - (plot.size - plot.guests), 0)
