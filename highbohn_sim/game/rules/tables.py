"""A rule set as the numbers that compiled code reads. Beans, types and cards are indices here."""

import numpy as np

from highbohn_sim.compiled import Codes, Record, Row, row
from highbohn_sim.game.rules.limits import (
    MAX_CARD_METERS,
    MAX_DECK,
    MAX_EFFECTS,
    MAX_KINDS,
    MAX_PLAYERS,
    MAX_STEP,
    MAX_THALERS,
    MAX_TYPES,
    RANKS,
)

NONE = -1
MAX_CARDS = MAX_TYPES * RANKS
MAX_METERS = MAX_KINDS + MAX_CARD_METERS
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
    EXTRA_DRAW = 18
    EXTRA_TURN_UP = 19
    DISCOUNT = 20
    TRIGGERED = 21  # any effect that is written with `when`


class When(Codes):
    ALWAYS = 0  # a standing effect
    BOUGHT = 1
    TURN_START = 2
    HARVEST = 3
    TRADE = 4
    GIFT = 5
    PURCHASE = 6
    RESHUFFLE = 7
    END = 8
    PLANT = 9
    TURN_END = 10


class Action(Codes):
    NONE = 0
    SCORE = 1
    TAKE = 2
    DRAW = 3
    CLOSE_TYPE = 4
    PAY = 5
    DISCARD = 6
    STEAL = 7
    KEEP = 8


class To(Codes):
    """Whom an action befalls."""

    OWNER = 0
    ACTOR = 1
    RIVALS = 2
    LEADER = 3


class Per(Codes):
    NONE = 0
    BUILDING = 1
    FIELD = 2
    THALER = 3
    HAND_CARD = 4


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
    points: int
    ability: int  # the kind of its first effect
    effects: int  # how many it has


class Effect(Record, sealed=True):
    """One line of a card. Figures that it does not use are 0, or NONE for the bean."""

    kind: int
    when: int
    bean: int  # the first, if it lists several
    beans: int  # the set of those that it lists, or of all
    # A standing effect.
    meter: int
    field: int
    hosts: int
    thalers: int
    cards: int
    worth: int
    min_price: int
    unprotected: bool
    # A triggered effect.
    by_owner: bool
    by_rival: bool
    min_beans: int
    min_thalers: int
    limit: int
    per_turn: int
    action: int
    to: int
    amount: int
    per: int
    every: int


class Rules(Record, sealed=True):
    """A rule set at one table size."""

    players: int
    kinds: int  # the commonest bean comes first
    types: int
    deck_size: int
    all_cards: int
    hand_size: int  # the largest that is dealt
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
    equal_turns: bool
    everyone_draws: bool
    has_half_points: bool

    gifts: bool
    two_for_one: bool
    favours_active: bool
    favours_partner: bool
    has_deal_effects: bool  # some card waits for a trade or a gift
    max_deals: int

    bonus: Row[int] = row(MAX_TYPES + 2)  # by buildings owned
    with_ability: Row[int] = row(len(Ability), dtype=np.int64)  # by ability: a set of cards
    acting_at: Row[int] = row(len(When), dtype=np.int64)  # by moment: a set of cards
    hands: Row[int] = row(MAX_PLAYERS)  # by seat
    handicaps: Row[float] = row(MAX_PLAYERS)
    beans: Row[Bean] = row(MAX_KINDS)
    meters: Row[Meter] = row(MAX_METERS)
    cards: Row[Card] = row(MAX_CARDS)
    inverse: Row[float] = row(MAX_DECK + 1)  # 1 / n, since dividing is slow
    effects: Row[Row[Effect]] = row(MAX_CARDS, MAX_EFFECTS)  # by card


def cards_of_type(building_type: int) -> int:
    """The set of a type's cards."""
    return 0b1111 << building_type * RANKS


def type_of(card: int) -> int:
    return card >> 2
