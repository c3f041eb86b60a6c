"""Planting: each choice is followed to the end of the phase, and the best outcome wins."""

from highbohn_sim.compiled import bit, lowest_bit, rarely, scratch
from highbohn_sim.engine.answers import AS_STEW, HARVEST_FIRST
from highbohn_sim.engine.deck import take_from_hand
from highbohn_sim.engine.fields import (
    is_full,
    obvious_field,
    plant,
    set_aside,
    store,
    take_set_aside,
)
from highbohn_sim.engine.harvest import clear
from highbohn_sim.engine.table import Decision
from highbohn_sim.learn.features import Moment
from highbohn_sim.players.expert.params import Params
from highbohn_sim.players.expert.sketch import (
    Mark,
    Sketch,
    go_back,
    next_to_plant,
    open_sketch,
    own_seat,
    set_mark,
    worth,
)
from highbohn_sim.rules.limits import MAX_FIELDS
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
    if fields and obvious_field(table, seat, bean, fields) != NONE:
        return bit(obvious_field(table, seat, bean, fields)) | weeding
    plain, spare = plain_fields(table, seat, bean), seat.empty & ~seat.reserved
    ways = plain & ~(spare & spare - 1) | stew_fields(seat, bean) << IN_STEW | weeding
    if seat.stored < seat.store_room and not seat.aside_from_store[bean]:
        ways |= bit(IN_STORE)
    ripe = harvestable(seat)
    for field in bits(ripe & seat.growing[bean]):
        ways |= is_full(table, seat, field) << AFTER_HARVEST + field
    if not seat.growing[bean] and not plain & seat.empty:
        ways |= (ripe & ~seat.reserved if ripe & ~seat.reserved else ripe) << AFTER_HARVEST
    return ways if ways else ripe << AFTER_HARVEST


@rarely
def _follow(sketch: Sketch, bean: int, way: int) -> None:
    """Plant one such bean that is set aside, or on a plain field all up to the next choice."""
    game, seat, field = sketch.game, own_seat(sketch), way % MAX_FIELDS
    if way == IN_STORE:
        store(game, seat, bean, take_set_aside(seat, bean))
    elif IN_STEW <= way < AFTER_HARVEST:
        take_set_aside(seat, bean)
        plant(game, seat, bean, field, True)
    else:
        if way >= AFTER_HARVEST:
            clear(game, seat, field)
        while seat.aside[bean] and has(plain_fields(game.table, seat, bean), field):
            take_set_aside(seat, bean)
            plant(game, seat, bean, field, False)
            if _weeds(seat, bean):
                break


@rarely
def settle(sketch: Sketch) -> None:
    """Plant all that is set aside, each bean in the way that looks best at once."""
    seat, mark = own_seat(sketch), scratch(Mark)
    while seat.aside_beans:
        bean = next_to_plant(seat)
        ways = _ways(sketch.game.table, seat, bean)
        best, most = lowest_bit(ways), HOPELESS
        if ways & ways - 1:
            set_mark(sketch, mark)
            for way in bits(ways):
                _follow(sketch, bean, way)
                outcome = worth(sketch)
                best, most = way if outcome > most else best, max(outcome, most)
                go_back(sketch, mark)
        _follow(sketch, bean, best)


def plant_front_card(sketch: Sketch) -> None:
    seat = own_seat(sketch)
    sketch.game.table.planted += 1
    set_aside(seat, take_from_hand(sketch.game, seat, 0), False)


@rarely
def finish(sketch: Sketch) -> float:
    """Plant what it must, and in phase 1 what is worth it. Return the outcome's worth."""
    settle(sketch)
    most, table, seat = worth(sketch), sketch.game.table, own_seat(sketch)
    may_plant = sketch.viewpoint.moment == Moment.BEFORE_TRADING
    while may_plant and seat.hand_size and table.planted < seat.plant_limit:
        plant_front_card(sketch)
        settle(sketch)
        most = max(most, worth(sketch))
    return most


def take_up_bean(sketch: Sketch) -> None:
    """The bean that is being planted joins those that wait, if it is the player's own."""
    table = sketch.game.table
    if table.bean != NONE and table.planter == sketch.viewpoint.seat:
        set_aside(own_seat(sketch), table.bean, not table.may_store)


@rarely
def _best_way(sketch: Sketch, bean: int, ways: int) -> tuple[int, float]:
    mark, best, most = scratch(Mark), 0, HOPELESS
    set_mark(sketch, mark)
    for way in bits(ways):
        _follow(sketch, bean, way)
        outcome = finish(sketch)
        best, most = way if outcome > most else best, max(outcome, most)
        go_back(sketch, mark)
    return best, most


@rarely
def place(table: Table, me: Player, params: Params) -> int:
    """This also answers `make_room`, where every way starts with a harvest."""
    sketch, seat = scratch(Sketch), table.seats[me.seat]
    ways = _ways(table, seat, table.bean) & ~(0 if table.may_store else bit(IN_STORE))
    way = lowest_bit(ways)
    if ways & ways - 1:
        open_sketch(sketch, table, me, params)
        take_up_bean(sketch)
        way = _best_way(sketch, table.bean, ways)[0]
    if way == IN_STORE or table.decision == Decision.MAKE_ROOM:
        return STORE if way == IN_STORE else way - AFTER_HARVEST
    return (0, AS_STEW, HARVEST_FIRST)[way // MAX_FIELDS] + way % MAX_FIELDS


@rarely
def plant_more(table: Table, me: Player, params: Params) -> int:
    sketch = scratch(Sketch)
    open_sketch(sketch, table, me, params)
    without = worth(sketch)
    plant_front_card(sketch)
    return finish(sketch) > without


@rarely
def next_bean(table: Table, me: Player, params: Params) -> int:
    seat, sketch = table.seats[me.seat], scratch(Sketch)
    best, most = next_to_plant(seat), HOPELESS
    if seat.growing[best] | seat.reserved_for[best]:
        return best
    open_sketch(sketch, table, me, params)
    for bean in bits(seat.aside_beans):
        outcome = _best_way(sketch, bean, _ways(table, seat, bean))[1]
        best, most = bean if outcome > most else best, max(outcome, most)
    return best
