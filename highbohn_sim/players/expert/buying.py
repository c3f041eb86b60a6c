"""Buying, and harvesting in order to buy. After the last turn the sums are exact."""

from highbohn_sim.compiled import rarely, scratch
from highbohn_sim.compiled.vectors import above_zero, load
from highbohn_sim.game.engine import market
from highbohn_sim.game.engine.fields import set_aside
from highbohn_sim.game.engine.harvest import clear
from highbohn_sim.game.engine.legal import choices
from highbohn_sim.players.balanced.last_round import last_harvest, last_purchase
from highbohn_sim.players.expert.features import paid_for
from highbohn_sim.players.expert.params import Memory, Params
from highbohn_sim.players.expert.planting import HOPELESS, prospect, take_up_bean
from highbohn_sim.players.expert.sketch import (
    Mark,
    Sketch,
    go_back,
    moment_for,
    open_sketch,
    own_seat,
    set_mark,
    start,
    start_over,
    survey,
    worth,
)
from highbohn_sim.strategy import (
    NONE,
    THIRD_FIELD,
    WAIT,
    Ending,
    Player,
    Seat,
    Table,
    bits,
    cards_of_type,
    chance,
    field_pays,
    first,
    harvestable,
    pick,
)

RELUCTANCE = 0.05  # against a harvest that could wait


@rarely
def _outcome(sketch: Sketch, table: Table, me: Player, field: int, item: int) -> float:
    """The worth of harvesting this field and then buying this item. Either may be NONE."""
    game, seat = sketch.game, own_seat(sketch)
    if field != NONE:
        clear(game, seat, field)
    if item != NONE:
        market.buy(game, seat, item)
    sketch.viewpoint.affordable = seat.affordable
    survey(sketch)
    _pay_up(sketch)
    take_up_bean(sketch)
    for place in range(table.turned_up_count if me.seat == table.active else 0):
        if table.seats[me.seat].growing[table.turned_up[place]]:
            set_aside(seat, table.turned_up[place], False)
    most = HOPELESS
    if seat.third_field_price < table.seats[me.seat].third_field_price:
        mark = scratch(Mark)
        set_mark(sketch, mark)
        most = prospect(sketch)
        go_back(sketch, mark)
        if not market.buy(game, seat, THIRD_FIELD):
            _pay_up(sketch)
    return max(most, prospect(sketch)) + sketch.params.eagerness * (item != NONE)


@rarely
def _pay_up(sketch: Sketch) -> None:
    game, seat = sketch.game, own_seat(sketch)
    while game.window.owed:
        beans = above_zero(load(seat.thalers))
        has_choice = beans & beans - 1 and seat.spendable > game.window.owed
        market.pay(game, seat, _least_missed(sketch, beans) if has_choice else first(beans))


def _least_missed(sketch: Sketch, beans: int) -> int:
    """Of this set of beans, the one whose thaler it would rather part with."""
    seat, mark, owed = own_seat(sketch), scratch(Mark), sketch.game.window.owed
    best, most = NONE, HOPELESS
    set_mark(sketch, mark)
    for bean in bits(beans):
        market.pay(sketch.game, seat, bean)
        outcome = worth(sketch)
        best, most = bean if outcome > most else best, max(outcome, most)
        go_back(sketch, mark)
        sketch.game.window.owed = owed
    return best


@rarely
def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    if table.ending >= Ending.LAST_CALL:
        return last_purchase(table, table.seats[me.seat])
    # A card that it never bought, or always did, would never be valued.
    if memory.is_training and chance(me) < memory.notebook.whim:
        return pick(me, choices(table)) if chance(me) < 0.5 else WAIT
    sketch = scratch(Sketch)
    start(sketch, table, me, params, moment_for(table, me.seat))
    best, most = WAIT, _outcome(sketch, table, me, NONE, NONE)
    for item in bits(choices(table)):
        start_over(sketch, table, me)
        outcome = _outcome(sketch, table, me, NONE, item)
        best, most = item if outcome > most else best, max(outcome, most)
    return best


def _paid_for_by(table: Table, seat: Seat, field: int) -> int:
    """The set of cards that only a harvest of this field would bring within reach."""
    plot, thalers = seat.fields[field], field_pays(table, seat, field)
    if plot.stew or plot.guests or not thalers:
        return 0
    cards = paid_for(table, seat, plot.bean, thalers) & ~seat.affordable
    return cards & (table.closing if table.closing else -1)


@rarely
def harvest(table: Table, me: Player, params: Params) -> int:
    """Any other harvest can wait until a bean needs the room."""
    seat = table.seats[me.seat]
    if table.ending >= Ending.LAST_CALL:
        return last_harvest(table, seat)
    sketch, best, most = scratch(Sketch), WAIT, HOPELESS
    for field in bits(harvestable(seat)):
        for card in bits(_paid_for_by(table, seat, field)):
            if most == HOPELESS:
                start(sketch, table, me, params, moment_for(table, me.seat))
                most = _outcome(sketch, table, me, NONE, NONE) + params.eagerness + RELUCTANCE
            start_over(sketch, table, me)
            outcome = _outcome(sketch, table, me, field, card)
            best, most = field if outcome > most else best, max(outcome, most)
    return best


@rarely
def pay(table: Table, me: Player, params: Params) -> int:
    sketch = scratch(Sketch)
    open_sketch(sketch, table, me, params)
    sketch.game.window.owed = 1
    return _least_missed(sketch, choices(table))


@rarely
def name_type(table: Table, me: Player, params: Params) -> int:
    sketch, best, most = scratch(Sketch), 0, HOPELESS
    for building_type in range(table.rules.types):
        start(sketch, table, me, params, moment_for(table, me.seat))
        sketch.game.table.for_sale &= ~cards_of_type(building_type)
        survey(sketch)
        outcome = worth(sketch)
        best, most = building_type if outcome > most else best, max(outcome, most)
    return best
