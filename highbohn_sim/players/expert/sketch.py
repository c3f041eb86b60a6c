"""A copy of the table on which the expert tries moves with the engine's own functions."""

import numpy as np

from highbohn_sim.compiled import (
    Record,
    Row,
    bit,
    bits,
    copy,
    has,
    inline,
    link,
    lowest_bit,
    rarely,
    row,
    scratch,
    wipe,
)
from highbohn_sim.compiled.calls import viewed_as
from highbohn_sim.compiled.vectors import above_zero, load, save
from highbohn_sim.game.engine.fields import fields_for, plant, set_aside
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.harvest import clear
from highbohn_sim.game.engine.player import Hand
from highbohn_sim.game.engine.scoring import score
from highbohn_sim.game.engine.table import all_seats, has_ability
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.game.rules.tables import THIRD, Ability, When
from highbohn_sim.players.expert.features import (
    Moment,
    Viewpoint,
    look_around,
    note_buildings,
    note_farm,
    note_lead,
    note_purse,
    note_rival,
    note_scene,
)
from highbohn_sim.players.expert.network import (
    Features,
    Outputs,
    Sums,
    Tally,
    add_part,
    as_chance,
    keep_part,
    list_in,
    open_tally,
    run,
)
from highbohn_sim.players.expert.params import Params
from highbohn_sim.strategy import NONE, Player, Seat, Table, cash, field_pays, harvestable, standing

OWN, RIVALS, WIN = 0, 1, 2  # the outputs: two scores beyond the present ones, and the chance to win


class Sketch(Record):
    params: Params = link()
    viewpoint: Viewpoint
    outputs: Outputs
    own: float  # the standings at the last valuation
    rivals: float
    # The parts of the first layer that most moves leave alone.
    scene: Sums
    by_rival: Row[Sums] = row(MAX_PLAYERS)
    buildings: Sums
    background: Sums  # those three together
    purse: Sums
    changed_purse: Sums
    spendable: int  # when the purse was added up
    affordable: int
    unearned: Row[float] = row(MAX_PLAYERS)  # each rival's standing, less what tolls may change
    game: Game


class _TableTop(Record):
    """All of a `Table` that comes before its seats. A table copies much faster in pieces."""

    contents: Row[int] = row(Table.offsets["seats"], dtype=np.int8)


def moment_for(table: Table, seat: int) -> int:
    """The next point at which this seat's position is valued."""
    if seat != table.active or table.phase > 1:
        return Moment.BEFORE_DRAWING
    return Moment.BEFORE_TRADING if table.phase else Moment.BEFORE_PLANTING


@rarely
def start(sketch: Sketch, table: Table, me: Player, params: Params, moment: int) -> None:
    sketch.params = params
    look_around(sketch.viewpoint, table, me.seat, me.hand, moment)
    tally = _open(scratch(Tally), sketch)
    note_scene(tally, sketch.viewpoint, table)
    keep_part(sketch.scene, tally)
    start_over(sketch, table, me)


@rarely
def start_over(sketch: Sketch, table: Table, me: Player) -> None:
    """Copy all that the player knows. Effects find no deck in a sketch, and so draw nothing."""
    game = sketch.game
    copy(viewed_as(_TableTop, game.table), viewed_as(_TableTop, table))
    for index in range(table.players):
        copy(game.table.seats[index], table.seats[index])
    copy(game.players[me.seat].hand, me.hand)
    wipe(game.window)
    game.recording, game.step, game.table.deck_size = False, 0, 0


@inline
def _open(tally: Tally, sketch: Sketch) -> Tally:
    return open_tally(tally, sketch.params.value, sketch.viewpoint.context)


@rarely
def survey(sketch: Sketch) -> None:
    """Add up the parts that own planting leaves alone, once the rivals have planted theirs."""
    table, view = sketch.game.table, sketch.viewpoint
    for place in range(table.turned_up_count if view.seat != table.active else 0):
        active = table.seats[table.active]
        if active.growing[table.turned_up[place]]:
            set_aside(active, table.turned_up[place], False)
    for index in bits(rivals_of(sketch)):
        if table.seats[index].aside_beans:
            plant_for_rival(sketch, table.seats[index])
    for index in bits(rivals_of(sketch)):
        add_up_rival(sketch, table.seats[index])
    tally = _open(scratch(Tally), sketch)
    note_buildings(tally, view, table)
    keep_part(sketch.buildings, tally)
    add_up_background(sketch)
    _add_up_purse(sketch, sketch.purse)
    seat = table.seats[view.seat]
    sketch.spendable, sketch.affordable = seat.spendable, seat.affordable & ~seat.barred


def open_sketch(sketch: Sketch, table: Table, me: Player, params: Params) -> None:
    start(sketch, table, me, params, moment_for(table, me.seat))
    survey(sketch)


@inline
def rivals_of(sketch: Sketch) -> int:
    return all_seats(sketch.game.table) & ~bit(sketch.viewpoint.seat)


@inline
def own_seat(sketch: Sketch) -> Seat:
    return sketch.game.table.seats[sketch.viewpoint.seat]


@inline
def own_hand(sketch: Sketch) -> Hand:
    return sketch.game.players[sketch.viewpoint.seat].hand


@rarely
def plant_for_rival(sketch: Sketch, rival: Seat) -> None:
    """By a rule of thumb: what grows already goes first, and the ripest field makes room."""
    game, table = sketch.game, sketch.game.table
    while rival.aside_beans:
        bean = next_to_plant(rival)
        while not fields_for(table, rival, bean):
            clear(game, rival, _ripest(table, rival))
        fields = fields_for(table, rival, bean)
        field = lowest_bit(fields & ~rival.empty if fields & ~rival.empty else fields)
        for _ in range(rival.aside[bean]):
            plant(game, rival, bean, field, False)
        rival.aside[bean] = 0
        rival.aside_beans &= ~bit(bean)


def grown_by(seat: Seat) -> int:
    """The set of beans that have a field of their own."""
    return above_zero(load(seat.growing)) | above_zero(load(seat.reserved_for))


def next_to_plant(seat: Seat) -> int:
    grown = seat.aside_beans & grown_by(seat)
    return lowest_bit(grown if grown else seat.aside_beans)


def _ripest(table: Table, seat: Seat) -> int:
    best, least = NONE, 1000
    for field in bits(harvestable(seat)):
        loss = clearing_loss(table, seat, field) + 100 * has(seat.reserved, field)
        if loss < least:
            best, least = field, loss
    return best


def clearing_loss(table: Table, seat: Seat, field: int) -> int:
    """Roughly, and in no particular unit: what the next few beans would have added."""
    soon = field_pays(table, seat, field, 1) + field_pays(table, seat, field, 2)
    return soon - 2 * field_pays(table, seat, field)


@inline
def _note_rival(tally: Tally, sketch: Sketch, rival: Seat) -> None:
    table, me = sketch.game.table, sketch.viewpoint.seat
    place = rival.index - me - 1 + (table.players if rival.index < me else 0)
    note_rival(tally, table, rival, place)


@rarely
def add_up_rival(sketch: Sketch, rival: Seat) -> None:
    tally = _open(scratch(Tally), sketch)
    _note_rival(tally, sketch, rival)
    keep_part(sketch.by_rival[rival.index], tally)
    points = standing(sketch.game.table, rival) + rival.handicap
    sketch.unearned[rival.index] = points - cash(rival) - rival.extra


def add_up_background(sketch: Sketch) -> None:
    total = load(sketch.scene.values) + load(sketch.buildings.values)
    for index in bits(rivals_of(sketch)):
        total = total + load(sketch.by_rival[index].values)
    save(sketch.background.values, total)


@rarely
def _add_up_purse(sketch: Sketch, sums: Sums) -> None:
    tally = _open(scratch(Tally), sketch)
    note_purse(tally, sketch.viewpoint, sketch.game.table)
    keep_part(sums, tally)


@rarely
def worth(sketch: Sketch) -> float:
    """Of the sketch as it stands, in thalers. Beans that are still set aside count for nothing."""
    params, seat, outputs = sketch.params, own_seat(sketch), sketch.outputs.values
    purse = sketch.purse
    if seat.spendable != sketch.spendable or seat.affordable & ~seat.barred != sketch.affordable:
        purse = sketch.changed_purse
        _add_up_purse(sketch, purse)
    tally = _open(scratch(Tally), sketch)
    add_part(tally, sketch.background)
    add_part(tally, purse)
    _note_own(tally, sketch)
    run(params.value, tally.sums, sketch.outputs)
    own, rivals = sketch.own + outputs[OWN], sketch.rivals + outputs[RIVALS]
    return own - params.rivalry * rivals + params.win_worth * as_chance(outputs[WIN])


@inline
def _note_own(tally: Tally, sketch: Sketch) -> None:
    """The farm and the lead, which are the features that every move changes."""
    table, seat = sketch.game.table, own_seat(sketch)
    scored = score(table, seat) + seat.handicap
    best = second = -1e9
    total = 0.0
    for index in bits(rivals_of(sketch)):
        points = sketch.unearned[index] + (cash(table.seats[index]) + table.seats[index].extra)
        best, second, total = max(best, points), max(second, min(best, points)), total + points
    sketch.rivals = total * table.rules.inverse[table.players - 1]
    sketch.own = scored + note_farm(tally, sketch.viewpoint, table, own_hand(sketch))
    note_lead(tally, sketch.own - best, sketch.own - second)


def list_features(sketch: Sketch, real: Table, features: Features) -> None:
    """All that are active in the sketch, for a lesson. The scene is that of the `real` table."""
    tally, table = _open(scratch(Tally), sketch), sketch.game.table
    features.count = 0
    list_in(tally, features)
    note_scene(tally, sketch.viewpoint, real)
    note_buildings(tally, sketch.viewpoint, table)
    note_purse(tally, sketch.viewpoint, table)
    _note_own(tally, sketch)
    for rival in bits(rivals_of(sketch)):
        _note_rival(tally, sketch, table.seats[rival])


class _Front(Record):
    """The start of a `Hand`. No card behind it can come within the network's sight in one step."""

    size: int
    cards: Row[int] = row(24, dtype=np.int8)


class _Head(Record):
    """All of a `Seat` that comes before its fields."""

    contents: Row[int] = row(Seat.offsets["fields"], dtype=np.int8)


class Mark(Record):
    """A state of the sketch to come back to, after any move but the purchase of a card."""

    planted: int
    hand: _Front
    seats: Row[Seat] = row(MAX_PLAYERS)


@rarely
def set_mark(sketch: Sketch, mark: Mark) -> None:
    table = sketch.game.table
    mark.planted = table.planted
    copy(mark.hand, viewed_as(_Front, own_hand(sketch)))
    copy_seat(mark.seats[sketch.viewpoint.seat], own_seat(sketch))
    for index in bits(_earners(sketch)):
        _copy_all_but_beans(mark.seats[index], table.seats[index])


@rarely
def go_back(sketch: Sketch, mark: Mark) -> None:
    table = sketch.game.table
    table.planted = mark.planted
    copy(viewed_as(_Front, own_hand(sketch)), mark.hand)
    copy_seat(own_seat(sketch), mark.seats[sketch.viewpoint.seat])
    for index in bits(_earners(sketch)):
        _copy_all_but_beans(table.seats[index], mark.seats[index])


@inline
def _earners(sketch: Sketch) -> int:
    """The rivals who can gain from the player's own moves."""
    return sketch.game.table.listeners[When.HARVEST] & ~bit(sketch.viewpoint.seat)


@inline
def copy_seat(target: Seat, source: Seat) -> None:
    _copy_all_but_beans(target, source)
    save(target.store, load(source.store))
    for field in bits(source.owned | bit(THIRD)):
        copy(target.fields[field], source.fields[field])


@inline
def _copy_all_but_beans(target: Seat, source: Seat) -> None:
    copy(viewed_as(_Head, target), viewed_as(_Head, source))
    save(target.locked_thalers, load(source.locked_thalers))
    if has_ability(source, Ability.TRIGGERED):
        save(target.fired, load(source.fired))
