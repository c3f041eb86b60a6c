"""Valuing moves: the expert tries them on a copy of the table, with the engine's own functions."""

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
from highbohn_sim.game.engine.points import score
from highbohn_sim.game.engine.table import all_seats, has_ability
from highbohn_sim.game.engine.triggers import announce_in_passing
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.game.rules.tables import THIRD, Ability, When
from highbohn_sim.players.expert.features import (
    Moment,
    Observation,
    note_buildings,
    note_farm,
    note_lead,
    note_purse,
    note_rival,
    note_scene,
    observe,
)
from highbohn_sim.players.expert.network import (
    Accumulator,
    Features,
    Network,
    Outputs,
    Sums,
    add_part,
    as_chance,
    keep_part,
    open_accumulator,
    open_list,
    run,
)
from highbohn_sim.players.expert.params import Params, networks_for
from highbohn_sim.players.expert.reading import (
    Reading,
    imagined_worth,
    in_sight,
    note_reading,
    read_effects,
)
from highbohn_sim.strategy import NONE, Player, Seat, Table, cash, field_pays, harvestable, standing

EVERYONE = -1  # as a set of seats
OWN, RIVALS, WIN = 0, 1, 2  # the outputs: two scores beyond the present ones, and the chance to win


class Evaluator(Record):
    """A copy of the table, with the sums that let the network value it after each move."""

    params: Params = link()
    network: Network = link()
    observation: Observation
    reading: Reading
    outputs: Outputs
    own: float  # the standings at the last valuation
    rivals: float
    # The parts of the first layer that most moves leave alone.
    scene: Sums
    by_rival: Row[Sums] = row(MAX_PLAYERS)
    buildings: Sums
    yields: Sums
    background: Sums  # those four together
    purse: Sums
    changed_purse: Sums
    spendable: int  # when the purse was added up
    affordable: int
    contenders: int  # the set of rivals who were added up as if a card had been sold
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
def start(evaluator: Evaluator, table: Table, me: Player, params: Params, moment: int) -> None:
    evaluator.params, evaluator.network = params, networks_for(params, me).value
    evaluator.contenders = EVERYONE
    observe(evaluator.observation, table, me.seat, me.hand, moment)
    acc = _open(scratch(Accumulator), evaluator)
    note_scene(acc, evaluator.observation, table)
    keep_part(evaluator.scene, acc)
    start_over(evaluator, table, me)
    read_cards(evaluator)


@rarely
def start_over(evaluator: Evaluator, table: Table, me: Player) -> None:
    """Copy all that the player knows."""
    game = evaluator.game
    copy(viewed_as(_TableTop, game.table), viewed_as(_TableTop, table))
    for index in range(table.players):
        copy(game.table.seats[index], table.seats[index])
    copy(game.players[me.seat].hand, me.hand)
    wipe(game.window)
    game.is_sketch, game.recording, game.step = True, False, 0


@inline
def read_cards(evaluator: Evaluator) -> None:
    """Before any move, and again after a purchase."""
    evaluator.reading.in_play = 0
    wipe(evaluator.yields)
    if evaluator.params.read:
        _add_up_yields(evaluator)


@rarely
def _add_up_yields(evaluator: Evaluator) -> None:
    acc, table = _open(scratch(Accumulator), evaluator), evaluator.game.table
    reading, view = evaluator.reading, evaluator.observation
    read_effects(reading, view, table, evaluator.params)
    note_reading(acc, reading, view, table, evaluator.params)
    keep_part(evaluator.yields, acc)
    if reading.in_play:
        reading.yields[view.seat] -= in_sight(reading, table, view.seat, own_hand(evaluator))


@inline
def _open(acc: Accumulator, evaluator: Evaluator) -> Accumulator:
    return open_accumulator(acc, evaluator.network, evaluator.observation.context)


@rarely
def survey(evaluator: Evaluator, changed: int = EVERYONE) -> None:
    """Add up the parts that own planting leaves alone, once the rivals have planted theirs.

    Only the set of rivals who may have `changed` since the last survey is added up anew.
    """
    table, view = evaluator.game.table, evaluator.observation
    for place in range(table.turned_up_count if view.seat != table.active else 0):
        active = table.seats[table.active]
        if active.growing[table.turned_up[place]]:
            set_aside(active, table.turned_up[place], False)
    for index in bits(rivals_of(evaluator)):
        if table.seats[index].aside_beans:
            plant_for_rival(evaluator, table.seats[index])
    changed |= table.listeners[When.HARVEST] | -(
        evaluator.params.read | table.rules.with_ability[Ability.TRIGGERED] != 0
    )
    for index in bits(rivals_of(evaluator) & changed):
        add_up_rival(evaluator, table.seats[index])
    acc = _open(scratch(Accumulator), evaluator)
    note_buildings(acc, view, table)
    keep_part(evaluator.buildings, acc)
    add_up_background(evaluator)
    _add_up_purse(evaluator, evaluator.purse)
    seat = table.seats[view.seat]
    evaluator.spendable, evaluator.affordable = seat.spendable, seat.affordable & ~seat.barred


def open_evaluator(evaluator: Evaluator, table: Table, me: Player, params: Params) -> None:
    start(evaluator, table, me, params, moment_for(table, me.seat))
    survey(evaluator)


@inline
def rivals_of(evaluator: Evaluator) -> int:
    return all_seats(evaluator.game.table) & ~bit(evaluator.observation.seat)


@inline
def own_seat(evaluator: Evaluator) -> Seat:
    return evaluator.game.table.seats[evaluator.observation.seat]


@inline
def own_hand(evaluator: Evaluator) -> Hand:
    return evaluator.game.players[evaluator.observation.seat].hand


@rarely
def plant_for_rival(evaluator: Evaluator, rival: Seat) -> None:
    """By a rule of thumb: what grows already goes first, and the ripest field makes room."""
    game, table = evaluator.game, evaluator.game.table
    while rival.aside_beans:
        bean = next_to_plant(rival)
        while not fields_for(table, rival, bean):
            clear(game, rival, _ripest(table, rival), True)
        fields = fields_for(table, rival, bean)
        field = lowest_bit(fields & ~rival.empty if fields & ~rival.empty else fields)
        for _ in range(rival.aside[bean]):
            plant(game, rival, bean, field, False)
            announce_in_passing(game, When.PLANT, rival.index, bit(bean))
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
def _note_rival(acc: Accumulator, evaluator: Evaluator, rival: Seat) -> None:
    table, me = evaluator.game.table, evaluator.observation.seat
    place = rival.index - me - 1 + (table.players if rival.index < me else 0)
    note_rival(acc, table, rival, place)


@rarely
def add_up_rival(evaluator: Evaluator, rival: Seat) -> None:
    acc = _open(scratch(Accumulator), evaluator)
    _note_rival(acc, evaluator, rival)
    keep_part(evaluator.by_rival[rival.index], acc)
    points = standing(evaluator.game.table, rival) + rival.handicap
    evaluator.unearned[rival.index] = points - cash(rival) - rival.extra


def add_up_background(evaluator: Evaluator) -> None:
    total = load(evaluator.scene.values) + load(evaluator.buildings.values)
    total = total + load(evaluator.yields.values)
    for index in bits(rivals_of(evaluator)):
        total = total + load(evaluator.by_rival[index].values)
    save(evaluator.background.values, total)


@rarely
def _add_up_purse(evaluator: Evaluator, sums: Sums) -> None:
    acc = _open(scratch(Accumulator), evaluator)
    note_purse(acc, evaluator.observation, evaluator.game.table)
    keep_part(sums, acc)


@rarely
def worth(evaluator: Evaluator) -> float:
    """The worth of the copy, in thalers. Beans that are still set aside count for nothing."""
    params, seat, outputs = evaluator.params, own_seat(evaluator), evaluator.outputs.values
    purse = evaluator.purse
    if (
        seat.spendable != evaluator.spendable
        or seat.affordable & ~seat.barred != evaluator.affordable
    ):
        purse = evaluator.changed_purse
        _add_up_purse(evaluator, purse)
    acc = _open(scratch(Accumulator), evaluator)
    add_part(acc, evaluator.background)
    add_part(acc, purse)
    _note_own(acc, evaluator)
    run(evaluator.network, acc.sums, evaluator.outputs)
    own, rivals = evaluator.own + outputs[OWN], evaluator.rivals + outputs[RIVALS]
    return own - params.rivalry * rivals + params.win_worth * as_chance(outputs[WIN])


@inline
def _note_own(acc: Accumulator, evaluator: Evaluator) -> None:
    """The farm and the lead, which are the features that every move changes."""
    table, seat = evaluator.game.table, own_seat(evaluator)
    scored, reading = score(table, seat) + seat.handicap, evaluator.reading
    if reading.in_play:
        scored += reading.yields[seat.index] + imagined_worth(reading, seat)
        scored += in_sight(reading, table, seat.index, own_hand(evaluator))
    best = second = -1e9
    total = 0.0
    for index in bits(rivals_of(evaluator)):
        points = evaluator.unearned[index] + (cash(table.seats[index]) + table.seats[index].extra)
        if reading.in_play:
            points += reading.yields[index] + imagined_worth(reading, table.seats[index])
        best, second, total = max(best, points), max(second, min(best, points)), total + points
    evaluator.rivals = total * table.rules.inverse[table.players - 1]
    evaluator.own = scored + note_farm(acc, evaluator.observation, table, own_hand(evaluator))
    note_lead(acc, evaluator.own - best, evaluator.own - second)


def list_features(evaluator: Evaluator, real: Table, features: Features) -> None:
    """All that are active in the evaluator, for a lesson. The scene is that of the `real` table."""
    acc, table = open_list(scratch(Accumulator), features), evaluator.game.table
    note_scene(acc, evaluator.observation, real)
    note_buildings(acc, evaluator.observation, table)
    note_purse(acc, evaluator.observation, table)
    _note_own(acc, evaluator)
    for rival in bits(rivals_of(evaluator)):
        _note_rival(acc, evaluator, table.seats[rival])
    if evaluator.params.read:
        note_reading(acc, scratch(Reading), evaluator.observation, real, evaluator.params)


class _Front(Record):
    """The start of a `Hand`. No card behind it can come within the network's sight in one step."""

    size: int
    cards: Row[int] = row(24, dtype=np.int8)


class _Head(Record):
    """All of a `Seat` that comes before its fields."""

    contents: Row[int] = row(Seat.offsets["fields"], dtype=np.int8)


class Snapshot(Record):
    """A state of the evaluator to come back to, after any move but the purchase of a card."""

    planted: int
    hand: _Front
    seats: Row[Seat] = row(MAX_PLAYERS)


@rarely
def take_snapshot(evaluator: Evaluator, snapshot: Snapshot) -> None:
    table = evaluator.game.table
    snapshot.planted = table.planted
    copy(snapshot.hand, viewed_as(_Front, own_hand(evaluator)))
    copy_seat(snapshot.seats[evaluator.observation.seat], own_seat(evaluator))
    for index in bits(_earners(evaluator)):
        _copy_all_but_beans(snapshot.seats[index], table.seats[index])


@rarely
def restore(evaluator: Evaluator, snapshot: Snapshot) -> None:
    table = evaluator.game.table
    table.planted = snapshot.planted
    copy(viewed_as(_Front, own_hand(evaluator)), snapshot.hand)
    copy_seat(own_seat(evaluator), snapshot.seats[evaluator.observation.seat])
    for index in bits(_earners(evaluator)):
        _copy_all_but_beans(table.seats[index], snapshot.seats[index])


@inline
def _earners(evaluator: Evaluator) -> int:
    """The rivals who can gain or lose by the player's own moves."""
    table = evaluator.game.table
    listeners = table.listeners[When.HARVEST] | table.listeners[When.PLANT]
    if table.rules.with_ability[Ability.TRIGGERED] and listeners:
        return rivals_of(evaluator)
    return table.listeners[When.HARVEST] & rivals_of(evaluator)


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
        save(target.fired_this_turn, load(source.fired_this_turn))
