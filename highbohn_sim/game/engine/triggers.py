"""Triggered effects: who hears of a moment, in which order, and what their cards then do.

What an effect does is never announced, so it sets off no other effect.
"""

from highbohn_sim.compiled import (
    Record,
    bit,
    count_bits,
    has,
    inline,
    lowest_bit,
    rarely,
    scratch,
    wipe,
)
from highbohn_sim.game.engine.deck import draw_card, exhaust
from highbohn_sim.game.engine.events import EventKind, count_use, record
from highbohn_sim.game.engine.game import Game, Step
from highbohn_sim.game.engine.table import Field, Seat, Table, card_of_trigger, trigger_at
from highbohn_sim.game.engine.thalers import cash, gain, gain_locked
from highbohn_sim.game.rules.tables import NONE, Ability, Action, Effect, Per, When


class Moment(Record):
    """Something that a player has just done."""

    when: int
    actor: int
    actors: int  # a set of seats, since both sides make a trade
    beans: int  # the set of beans that it concerns
    thalers: int  # a harvest's yield, or the price paid
    card: int  # that was bought
    # A harvest.
    field: int
    size: int
    taken: int  # how many of its cards have become thalers
    coins: int  # the set of a stew's thalers that are still the harvester's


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


@rarely
def fire(game: Game, moment: Moment) -> None:
    """The tolls go first, from the active player. The rest start with the player who acted."""
    for turn in range(2):
        is_toll = turn == 0
        first = game.table.active if is_toll else moment.actor
        seats = game.table.listeners[moment.when]
        while seats:
            onwards = seats >> first << first
            seat = game.table.seats[lowest_bit(onwards if onwards else seats)]
            seats &= ~bit(seat.index)
            for place in range(seat.trigger_count):
                effect = trigger_at(game.table, seat, place)
                if effect.when == moment.when and _is_toll(effect) == is_toll:
                    _try(game, seat, place, effect, moment)


def _is_toll(effect: Effect) -> bool:
    return effect.kind == Ability.HARVEST_TOLL or effect.kind == Ability.STEW_TOLL


def _try(game: Game, seat: Seat, place: int, effect: Effect, moment: Moment) -> None:
    card = card_of_trigger(seat, place)
    is_spent = effect.limit > 0 and seat.fired[place] >= effect.limit
    if (
        not is_spent
        and _holds(seat, card, effect, moment)
        and _act(game, seat, card, effect, moment)
    ):
        seat.fired[place] += effect.limit > 0
        count_use(game, seat, card)


def _holds(seat: Seat, card: int, effect: Effect, moment: Moment) -> bool:
    if moment.when == When.BOUGHT or moment.when == When.END:
        return moment.when == When.END or (card == moment.card and seat.index == moment.actor)
    by_owner = effect.by_owner and has(moment.actors, seat.index)
    return (
        (by_owner or (effect.by_rival and moment.actors & ~bit(seat.index) != 0))
        and (effect.bean == NONE or has(moment.beans, effect.bean))
        and moment.size >= effect.min_beans
        and moment.thalers >= effect.min_thalers
        and card != moment.card
        and (effect.kind != Ability.STEW_TOLL or moment.coins != 0)
    )


def amount_of(seat: Seat, effect: Effect, picked_up: bool = False) -> int:
    """A front card that is `picked_up` belongs to the hand until it is planted."""
    count = 1
    if effect.per == Per.BUILDING:
        count = seat.building_count
    elif effect.per == Per.FIELD:
        count = count_bits(seat.owned)
    elif effect.per == Per.THALER:
        count = cash(seat)
    elif effect.per == Per.HAND_CARD:
        count = seat.hand_size + picked_up
    return effect.amount * (count // effect.every)


@rarely
def _act(game: Game, seat: Seat, card: int, effect: Effect, moment: Moment) -> bool:
    """Return whether it made a difference. Points at the end are the scoring's business."""
    table = game.table
    picked_up = table.phase == 1 and table.bean != NONE and table.planter == seat.index
    amount, acted = amount_of(seat, effect, picked_up), False
    if effect.action == Action.CLOSE_TYPE:
        game.window.namer = bit(seat.index)
    elif effect.action == Action.SCORE:
        acted = amount != 0 and moment.when != When.END
        if acted:
            seat.extra += amount
            record(game, EventKind.POINTS, seat.index, card, amount)
    elif effect.action == Action.DRAW:
        acted = _draw(game, seat, card, amount)
    elif moment.when == When.HARVEST:
        for _ in range(min(amount, moment.size)):
            acted |= _take_from_harvest(game, seat, card, moment)
    else:
        acted = _take_discards(game, seat, card, amount)
    return acted


def _draw(game: Game, seat: Seat, card: int, count: int) -> bool:
    table, before = game.table, seat.hand_size
    while seat.hand_size < before + count and table.deck_size:
        draw_card(game, seat, card)
        if not table.deck_size:
            exhaust(game)
    if game.step == Step.TRADE and table.rules.max_deals:
        game.talks.to_quote |= bit(seat.index)
    return seat.hand_size > before


def _take_discards(game: Game, seat: Seat, card: int, count: int) -> bool:
    for taken in range(count):
        bean = _most_discarded(game.table)
        if bean == NONE:
            return taken > 0
        gain(game, seat, bean, 1)
        record(game, EventKind.TAKE, seat.index, card, bean)
    return count > 0


def _take_from_harvest(game: Game, seat: Seat, card: int, moment: Moment) -> bool:
    table = game.table
    harvester = table.seats[moment.actor]
    if not moment.beans:
        return _take_from_stew(game, seat, harvester, card, moment)
    plot = harvester.fields[moment.field]
    is_guest = guests_among(table, plot, moment.taken + 1) > guests_among(table, plot, moment.taken)
    bean = plot.guest if is_guest else plot.bean
    if moment.taken == plot.size or not table.discard[bean]:  # an effect's draw may have reshuffled
        return False
    moment.taken += 1
    gain(game, seat, bean, 1)
    record(game, EventKind.TOLL, seat.index, harvester.index, card, bean)
    return True


def _take_from_stew(game: Game, seat: Seat, harvester: Seat, card: int, moment: Moment) -> bool:
    if not moment.coins:
        return False
    bean = lowest_bit(moment.coins)
    moment.coins &= ~bit(bean)
    gain_locked(harvester, bean, -1)
    gain_locked(seat, bean, 1)
    record(game, EventKind.TOLL, seat.index, harvester.index, card, bean)
    return seat.index != harvester.index


def _most_discarded(table: Table) -> int:
    best, most = NONE, 0
    for bean in range(table.rules.kinds):
        if table.discard[bean] > most:
            best, most = bean, table.discard[bean]
    return best


def guests_among(table: Table, plot: Field, thalers: int) -> int:
    """How many of the first `thalers` cards to leave a mixed field are guests."""
    if table.rules.guests_pay_first:
        return min(thalers, plot.guests)
    return max(thalers - (plot.size - plot.guests), 0)
