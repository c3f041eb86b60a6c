"""A position as one player sees it, in the features of the value network.

It has five parts, since a move seldom changes more than one: the scene, the rivals, and the
player's buildings, purse and farm.
"""

import numpy as np

from highbohn_sim.compiled import (
    Codes,
    Record,
    Row,
    bit,
    bits,
    count_bits,
    has,
    inline,
    lowest_bit,
    row,
)
from highbohn_sim.compiled.lanes import keep, lanes, only
from highbohn_sim.compiled.vectors import above_zero, load
from highbohn_sim.game.engine.fields import meter_of, metered, payout
from highbohn_sim.game.engine.harvest import harvestable
from highbohn_sim.game.engine.market import on_offer, price_for
from highbohn_sim.game.engine.player import Hand
from highbohn_sim.game.engine.table import Seat, Table, has_ability, trigger_at
from highbohn_sim.game.engine.thalers import buys_up_to
from highbohn_sim.game.rules.limits import MAX_KINDS, MIN_PLAYERS, RANKS
from highbohn_sim.game.rules.tables import MAX_CARDS, NONE, THIRD, Ability, type_of
from highbohn_sim.players.expert import layout
from highbohn_sim.players.expert.layout import Block
from highbohn_sim.players.expert.network import Accumulator, note, note_if
from highbohn_sim.strategy import turns_left

HAND_PLACES = 10  # cards further back are left out
FEW_KINDS = 8
NEAR = 5  # cards in hand that may soon be planted
TIME_STARTS = 1, 3, 6, 11, 18  # turns left at which the next context begins
UNSEEN_STARTS = 1, 2, 3, 5, 7, 10, 14  # cards at which the next level begins
FIRST_RANK = sum(map(bit, range(0, MAX_CARDS, RANKS)))  # a set of cards


class Moment(Codes):
    """The points in a turn at which positions are valued."""

    BEFORE_PLANTING = 0
    BEFORE_TRADING = 1
    BEFORE_DRAWING = 2


class Observation(Record):
    """The facts about a player and the time left that no move of one decision changes."""

    seat: int
    moment: int
    turns: int  # that are still to start
    wait: int  # turns until its own starts
    context: int
    affordable: int  # the cards that it could pay for before any move
    unseen: Row[int] = row(MAX_KINDS)  # by bean, as a level
    # Of the cards that it must read.
    wanted: int  # the set of all cards but those that would only harm it
    promising: int  # the set of those on offer
    promise: Row[int] = row(MAX_CARDS, dtype=np.int8)  # the level of each one's yield


def observe(view: Observation, table: Table, seat: int, hand: Hand, moment: int) -> None:
    view.seat, view.moment, view.turns = seat, moment, int(turns_left(table))
    view.wait = seat - table.active + (table.players if seat <= table.active else 0)
    view.context, view.affordable = 0, table.seats[seat].affordable
    view.wanted, view.promising = -1, 0
    for start in TIME_STARTS:
        view.context += view.turns >= start
    unseen = lanes(table.unseen)
    for place in range(hand.size):
        unseen = unseen - only(hand.cards[place], 1, 0)
    levels = only(0, 0, 0)
    for start in UNSEEN_STARTS:
        levels = levels - (start - 1 - unseen >> 31)
    keep(view.unseen, levels)


@inline
def own_turns(view: Observation, table: Table) -> int:
    return int((view.turns - view.wait + table.players) * table.rules.inverse[table.players] + 1e-9)


@inline
def note_game(acc: Accumulator, block: Block, table: Table) -> None:
    note(acc, block, table.players - MIN_PLAYERS, table.rules.types, table.rules.kinds > FEW_KINDS)


@inline
def note_scene(acc: Accumulator, view: Observation, table: Table) -> None:
    rules, passes = table.rules, max(table.rules.exhaustions - table.exhausted - 1, 0)
    note_game(acc, layout.GAME, table)
    note(acc, layout.STAGE, view.moment, table.players - view.wait)
    note(acc, layout.TURNS_LEFT, view.turns)
    note(acc, layout.OWN_TURNS_LEFT, own_turns(view, table), view.moment)
    note(acc, layout.NEXT_SHUFFLE, table.deck_size // (rules.turn_up + rules.draw), passes)
    for bean in range(rules.kinds):
        note(acc, layout.UNSEEN, bean, view.unseen[bean])
        note_if(passes > 0, acc, layout.DISCARDED, bean, table.discard[bean] // 3)


@inline
def note_rival(acc: Accumulator, table: Table, rival: Seat, place: int) -> None:
    """`place` counts from 0 for the rival who plays next after the viewer."""
    cards = on_offer(table, rival)
    for field in bits(rival.owned & ~rival.empty):
        plot = rival.fields[field]
        if plot.stew:
            note(acc, layout.RIVAL_STEW, plot.size)
        else:
            buys = cards & table.rules.beans[plot.bean].buys != 0
            pay = payout(table, rival, rival.meter[plot.bean], plot.size)
            note(acc, layout.RIVAL_FIELD, plot.bean, plot.size - 1)
            note(acc, layout.RIVAL_NEED, need_of(table, rival, field), pay, buys)
    _note_room(acc, layout.RIVAL_ROOM, rival)
    note(acc, layout.RIVAL_HAND, place, rival.hand_size)
    note(acc, layout.RIVAL_BUILDINGS, rival.building_count)
    for card in bits(with_effects(table, rival)):
        note(acc, layout.RIVAL_CARD, card)
    for bean in bits(above_zero(load(rival.thalers))):
        buys = cards & table.rules.beans[bean].buys != 0
        note_if(buys, acc, layout.RIVAL_SAVINGS, bean, rival.thalers[bean] - 1)


@inline
def note_buildings(acc: Accumulator, view: Observation, table: Table) -> None:
    seat = table.seats[view.seat]
    cards = on_offer(table, seat) & view.wanted
    note(acc, layout.BUILDINGS, seat.building_count)
    for card in bits(with_effects(table, seat)):
        note(acc, layout.CARD, card)
    for ability in bits(seat.abilities):
        note(acc, layout.ABILITY, ability)
    for card in bits(_first_of_each_type(cards)):
        note(acc, layout.ON_OFFER, type_of(card), cards >> type_of(card) * RANKS & bit(RANKS) - 1)


@inline
def note_purse(acc: Accumulator, view: Observation, table: Table) -> None:
    seat = table.seats[view.seat]
    cards = on_offer(table, seat) & view.wanted
    note(acc, layout.CASH, seat.spendable, has(seat.owned, THIRD))
    for place in range(seat.trigger_count if has_ability(seat, Ability.TRIGGERED) else 0):
        effect = trigger_at(table, seat, place)
        if effect.kind == Ability.TRIGGERED and not 0 < effect.limit <= seat.fired[place]:
            by = effect.by_owner + 2 * effect.by_rival - 1
            note(acc, layout.TRIGGER, effect.when, by, effect.action - 1, effect.amount < 0)
    for card in bits(_first_of_each_type(cards)):
        thalers, price = seat.thalers[table.rules.cards[card].coin], price_for(table, seat, card)
        note(acc, layout.SAVINGS, type_of(card), thalers, max(price - 1, 0))
    for card in bits(just_afforded(view, table)):
        note(acc, layout.JUST_AFFORDED, card)
    for card in bits(cards & view.promising):
        note(acc, layout.PROMISE, view.promise[card], missing_for(table, seat, card, 0))


def missing_for(table: Table, seat: Seat, card: int, more: int) -> int:
    """The thalers that the seat would lack for the card, if it had so many more."""
    thalers = seat.thalers[table.rules.cards[card].coin] + more
    return max(price_for(table, seat, card) - thalers, 0)


def _first_of_each_type(cards: int) -> int:
    later = cards << 1 & 0b1110 * FIRST_RANK | cards << 2 & 0b1100 * FIRST_RANK
    return cards & ~(later | cards << 3 & 0b1000 * FIRST_RANK)


def _top_rank(cards: int) -> int:
    """From 1, or 0 if the set is empty."""
    low = (cards != 0) + (cards & 0b1110 * FIRST_RANK != 0)
    return low + (cards & 0b1100 * FIRST_RANK != 0) + (cards & 0b1000 * FIRST_RANK != 0)


def paid_for(table: Table, seat: Seat, bean: int, thalers: int) -> int:
    """The set of cards that the seat could buy with so many more thalers of this bean."""
    purse = buys_up_to(seat, seat.thalers[bean] + thalers)
    return table.rules.beans[bean].affords[purse] & on_offer(table, seat)


def with_effects(table: Table, seat: Seat) -> int:
    return seat.buildings & ~table.blank & ~table.rules.with_ability[Ability.NONE]


def just_afforded(view: Observation, table: Table) -> int:
    """The cards that the player has had no chance to buy yet."""
    seat = table.seats[view.seat]
    return on_offer(table, seat) & view.wanted & seat.affordable & ~view.affordable


@inline
def note_farm(acc: Accumulator, view: Observation, table: Table, hand: Hand) -> int:
    """Return what the fields would pay, which comes up on the way."""
    seat, others = table.seats[view.seat], ~bit(view.seat)
    near, misfit, misfits = _note_hand(acc, table, seat, hand)
    ripe, loss, total = harvestable(seat), 4, 0
    for field in bits(seat.stews):
        size = seat.fields[field].size
        note(acc, layout.STEW, size)
        total += payout(table, seat, seat.stew_meter, size)
    for field in bits(seat.owned & ~seat.empty & ~seat.stews):
        bean, size = seat.fields[field].bean, seat.fields[field].size
        need, pay = (
            need_at(table, seat.meter[bean], size),
            payout(table, seat, seat.meter[bean], size),
        )
        cards = on_offer(table, seat) & view.wanted & table.rules.beans[bean].buys
        rivals, held = count_bits(table.growers[bean] & others), near >> 3 * bean & 7
        is_ripe = has(ripe, field)
        note(acc, layout.FIELD, bean, size - 1)
        note(acc, layout.FIELD_RIVALS, bean, rivals, cards != 0)
        note(acc, layout.FIELD_SUPPLY, need, pay, view.unseen[bean])
        note(acc, layout.FIELD_HAND, need, pay, held)
        note(acc, layout.FIELD_THREAT, need, pay, misfit, is_ripe)
        note_if(size == 1, acc, layout.LONE, bean, not is_ripe, rivals > 0, held)
        if cards:
            now = _top_rank(paid_for(table, seat, bean, pay) & cards)
            soon = _top_rank(paid_for(table, seat, bean, pay + 1) & cards)
            note(acc, layout.FIELD_BUYS, bean, now, (need > 0) & (soon > now), max(need - 1, 0))
            for card in bits(cards & view.promising):
                missing = missing_for(table, seat, card, pay)
                note(acc, layout.FIELD_PROMISE, view.promise[card], missing, need)
        its_loss = ((size > 1) & (need > 0)) * (1 + (need < 3) + (need < 2))
        loss = min(loss, its_loss if has(ripe & ~seat.reserved, field) else loss)
        total += pay
    note(acc, layout.MISFIT, misfit, loss, view.wait - 1, misfits)
    _note_room(acc, layout.ROOM, seat)
    for place in range(seat.stored):
        bean = seat.store[place]
        note(acc, layout.STORED, bean, table.growers[bean] & others != 0)
    return total


@inline
def _note_hand(acc: Accumulator, table: Table, seat: Seat, hand: Hand) -> tuple[int, int, int]:
    """Of the cards near the front: how many there are of each bean, in three bits each, the
    place of the first that would force a harvest, and how many would."""
    room, guest = count_bits(seat.empty & ~seat.reserved), seat.guest if seat.hosts else NONE
    near = seen = newcomers = 0
    before = NONE
    note(acc, layout.HAND_SIZE, hand.size)
    for place in range(min(hand.size, HAND_PLACES)):
        bean = hand.cards[place]
        is_grown = (seat.growing[bean] | seat.reserved_for[bean] != 0) | (bean == guest)
        is_wanted = table.growers[bean] & ~bit(seat.index) != 0
        follows = has(seen, bean) + (bean == before)
        note(acc, layout.HAND_BEAN, bean, place)
        note(acc, layout.HAND_FIT, place, max(2 * is_grown, room > 0), follows, is_wanted)
        note(acc, layout.HAND_USE, bean, is_grown, is_wanted)
        near += (place < NEAR) << 3 * bean
        newcomers |= (is_grown + follows == 0) << place
        seen, before = seen | bit(bean), bean
    misfits = newcomers & bit(NEAR) - 1
    for _ in range(room):
        misfits &= misfits - 1
    return near, lowest_bit(misfits | bit(NEAR)), count_bits(misfits)


@inline
def _note_room(acc: Accumulator, block: Block, seat: Seat) -> None:
    plain, larger = ~seat.reserved, seat.owned & ~seat.empty & ~seat.lone
    empty, lone = count_bits(seat.empty & plain), count_bits(seat.lone & plain)
    note(acc, block, empty, lone, count_bits(larger & plain))


@inline
def note_lead(acc: Accumulator, over_best: float, over_second: float) -> None:
    note(acc, layout.LEAD, 0, max(int(over_best + 10.5), 0))
    note(acc, layout.LEAD, 1, max(int(over_second + 10.5), 0))


@inline
def need_of(table: Table, seat: Seat, field: int) -> int:
    """The beans that the field lacks to pay more, up to 4, or 0 if it is full."""
    return need_at(table, meter_of(seat, seat.fields[field]), seat.fields[field].size)


@inline
def need_at(table: Table, meter: int, size: int) -> int:
    now = metered(table, meter, size)
    need = 1 + (metered(table, meter, size + 1) == now) + (metered(table, meter, size + 2) == now)
    need += metered(table, meter, size + 3) == now
    return need * (size < table.rules.meters[meter].full)
