"""Triggered effects: who hears of a moment, in which order, and whom their cards then act on.

What an effect does is never announced, so it sets off no other effect.
"""

from highbohn_sim.compiled import (
    bit,
    has,
    inline,
    lowest_bit,
    rarely,
    scratch,
    wipe,
)
from highbohn_sim.game.engine.actions import Moment, act
from highbohn_sim.game.engine.events import count_use
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.points import amount_of, leading_rival
from highbohn_sim.game.engine.table import (
    Seat,
    Table,
    all_seats,
    card_of_trigger,
    next_seat,
    trigger_at,
)
from highbohn_sim.game.rules.tables import NONE, Ability, Effect, To, When


def moment_of(moment: Moment, when: int, actor: int) -> None:
    wipe(moment)
    moment.when, moment.actor, moment.actors, moment.card = when, actor, bit(actor), NONE


@inline
def announce(game: Game, when: int, actor: int) -> None:
    """For a moment about which there is no more to say."""
    if game.table.listeners[when]:
        moment = scratch(Moment)
        moment_of(moment, when, actor)
        fire(game, moment)


@inline
def announce_in_passing(game: Game, when: int, actor: int, beans: int) -> None:
    """For a moment after which the turn goes straight on, with no chance to harvest or buy."""
    if game.table.listeners[when]:
        _fire_in_passing(game, when, actor, beans)


@rarely
def _fire_in_passing(game: Game, when: int, actor: int, beans: int) -> None:
    moment = scratch(Moment)
    moment_of(moment, when, actor)
    moment.beans = beans
    fire(game, moment)
    game.window.to_harvest = game.window.to_buy = 0


@inline
def reset_turn_counts(table: Table) -> None:
    if table.has_turn_counts:
        table.has_turn_counts = False
        for index in range(table.players):
            wipe(table.seats[index].fired_this_turn)


@rarely
def fire(game: Game, moment: Moment) -> None:
    """The tolls go first, from the active player. The rest start with the player who acted."""
    for turn in range(2):
        tolls = turn == 0
        first = game.table.active if tolls else moment.actor
        seats = game.table.listeners[moment.when]
        while seats:
            onwards = seats >> first << first
            seat = game.table.seats[lowest_bit(onwards if onwards else seats)]
            seats &= ~bit(seat.index)
            for place in range(seat.trigger_count):
                effect = trigger_at(game.table, seat, place)
                if effect.when == moment.when and is_toll(effect) == tolls:
                    _try(game, seat, place, effect, moment)


def is_toll(effect: Effect) -> bool:
    return effect.kind == Ability.HARVEST_TOLL or effect.kind == Ability.STEW_TOLL


def _try(game: Game, seat: Seat, place: int, effect: Effect, moment: Moment) -> None:
    card = card_of_trigger(seat, place)
    if is_spent(seat, place, effect) or not holds(seat, card, effect, moment):
        return
    table, acted, index = game.table, False, seat.index
    picked_up = table.phase == 1 and table.bean != NONE and table.planter == seat.index
    amount = amount_of(seat, effect, picked_up)
    targets = targets_of(table, seat.index, effect, moment.actors)
    for _ in range(table.players):
        if has(targets, index):
            acted |= act(game, seat, table.seats[index], card, effect, amount, moment)
        index = next_seat(table, index)
    if acted:
        seat.fired[place] += effect.limit > 0
        seat.fired_this_turn[place] += effect.per_turn > 0
        table.has_turn_counts |= effect.per_turn > 0
        count_use(game, seat, card)


def is_spent(seat: Seat, place: int, effect: Effect) -> bool:
    """Whether the seat's effect at this place has reached its limit, for the game or this turn."""
    in_game = 0 < effect.limit <= seat.fired[place]
    return in_game or 0 < effect.per_turn <= seat.fired_this_turn[place]


def actors_heard(owner: int, effect: Effect, actors: int) -> int:
    """Those of a set of seats whose deeds the effect waits for."""
    return actors & (bit(owner) * effect.by_owner | ~bit(owner) * effect.by_rival)


def targets_of(table: Table, owner: int, effect: Effect, actors: int) -> int:
    """The set of seats that the effect's action befalls."""
    if effect.to == To.ACTOR:
        return actors_heard(owner, effect, actors)
    if effect.to == To.RIVALS:
        return all_seats(table) & ~bit(owner)
    return bit(leading_rival(table, owner) if effect.to == To.LEADER else owner)


def holds(seat: Seat, card: int, effect: Effect, moment: Moment) -> bool:
    """Whether the moment meets the conditions of the seat's effect."""
    if moment.when == When.BOUGHT or moment.when == When.END:
        return moment.when == When.END or (card == moment.card and seat.index == moment.actor)
    return (
        actors_heard(seat.index, effect, moment.actors) != 0
        and (effect.bean == NONE or moment.beans & effect.beans != 0)
        and moment.size >= effect.min_beans
        and moment.thalers >= effect.min_thalers
        and card != moment.card
        and (effect.kind != Ability.STEW_TOLL or moment.coins != 0)
    )
