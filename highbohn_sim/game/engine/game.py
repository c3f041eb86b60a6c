"""A whole game, secrets included, in one record. A copy of it plays on to the same end."""

import numpy as np

from highbohn_sim.compiled import Codes, Record, Row, link, row, vector_row
from highbohn_sim.game.engine.chance import Stream
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.table import Table
from highbohn_sim.game.rules.limits import MAX_DECK, MAX_KINDS, MAX_PLAYERS, MAX_TYPES, MAX_VETOES

WIN = 60  # splits evenly among up to five winners

MAX_EVENTS = 2**18  # in one turn; a printed one has some fifty
EVENT_SIZE = 5  # its kind, the seat and three figures


class Step(Codes):
    """Where `advance` goes on."""

    START_TURN = 0
    PEEK = 1
    REORDER = 2
    PLANT_FROM_HAND = 3
    PLACE_BEAN = 4
    TRADE = 5
    PLANT_SET_ASIDE = 6
    DRAW = 7
    ORDER_DRAW = 8
    LAST_CALL = 9
    FINAL_HARVEST = 10
    SCORE = 11
    OVER = 12


class Pause(Codes):
    """Where `play` returns early. It does so with the answer given but not yet carried out."""

    NEVER = 0
    EACH_DECISION = 1


class Window(Record):
    """A moment at which players may harvest and buy. All but `owed` are sets of seats."""

    to_harvest: int
    to_buy: int
    harvest_waits: int
    buy_waits: int
    namer: int  # who must name a type, as a set of one
    payer: int  # who must pay for the third field, as a set of one
    owed: int
    interrupted_harvest: int  # the window that a named type broke into
    interrupted_buy: int


class RewardTerms(Record):
    """A quote's rewards for the deals with one partner, as the broker reads them."""

    trade: Row[int] = row(MAX_KINDS)
    gift_made: Row[int] = row(MAX_KINDS)
    gift_received: Row[int] = row(MAX_KINDS)


class Terms(Record):
    """A quote as the broker reads it: by bean, in thousandths of a thaler."""

    worth: Row[int] = vector_row(MAX_KINDS)
    # The cheapest card of each bean and the next one, each as cost and place in one integer.
    cheapest: Row[int] = row(MAX_KINDS)
    second: Row[int] = row(MAX_KINDS)
    least_gain: Row[int] = row(MAX_KINDS)  # by partner: the quote's margin
    rewards: Row[RewardTerms] = row(MAX_PLAYERS)  # by partner


class Deal(Record):
    partner: int
    gives: Row[int] = row(2)  # the active player's beans, or NONE
    takes: Row[int] = row(2)
    gain: int


class Talks(Record):
    """The state of one trading phase."""

    chance: Stream
    to_quote: int
    to_accept: int
    deals: int
    partners: int  # the seats that the active player is still talking to
    agreed: bool
    deal: Deal
    terms: Row[Terms] = row(MAX_PLAYERS)
    veto_count: int
    vetoed: Row[int] = row(MAX_VETOES * MAX_PLAYERS)


class Result(Record):
    """One seat's score and what the statistics count. Play never reads it."""

    score: int  # before the handicap
    halves: int  # the score with the handicap, in half points
    cash: int
    tipi: int
    bonus: int
    extra: int
    win: int
    trades: int
    gifts: int
    third_field: int
    robbed: int  # cards that were stolen from it
    halfway: int  # its standing at the halfway point, in half points
    traded_with: Row[int] = row(MAX_PLAYERS)
    gave_to: Row[int] = row(MAX_PLAYERS)
    earned: Row[int] = row(MAX_KINDS)  # thalers harvested, by bean
    # By type.
    uses: Row[int] = row(MAX_TYPES)
    bought_at: Row[int] = row(MAX_TYPES)  # progress, in thousandths


class Log(Record):
    count: int
    figures: Row[int] = row(MAX_EVENTS * EVENT_SIZE)


class Game(Record):
    step: int
    planting_step: int  # where to go on once the bean is placed
    room_sought: bool
    to_plant: int  # the set of seats with cards set aside
    drawer: int  # who is drawing in phase 4
    held_before: int  # the cards that it has held since before this draw
    last_draw: int
    draw_changed: bool
    pause: int
    pause_at_turns: bool
    stop_at: int  # a set of steps: `play` returns once, before the first of them
    answered: bool
    answer: int
    fault: int
    is_sketch: bool  # a player's own copy of the table, whose hands hold no real cards
    recording: bool
    log: Log = link()
    shuffle_key: int
    shuffles: int
    thefts: Stream  # picks the cards that are stolen
    never_harvest: int  # sets of seats whose strategies need not be asked
    never_veto: int
    takes_obvious: int  # ...or only where a bean's place is in doubt
    afforded: int  # the cards that anyone could have bought
    past_halfway: bool
    window: Window
    table: Table
    deck: Row[int] = row(MAX_DECK, dtype=np.int8)  # bottom first
    talks: Talks
    results: Row[Result] = row(MAX_PLAYERS)
    players: Row[Player] = row(MAX_PLAYERS)


class WithoutPlayers(Record):
    """A `Game` up to its players. They take most of its room, so empty seats are left alone."""

    contents: Row[int] = row(Game.offsets["players"], dtype=np.int8)
