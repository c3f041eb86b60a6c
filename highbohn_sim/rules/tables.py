"""A rule set as the numbers that compiled code reads. Beans, types and cards are indices here."""

import numpy as np

from highbohn_sim.compiled import Codes, Record, Row, row
from highbohn_sim.rules.limits import (
    MAX_DECK,
    MAX_KINDS,
    MAX_STEP,
    MAX_THALERS,
    MAX_TYPES,
    RANKS,
)

NONE = -1
MAX_CARDS = MAX_TYPES * RANKS
MAX_METERS = MAX_KINDS + MAX_CARDS
FIRST, SECOND, THIRD = 0, 1, 2


class Ability(Codes):
    NONE = 0
    THIRD_FIELD_PRICE = 1
    BEANOMETER = 2
    EXTRA_FIELD = 3
    CASH_BONUS = 4
    PEEK = 5
    ORDER_DRAW = 6
    REORDER = 7
    GUEST = 8
    PLANT_LIMIT = 9
    HARVEST_BONUS = 10
    STEW = 11
    STORE = 12
    NO_PROTECTION = 13
    HARVEST_TOLL = 14
    CLOSE_TYPE = 15
    STEW_TOLL = 16
    END_BONUS = 17


class TieBreak(Codes):
    CARDS_IN_HAND = 0
    SHARED = 1
    LATER_SEAT = 2


class Bean(Record, sealed=True):
    count: int
    buys: int  # the set of cards that are paid for in this bean
    affords: Row[int] = row(MAX_THALERS + 1, dtype=np.int64)  # by thalers held: a set of cards


class Meter(Record, sealed=True):
    """A beanometer. The first ones are the beans' own, in the beans' order."""

    pays: Row[int] = row(MAX_STEP + 1, dtype=np.int8)  # by beans in the field
    full: int  # the size at which it stops rising


class Card(Record, sealed=True):
    """A building card. Its index is `type * RANKS + rank - 1`."""

    type: int
    coin: int  # the bean that pays for it
    price: int
    ability: int
    # The ability's figures, where it has them.
    bean: int
    meter: int
    field: int
    hosts: int
    thalers: int
    cards: int
    every: int
    worth: int
    unprotected: bool


class Rules(Record, sealed=True):
    """A rule set at one table size."""

    players: int
    kinds: int  # the commonest bean comes first
    types: int
    deck_size: int
    all_cards: int
    hand_size: int
    plant_limit: int
    turn_up: int
    draw: int
    exhaustions: int
    supply: int
    third_field_price: int
    third_field_from_start: bool
    one_field_per_kind: bool
    guests_pay_first: bool
    tie_break: int

    gifts: bool
    two_for_one: bool
    favours_active: bool
    favours_partner: bool
    max_deals: int

    bonus: Row[int] = row(MAX_TYPES + 2)  # by buildings owned
    with_ability: Row[int] = row(len(Ability), dtype=np.int64)  # by ability: a set of cards
    beans: Row[Bean] = row(MAX_KINDS)
    meters: Row[Meter] = row(MAX_METERS)
    cards: Row[Card] = row(MAX_CARDS)
    inverse: Row[float] = row(MAX_DECK + 1)  # 1 / n, since dividing is slow


def cards_of_type(building_type: int) -> int:
    """The set of a type's cards."""
    return 0b1111 << building_type * RANKS


def type_of(card: int) -> int:
    return card >> 2
