"""What everyone at the table can see. Sets of seats, fields, beans and cards are bit masks."""

import numpy as np

from highbohn_sim.compiled import Codes, Record, Row, bit, has, link, lowest_bit, row, vector_row
from highbohn_sim.game.rules.limits import (
    MAX_EFFECTS,
    MAX_FIELDS,
    MAX_KINDS,
    MAX_PLAYERS,
    MAX_STORE,
    MAX_TURNED_UP,
    MAX_TYPES,
)
from highbohn_sim.game.rules.tables import Ability, Effect, Rules, When

ABILITIES = len(Ability)


class Decision(Codes):
    """What a player can be asked. Each is the name of a strategy's hook."""

    HARVEST = 0
    BUY = 1
    PAY = 2
    NAME_TYPE = 3
    BURY = 4
    REORDER = 5
    PLANT_MORE = 6
    NEXT_BEAN = 7
    MAKE_ROOM = 8  # a forced harvest: a bean must be planted, and fits no field
    PLACE = 9
    QUOTE = 10
    ACCEPT = 11
    ORDER_DRAW = 12


YES_OR_NO = Decision.BURY, Decision.PLANT_MORE, Decision.ACCEPT


class Ending(Codes):
    NOT_YET = 0
    LAST_TURN = 1  # the deck has run out for good
    LAST_CALL = 2  # each player may harvest and buy once more
    LAST_ROUND = 3  # the fields are gone, and each player may buy once more
    OVER = 4


class Field(Record, sealed=True):
    size: int
    bean: int  # meaningless if the field is empty or a stew
    guests: int  # how many of its cards are guests (soy, by the 2 Farm)
    guest: int
    stew: int  # the set of beans in a stew, else 0


class Seat(Record, sealed=True):
    """All that is known of one player."""

    index: int
    hand_size: int

    # Sets of fields.
    owned: int
    empty: int
    reserved: int  # for one kind of bean only
    lone: int  # with exactly one bean
    stews: int
    hosts: int  # that could take a guest
    full: int  # that more beans would not make pay more

    spendable: int
    locked: int
    buildings: int  # a set of cards
    building_count: int
    building_points: int
    extra: int  # the points that its effects have scored so far
    handicap: float
    affordable: int  # the cards for which it has enough thalers
    within_reach: int  # at least those for which one harvest would give it enough
    barred: int  # the cards that it may not buy, even if they are for sale

    # What its buildings change.
    abilities: int
    third_field_price: int
    plant_limit: int
    draw: int
    turn_up: int
    discount: int
    floored_discount: int  # the part of it that takes no price below...
    min_price: int  # ...this
    tipi_every: int  # of its latest cash bonus
    store_room: int
    guest: int
    host_beans: int
    stew_meter: int
    bonus_harvest: int  # a harvest worth this much...
    bonus_pays: int  # ...pays this instead
    unprotected: int  # a set of beans

    stored: int
    aside_beans: int  # the set of beans that it has set aside
    vetoes: int  # the deals that it has turned down in this game
    imagined: int  # in a sketch: the cards that effects would have added to its hand, or taken

    # By bean.
    growing: Row[int] = row(MAX_KINDS, dtype=np.int16)  # a set of fields, without stews
    reserved_for: Row[int] = row(MAX_KINDS, dtype=np.int16)  # a set of fields
    meter: Row[int] = row(MAX_KINDS, dtype=np.int8)
    thalers: Row[int] = row(MAX_KINDS, dtype=np.int16)
    aside: Row[int] = row(MAX_KINDS, dtype=np.int8)
    aside_from_store: Row[int] = row(MAX_KINDS, dtype=np.int8)

    fields: Row[Field] = row(MAX_FIELDS)
    store: Row[int] = row(MAX_STORE, dtype=np.int8)
    locked_thalers: Row[int] = row(MAX_KINDS, dtype=np.int16)  # by bean
    card_with: Row[int] = row(ABILITIES, dtype=np.int8)  # by ability

    bought: Row[int] = row(MAX_TYPES, dtype=np.int8)  # its cards in the order of purchase

    # Its triggered effects in the order of purchase, each as `card * MAX_EFFECTS + line`.
    trigger_count: int
    triggers: Row[int] = row(MAX_TYPES * MAX_EFFECTS, dtype=np.int16)
    fired: Row[int] = row(MAX_TYPES * MAX_EFFECTS, dtype=np.int8)  # where there is a limit
    fired_this_turn: Row[int] = row(MAX_TYPES * MAX_EFFECTS, dtype=np.int8)  # the same for a turn


class Table(Record, sealed=True):
    rules: Rules = link()
    players: int
    active: int
    turn: int
    phase: int  # 0 just before the turn
    ending: int
    last_turn: int  # with equal turns, once the final exhaustion has fixed it
    decision: int
    decider: int
    bean: int  # the bean that is being planted, or NONE
    planter: int
    may_store: bool  # whether that bean is allowed in a store
    planted: int  # in this phase 1

    deck_size: int
    full_deck: int  # its size when it was last shuffled
    exhausted: int
    unseen_total: int
    unseen: Row[int] = vector_row(MAX_KINDS)  # by bean: in the deck or in a hand
    discard: Row[int] = row(MAX_KINDS)  # by bean
    growers: Row[int] = row(MAX_KINDS)  # by bean: a set of seats
    holders: Row[int] = row(MAX_KINDS)  # by bean: the set of seats with such thalers to spend

    turned_up_count: int
    turned_up: Row[int] = row(MAX_TURNED_UP, dtype=np.int8)

    for_sale: int
    blank: int  # cards whose text is struck out for an experiment
    closing: int  # cards that leave the game once the others have had their chance
    sold: Row[int] = row(MAX_TYPES, dtype=np.int8)  # by type
    listeners: Row[int] = row(len(When), dtype=np.int8)  # by moment: seats with an effect then
    has_turn_counts: bool  # whether any seat's `fired_this_turn` holds anything
    own_markets: bool  # for an experiment: a card that is bought stays for sale to the others

    seats: Row[Seat] = row(MAX_PLAYERS)


def next_seat(table: Table, seat: int) -> int:
    return seat + 1 if seat + 1 < table.players else 0


def all_seats(table: Table) -> int:
    return bit(table.players) - 1


def partners_of(table: Table, seat: int) -> int:
    """The set of seats with which this one may deal in this turn."""
    return all_seats(table) & ~bit(seat) if seat == table.active else bit(table.active)


def first_in_order(table: Table, seats: int) -> int:
    """The first of a set of seats, from the active player clockwise."""
    from_active = seats >> table.active << table.active
    return lowest_bit(from_active if from_active else seats)


def has_ability(seat: Seat, ability: int) -> bool:
    return has(seat.abilities, ability)


def ability_of(table: Table, card: int) -> int:
    return Ability.NONE if has(table.blank, card) else table.rules.cards[card].ability


def effects_of(table: Table, card: int) -> int:
    """How many effects the card has."""
    return 0 if has(table.blank, card) else table.rules.cards[card].effects


def points_of(table: Table, card: int) -> int:
    """What the card itself scores."""
    building = table.rules.cards[card]
    return building.price if has(table.blank, card) else building.points


def trigger_at(table: Table, seat: Seat, place: int) -> Effect:
    line = seat.triggers[place]
    return table.rules.effects[card_of_trigger(seat, place)][line & MAX_EFFECTS - 1]


def card_of_trigger(seat: Seat, place: int) -> int:
    return seat.triggers[place] // MAX_EFFECTS


def progress(table: Table) -> float:
    """How far the game has come, from 0 to 1, in passes through the deck."""
    if table.ending:
        return 1.0
    if table.last_turn:
        return 0.999
    this_pass = 1 - table.deck_size * table.rules.inverse[table.full_deck]
    return (table.exhausted + this_pass) * table.rules.inverse[table.rules.exhaustions]


def stage(table: Table) -> int:
    """0 early, 1 in the middle and 2 late in the game."""
    return min(int(3 * progress(table)), 2)
