"""A position as one player sees it, in the features of the value network.

It has four parts, since a move seldom changes more than one: the scene, the rivals, the player's
purse and the player's farm.
"""

from highbohn_sim.compiled import (
    Codes,
    Record,
    Row,
    bit,
    bits,
    count_bits,
    has,
    inline,
    rarely,
    row,
)
from highbohn_sim.engine.fields import meter_of, metered
from highbohn_sim.engine.harvest import harvestable, payout
from highbohn_sim.engine.market import on_offer, price_for
from highbohn_sim.engine.player import Hand
from highbohn_sim.engine.table import Seat, Table, has_ability, trigger_at
from highbohn_sim.learn import layout
from highbohn_sim.learn.layout import Block
from highbohn_sim.learn.network import Features, note
from highbohn_sim.rules.limits import MAX_KINDS, MAX_THALERS, RANKS
from highbohn_sim.rules.tables import THIRD, Ability
from highbohn_sim.strategy import turns_left

HAND_PLACES = 10  # cards further back are left out
NEAR = 5  # cards in hand that may soon be planted
TIME_STARTS = 1, 3, 6, 11, 18  # turns left at which the next context begins
UNSEEN_LEVELS = 0, 1, 2, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7


class Moment(Codes):
    """The points in a turn at which positions are valued."""

    BEFORE_PLANTING = 0
    BEFORE_TRADING = 1
    BEFORE_DRAWING = 2


class Viewpoint(Record):
    """What stays the same while a player weighs one decision."""

    seat: int
    moment: int
    turns: int  # that are still to start
    wait: int  # turns until its own starts
    context: int
    affordable: int  # the cards that it could pay for before any move
    unseen: Row[int] = row(MAX_KINDS)  # by bean, as a level


def look_around(view: Viewpoint, table: Table, seat: int, hand: Hand, moment: int) -> None:
    view.seat, view.moment, view.turns = seat, moment, int(turns_left(table))
    view.wait = seat - table.active + (table.players if seat <= table.active else 0)
    view.context, view.affordable = 0, table.seats[seat].affordable
    for start in TIME_STARTS:
        view.context += view.turns >= start
    for bean in range(table.rules.kinds):
        view.unseen[bean] = table.unseen[bean]
    for place in range(hand.size):
        view.unseen[hand.cards[place]] -= 1
    for bean in range(table.rules.kinds):
        view.unseen[bean] = UNSEEN_LEVELS[min(view.unseen[bean], len(UNSEEN_LEVELS) - 1)]


def note_scene(features: Features, view: Viewpoint, table: Table) -> None:
    rules, passes = table.rules, max(table.rules.exhaustions - table.exhausted - 1, 0)
    own_turns = (view.turns - view.wait + table.players) // table.players
    note(features, layout.STAGE, view.moment, table.players - view.wait)
    note(features, layout.TURNS_LEFT, view.turns)
    note(features, layout.OWN_TURNS_LEFT, own_turns, view.moment)
    note(features, layout.NEXT_SHUFFLE, table.deck_size // (rules.turn_up + rules.draw), passes)
    for bean in range(rules.kinds):
        note(features, layout.UNSEEN, bean, view.unseen[bean])
        if passes:
            note(features, layout.DISCARDED, bean, table.discard[bean] // 3)


@rarely
def note_rival(features: Features, table: Table, rival: Seat, place: int) -> None:
    """`place` counts from 0 for the rival who plays next after the viewer."""
    cards = on_offer(table, rival)
    for field in bits(rival.owned & ~rival.empty):
        plot = rival.fields[field]
        if plot.stew:
            note(features, layout.RIVAL_STEW, plot.size)
        else:
            buys = cards & table.rules.beans[plot.bean].buys != 0
            pay = payout(table, rival, rival.meter[plot.bean], plot.size)
            note(features, layout.RIVAL_FIELD, plot.bean, plot.size - 1)
            note(features, layout.RIVAL_NEED, need_of(table, rival, field), pay, buys)
    _note_room(features, layout.RIVAL_ROOM, rival)
    note(features, layout.RIVAL_HAND, place, rival.hand_size)
    note(features, layout.RIVAL_BUILDINGS, rival.building_count)
    for card in bits(_with_effects(table, rival)):
        note(features, layout.RIVAL_CARD, card)
    for bean in range(table.rules.kinds):
        if rival.thalers[bean] and cards & table.rules.beans[bean].buys:
            note(features, layout.RIVAL_SAVINGS, bean, rival.thalers[bean] - 1)


@rarely
def note_purse(features: Features, view: Viewpoint, table: Table) -> None:
    seat = table.seats[view.seat]
    cards = on_offer(table, seat)
    note(features, layout.BUILDINGS, seat.building_count)
    note(features, layout.CASH, seat.spendable, has(seat.owned, THIRD))
    for card in bits(_with_effects(table, seat)):
        note(features, layout.CARD, card)
    for ability in bits(seat.abilities):
        note(features, layout.ABILITY, ability)
    for place in range(seat.trigger_count if has_ability(seat, Ability.TRIGGERED) else 0):
        effect = trigger_at(table, seat, place)
        if effect.kind == Ability.TRIGGERED and not 0 < effect.limit <= seat.fired[place]:
            by = effect.by_owner + 2 * effect.by_rival - 1
            note(features, layout.TRIGGER, effect.when, by, effect.action - 1, effect.amount < 0)
    for building_type in range(table.rules.types):
        ranks = cards >> building_type * RANKS & bit(RANKS) - 1
        if ranks:
            first = building_type * RANKS + count_bits((ranks & -ranks) - 1)
            thalers, price = (
                seat.thalers[table.rules.cards[first].coin],
                price_for(table, seat, first),
            )
            note(features, layout.ON_OFFER, building_type, ranks)
            note(features, layout.SAVINGS, building_type, thalers, max(price - 1, 0))
    for card in bits(just_afforded(view, table)):
        note(features, layout.JUST_AFFORDED, card)


def _with_effects(table: Table, seat: Seat) -> int:
    return seat.buildings & ~table.blank & ~table.rules.with_ability[Ability.NONE]


def just_afforded(view: Viewpoint, table: Table) -> int:
    """The cards that the player has had no chance to buy yet."""
    seat = table.seats[view.seat]
    return on_offer(table, seat) & seat.affordable & ~view.affordable


@rarely
def note_farm(features: Features, view: Viewpoint, table: Table, hand: Hand) -> None:
    seat, others = table.seats[view.seat], ~bit(view.seat)
    near, misfit, misfits = _note_hand(features, table, seat, hand)
    ripe, loss = harvestable(seat), 4
    for field in bits(seat.owned & ~seat.empty):
        plot = seat.fields[field]
        if plot.stew:
            note(features, layout.STEW, plot.size)
            continue
        bean, need = plot.bean, need_of(table, seat, field)
        pay = payout(table, seat, seat.meter[bean], plot.size)
        buys = on_offer(table, seat) & table.rules.beans[bean].buys != 0
        note(features, layout.FIELD, bean, plot.size - 1)
        note(features, layout.FIELD_RIVALS, bean, count_bits(table.growers[bean] & others), buys)
        note(features, layout.FIELD_SUPPLY, need, pay, view.unseen[bean])
        note(features, layout.FIELD_HAND, need, pay, near >> 3 * bean & 7)
        is_ripe = has(ripe, field)
        note(features, layout.FIELD_THREAT, need, pay, misfit, is_ripe)
        if buys:
            now, soon = _rank_for(table, seat, bean, pay), _rank_for(table, seat, bean, pay + 1)
            note(features, layout.FIELD_BUYS, bean, now, need and soon > now, max(need - 1, 0))
        if plot.size == 1:
            is_shared = table.growers[bean] & others != 0
            note(features, layout.LONE, bean, not is_ripe, is_shared, near >> 3 * bean & 7)
        if is_ripe and not has(seat.reserved, field):
            loss = min(loss, 0 if plot.size == 1 or not need else 1 + (need < 3) + (need < 2))
    note(features, layout.MISFIT, misfit, loss, view.wait - 1, misfits)
    _note_room(features, layout.ROOM, seat)
    for place in range(seat.stored):
        bean = seat.store[place]
        note(features, layout.STORED, bean, table.growers[bean] & others != 0)


@inline
def _rank_for(table: Table, seat: Seat, bean: int, pay: int) -> int:
    """The rank, from 1, of the best card that so many more thalers of this bean would buy."""
    purse, rank = min(seat.thalers[bean] + pay + seat.discount, MAX_THALERS), 0
    for card in bits(table.rules.beans[bean].affords[purse] & on_offer(table, seat)):
        rank = max(rank, card % RANKS + 1)
    return rank


@inline
def _note_hand(features: Features, table: Table, seat: Seat, hand: Hand) -> tuple[int, int, int]:
    """Of the cards near the front: how many there are of each bean, in three bits each, the
    place of the first that would force a harvest, and how many would."""
    room = count_bits(seat.empty & ~seat.reserved)
    has_room, misfit = room > 0, NEAR
    near = seen = misfits = 0
    note(features, layout.HAND_SIZE, hand.size)
    for place in range(min(hand.size, HAND_PLACES)):
        bean = hand.cards[place]
        is_grown = (seat.growing[bean] | seat.reserved_for[bean] != 0) | (
            (bean == seat.guest) & (seat.hosts != 0)
        )
        is_wanted = table.growers[bean] & ~bit(seat.index) != 0
        follows = has(seen, bean) * (1 + (hand.cards[max(place - 1, 0)] == bean))
        note(features, layout.HAND_BEAN, bean, place)
        note(features, layout.HAND_FIT, place, max(2 * is_grown, has_room), follows, is_wanted)
        note(features, layout.HAND_USE, bean, is_grown, is_wanted)
        near += (place < NEAR) << 3 * bean
        if place < NEAR and not is_grown and not has(seen, bean):
            misfit = min(misfit, NEAR if room else place)
            misfits, room = misfits + (not room), max(room - 1, 0)
        seen |= bit(bean)
    return near, misfit, misfits


@inline
def _note_room(features: Features, block: Block, seat: Seat) -> None:
    plain, larger = ~seat.reserved, seat.owned & ~seat.empty & ~seat.lone
    empty, lone = count_bits(seat.empty & plain), count_bits(seat.lone & plain)
    note(features, block, empty, lone, count_bits(larger & plain))


@inline
def note_lead(features: Features, over_best: float, over_second: float) -> None:
    note(features, layout.LEAD, 0, max(int(over_best + 10.5), 0))
    note(features, layout.LEAD, 1, max(int(over_second + 10.5), 0))


@inline
def need_of(table: Table, seat: Seat, field: int) -> int:
    """The beans that the field lacks to pay more, up to 4, or 0 if it is full."""
    plot = seat.fields[field]
    meter, size = meter_of(seat, plot), plot.size
    now, need = metered(table, meter, size), 1
    for more in range(1, 4):
        need += metered(table, meter, size + more) == now
    return need if size < table.rules.meters[meter].full else 0
