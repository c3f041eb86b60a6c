"""Answers to the questions that strategies usually ask. All of it is public knowledge."""

from highbohn_sim.compiled import (
    Codes,
    Row,
    bit,
    bits,
    copy,
    count_bits,
    has,
    inline,
    lowest_bit,
    row,
    scratch,
)
from highbohn_sim.compiled.lanes import lanes, total
from highbohn_sim.game.engine.chance import random_below, random_fraction
from highbohn_sim.game.engine.fields import meter_of, payout
from highbohn_sim.game.engine.player import Player, as_parent
from highbohn_sim.game.engine.scoring import standing
from highbohn_sim.game.engine.table import Seat, Table
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.game.rules.tables import NONE, Rules, cards_of_type, type_of

# Of the cards in the deck and the discard pile, about this share is in the next deck.
RECYCLED = 0.8


class Stage(Codes):
    """The thirds of a game, as `stage` gives them."""

    EARLY = 0
    MIDDLE = 1
    LATE = 2


def my_seat(table: Table, me: Player) -> Seat:
    """What everyone can see of me."""
    return table.seats[me.seat]


def field_pays(table: Table, seat: Seat, field: int, more: int = 0) -> int:
    """The thalers that this field would pay its owner, with `more` beans on it."""
    plot = seat.fields[field]
    return payout(table, seat, meter_of(seat, plot), plot.size + more) if plot.size else 0


def beans_pay(table: Table, seat: Seat, bean: int, count: int) -> int:
    """The thalers that a field of `count` such beans would pay this seat."""
    return payout(table, seat, seat.meter[bean], max(count, 0))


def grows(seat: Seat, bean: int) -> bool:
    """Whether the seat has a field of this bean."""
    return seat.growing[bean] != 0


def rivals_growing(table: Table, me: Player, bean: int) -> int:
    """How many other players have a field of this bean."""
    return count_bits(table.growers[bean] & ~bit(me.seat))


def in_hand(me: Player, bean: int) -> int:
    """How many of these beans I hold."""
    count = 0
    for place in range(me.hand.size):
        count += me.hand.cards[place] == bean
    return count


def unseen(table: Table, me: Player, bean: int) -> int:
    """How many of these beans are in the deck or in other players' hands."""
    return table.unseen[bean] - in_hand(me, bean)


def price(table: Table, card: int) -> int:
    """What the card costs."""
    return table.rules.cards[card].price


def owns(seat: Seat, card: int) -> bool:
    """Whether the seat has bought this card."""
    return has(seat.buildings, card)


def cheapest(table: Table, cards: int) -> int:
    """The card of the lowest price in a set, or NONE if it is empty."""
    best = NONE
    for card in bits(cards):
        if best == NONE or price(table, card) < price(table, best):
            best = card
    return best


def dearest(table: Table, cards: int) -> int:
    """The card of the highest price in a set, or NONE if it is empty."""
    best = NONE
    for card in bits(cards):
        if best == NONE or price(table, card) >= price(table, best):
            best = card
    return best


def cards_a_turn(rules: Rules) -> int:
    """How many cards leave the deck in a turn, without any building."""
    return rules.turn_up + rules.draw * (rules.players if rules.everyone_draws else 1)


@inline
def turns_left(table: Table) -> float:
    """About how many turns will start after this one. It is exact in the last pass."""
    if table.ending:
        return 0.0
    if table.last_turn:
        return float(table.last_turn - table.turn)
    rules = table.rules
    per_turn = cards_a_turn(rules)
    draw = per_turn - rules.turn_up
    to_come = 0.0 + table.deck_size
    passes = rules.exhaustions - table.exhausted - 1
    if passes:
        to_come += passes * RECYCLED * (table.deck_size + total(lanes(table.discard)))
    to_come -= (rules.turn_up if table.phase < 2 else 0) + (draw if table.phase < 4 else 0)
    turns = int(max(to_come + per_turn - 1, 0.0) * rules.inverse[per_turn] + 1e-9)
    if rules.equal_turns:
        turns += table.players - 1 - (table.active + turns) % table.players
    return float(turns)


def leader(table: Table, me: Player) -> int:
    """The rival who would score most if every field were harvested now."""
    best, most = NONE, -1e18
    for step in range(1, table.players):
        rival = (me.seat + step) % table.players
        points = standing(table, table.seats[rival]) + table.seats[rival].handicap
        if points > most:
            best, most = rival, points
    return best


def chance(me: Player) -> float:
    """A random number from 0 up to 1, from my own seeded stream."""
    return random_fraction(me.chance)


def pick(me: Player, members: int) -> int:
    """A random member of a set, or NONE if it is empty."""
    skip = random_below(me.chance, count_bits(members))
    for member in bits(members):
        if not skip:
            return member
        skip -= 1
    return NONE


def first(members: int) -> int:
    """The smallest member of a set, or NONE if it is empty."""
    return lowest_bit(members) if members else NONE


def set_of(member: int) -> int:
    """The set that holds only `member`. It is empty for NONE, which names what the rules lack."""
    return 0 if member < 0 else bit(member)


def cards_of(building_type: int) -> int:
    """The set of a type's cards. It is empty for NONE."""
    return 0 if building_type < 0 else cards_of_type(building_type)


def cards_with(table: Table, ability: int) -> int:
    """The set of cards that have this kind of ability."""
    return table.rules.with_ability[ability] & ~table.blank


def rest_of_types(cards: int) -> int:
    """The other cards of these cards' types. Buying one of them rules these out."""
    rest = 0
    for card in bits(cards):
        rest |= cards_of_type(type_of(card))
    return rest & ~cards


class _OpenSeat(Seat, sealed=False):
    """A seat that may be changed even when a user's hook is the caller."""


class _AlteredTable(Table):
    seats: Row[_OpenSeat] = row(MAX_PLAYERS)  # type: ignore[assignment]


def as_parent_without(table: Table, me: Player, cards: int) -> int:
    """The parent's answer if this set of cards were not on offer to me."""
    if not cards & ~table.seats[me.seat].barred:
        return as_parent(table, me)
    altered = scratch(_AlteredTable)
    copy(altered, table)
    altered.seats[me.seat].barred |= cards
    return as_parent(altered, me)
