"""Planting: each choice is followed to the end of the phase, and the best outcome wins."""

from highbohn_sim.compiled import bit, inline, lowest_bit, rarely, scratch
from highbohn_sim.game.engine.answers import AS_STEW, HARVEST_FIRST
from highbohn_sim.game.engine.deck import take_from_hand
from highbohn_sim.game.engine.fields import (
    obvious_field,
    plant,
    set_aside,
    store,
    take_set_aside,
)
from highbohn_sim.game.engine.harvest import clear
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.engine.triggers import announce_in_passing
from highbohn_sim.game.rules.limits import MAX_FIELDS
from highbohn_sim.game.rules.tables import When
from highbohn_sim.players.expert.evaluator import (
    Evaluator,
    Snapshot,
    next_to_plant,
    open_evaluator,
    own_seat,
    restore,
    take_snapshot,
    worth,
)
from highbohn_sim.players.expert.features import Moment
from highbohn_sim.players.expert.params import Params
from highbohn_sim.players.expert.reading import profits_by_harvests
from highbohn_sim.strategy import (
    NONE,
    STORE,
    Player,
    Seat,
    Table,
    bits,
    fields_for,
    harvestable,
    has,
    plain_fields,
    stew_fields,
)

# A set of ways to plant has a run of fields for each of these, and then the store.
ON_FIELD, IN_STEW, AFTER_HARVEST, IN_STORE = (part * MAX_FIELDS for part in range(4))
HOPELESS = -1e9


def _weeds(seat: Seat, bean: int) -> int:
    """The lone beans that can still be harvested, but are protected once this one is planted."""
    is_last_chance = seat.growing[bean] & seat.lone and not seat.owned & ~seat.empty & ~seat.lone
    return seat.lone & ~seat.growing[bean] & ~seat.reserved if is_last_chance else 0


def _ways(table: Table, seat: Seat, bean: int) -> int:
    """The set of ways to plant the bean that are worth a look."""
    fields, weeding = fields_for(table, seat, bean), _weeds(seat, bean) << AFTER_HARVEST
    if profits_by_harvests(table, seat):
        weeding |= (harvestable(seat) & seat.growing[bean]) << AFTER_HARVEST
    if fields and obvious_field(seat, bean, fields) != NONE:
        return bit(obvious_field(seat, bean, fields)) | weeding
    plain, spare = plain_fields(table, seat, bean), seat.empty & ~seat.reserved
    ways = plain & ~(spare & spare - 1) | stew_fields(seat, bean) << IN_STEW | weeding
    if seat.stored < seat.store_room and not seat.aside_from_store[bean]:
        ways |= bit(IN_STORE)
    ripe = harvestable(seat)
    for field in bits(ripe & seat.growing[bean]):
        ways |= has(seat.full, field) << AFTER_HARVEST + field
    if not seat.growing[bean] and not plain & seat.empty:
        ways |= (ripe & ~seat.reserved if ripe & ~seat.reserved else ripe) << AFTER_HARVEST
    return ways if ways else ripe << AFTER_HARVEST


@rarely
def _follow(evaluator: Evaluator, bean: int, way: int) -> None:
    """Plant one such bean that is set aside, or on a plain field all up to the next choice."""
    game, seat, field = evaluator.game, own_seat(evaluator), way % MAX_FIELDS
    if way == IN_STORE:
        store(game, seat, bean, take_set_aside(seat, bean))
    elif IN_STEW <= way < AFTER_HARVEST:
        take_set_aside(seat, bean)
        plant(game, seat, bean, field, True)
        announce_in_passing(game, When.PLANT, seat.index, bit(bean))
    else:
        if way >= AFTER_HARVEST:
            clear(game, seat, field, not fields_for(game.table, seat, bean))
        while seat.aside[bean] and has(plain_fields(game.table, seat, bean), field):
            take_set_aside(seat, bean)
            plant(game, seat, bean, field, False)
            announce_in_passing(game, When.PLANT, seat.index, bit(bean))
            if _weeds(seat, bean):
                break


@rarely
def _plant_kind(evaluator: Evaluator, bean: int, only_worth: bool) -> float:
    """Plant a kind that is set aside, in the way that looks best at once.

    Return the outcome's worth if it came up on the way, or else HOPELESS. With `only_worth`, the
    last bean may be left in any of the ways that were tried.
    """
    seat, snapshot = own_seat(evaluator), scratch(Snapshot)
    ways = _ways(evaluator.game.table, seat, bean)
    best, most, left = lowest_bit(ways), HOPELESS, 0
    if not ways & ways - 1:
        _follow(evaluator, bean, best)
        return most
    take_snapshot(evaluator, snapshot)
    while ways:
        way, ways = lowest_bit(ways), ways & ways - 1
        _follow(evaluator, bean, way)
        outcome = worth(evaluator)
        if outcome > most:
            best, most, left = way, outcome, seat.aside_beans
        if ways:
            restore(evaluator, snapshot)
    if only_worth and not left:
        seat.aside_beans = 0
    elif best != way:
        restore(evaluator, snapshot)
        _follow(evaluator, bean, best)
    return most


@inline
def _settle(evaluator: Evaluator, only_worth: bool) -> float:
    """Plant all that is set aside, and return the outcome's worth."""
    most = HOPELESS
    while own_seat(evaluator).aside_beans:
        most = _plant_kind(evaluator, next_to_plant(own_seat(evaluator)), only_worth)
    return worth(evaluator) if most == HOPELESS else most


def plant_front_card(evaluator: Evaluator) -> None:
    seat = own_seat(evaluator)
    evaluator.game.table.planted += 1
    set_aside(seat, take_from_hand(evaluator.game, seat, 0), False)


def _may_plant_more(evaluator: Evaluator) -> bool:
    seat, is_time = own_seat(evaluator), evaluator.observation.moment == Moment.BEFORE_TRADING
    return is_time and seat.hand_size > 0 and evaluator.game.table.planted < seat.plant_limit


@rarely
def prospect(evaluator: Evaluator) -> float:
    """The worth of planting what it must, and in phase 1 what pays. This spoils the copy."""
    most = HOPELESS
    while _may_plant_more(evaluator):
        most = max(most, _settle(evaluator, False))
        plant_front_card(evaluator)
    return max(most, _settle(evaluator, True))


@rarely
def finish(evaluator: Evaluator) -> float:
    """Plant what is set aside, and value that position, whose outputs the evaluator then holds."""
    while own_seat(evaluator).aside_beans:
        _plant_kind(evaluator, next_to_plant(own_seat(evaluator)), False)
    return worth(evaluator)


def take_up_bean(evaluator: Evaluator) -> None:
    """The bean that is being planted joins those that wait, if it is the player's own."""
    table = evaluator.game.table
    if table.bean != NONE and table.planter == evaluator.observation.seat:
        set_aside(own_seat(evaluator), table.bean, not table.may_store)


@rarely
def _best_way(evaluator: Evaluator, bean: int, ways: int) -> int:
    snapshot, best, most = scratch(Snapshot), 0, HOPELESS
    take_snapshot(evaluator, snapshot)
    for way in bits(ways):
        _follow(evaluator, bean, way)
        outcome = prospect(evaluator)
        best, most = way if outcome > most else best, max(outcome, most)
        restore(evaluator, snapshot)
    return best


@rarely
def place(table: Table, me: Player, params: Params) -> int:
    """This also answers `make_room`, where every way starts with a harvest."""
    evaluator, seat = scratch(Evaluator), table.seats[me.seat]
    ways = _ways(table, seat, table.bean) & ~(0 if table.may_store else bit(IN_STORE))
    way = lowest_bit(ways)
    if ways & ways - 1:
        open_evaluator(evaluator, table, me, params)
        take_up_bean(evaluator)
        way = _best_way(evaluator, table.bean, ways)
    if way == IN_STORE or table.decision == Decision.MAKE_ROOM:
        return STORE if way == IN_STORE else way - AFTER_HARVEST
    return (0, AS_STEW, HARVEST_FIRST)[way // MAX_FIELDS] + way % MAX_FIELDS


@rarely
def plant_more(table: Table, me: Player, params: Params) -> int:
    evaluator = scratch(Evaluator)
    open_evaluator(evaluator, table, me, params)
    without = worth(evaluator)
    plant_front_card(evaluator)
    return prospect(evaluator) > without


@rarely
def next_bean(table: Table, me: Player, params: Params) -> int:
    seat, evaluator, snapshot = table.seats[me.seat], scratch(Evaluator), scratch(Snapshot)
    best, most = next_to_plant(seat), HOPELESS
    if seat.growing[best] | seat.reserved_for[best]:
        return best
    open_evaluator(evaluator, table, me, params)
    take_snapshot(evaluator, snapshot)
    for bean in bits(seat.aside_beans):
        _plant_kind(evaluator, bean, False)
        outcome = prospect(evaluator)
        best, most = bean if outcome > most else best, max(outcome, most)
        restore(evaluator, snapshot)
    return best
