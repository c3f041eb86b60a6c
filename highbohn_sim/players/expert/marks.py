"""Taking moves on a sketch back. A seat is large, so only what a move can change is copied."""

import numpy as np

from highbohn_sim.compiled import Record, Row, bit, bits, copy, inline, rarely, row
from highbohn_sim.compiled.calls import viewed_as
from highbohn_sim.compiled.vectors import load, save
from highbohn_sim.engine.table import has_ability
from highbohn_sim.players.expert.sketch import Sketch, own_hand, own_seat
from highbohn_sim.rules.limits import MAX_PLAYERS
from highbohn_sim.rules.tables import THIRD, Ability, When
from highbohn_sim.strategy import Seat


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
