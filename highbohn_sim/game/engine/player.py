"""What one player alone knows, and the strategy that plays the seat."""

import numpy as np

from highbohn_sim.compiled import Record, Row, call, copy, inline, link, row, scratch, vector_row
from highbohn_sim.game.engine.chance import Stream
from highbohn_sim.game.engine.table import Decision, Table
from highbohn_sim.game.rules.limits import (
    MAX_DECK,
    MAX_KINDS,
    MAX_PLAYERS,
    MAX_STORE,
    MAX_TURNED_UP,
)

MAX_ANCESTORS = 16
PAGES, PAGE_BYTES = 25, 256


class Hand(Record, sealed=True):
    size: int
    cards: Row[int] = row(MAX_DECK, dtype=np.int8)  # front first


class Rewards(Record):
    """What a deal with one partner is worth beyond its cards, by a bean that changes hands."""

    trade: Row[float] = row(MAX_KINDS, dtype=np.float32)  # of its beans' figures the strongest
    gift_made: Row[float] = row(MAX_KINDS, dtype=np.float32)
    gift_received: Row[float] = row(MAX_KINDS, dtype=np.float32)


class Quote(Record):
    """A player's terms in thalers. A deal is made if it gains each side more than its margin."""

    worth: Row[float] = vector_row(MAX_KINDS)  # of receiving one card, by bean
    margin: Row[float] = row(MAX_KINDS)  # by partner, and as long as `worth` to be read alike
    # The cost of parting with each card, by its place. Negative: glad to be rid of it.
    turned_up: Row[float] = row(MAX_TURNED_UP)
    store: Row[float] = row(MAX_STORE)
    hand: Row[float] = vector_row(MAX_DECK)
    rewards: Row[Rewards] = row(MAX_PLAYERS)  # by partner; the broker wipes them as it reads them


class Offer(Record, sealed=True):
    """The deal that a player is asked to accept. Unused places hold NONE."""

    partner: int
    gives: Row[int] = row(2)
    gets: Row[int] = row(2)


class Params(Record, sealed=True):
    """A strategy's parameters, and the tables that it works out from them before play."""


class Memory(Record):
    """A strategy's notes, wiped before each game."""


class Page(Memory):
    """Part of the room for memories. Each memory starts on a page and may run on."""

    words: Row[int] = vector_row(PAGE_BYTES // 8, dtype=np.int64)


class Hook(Record, sealed=True):
    code: int  # its address
    params: Params = link()
    page: int


class HookSet(Record, sealed=True):
    """A strategy, ready to play."""

    passive: int  # the set of decisions that it leaves to the default without being asked
    takes_obvious: bool  # `place` need not be asked where there is an obvious field
    # The hooks that are asked, by decision; then those that they override, and so on.
    hooks: Row[Row[Hook]] = row(MAX_ANCESTORS, len(Decision))


class Recursion(Record):
    depth: int


class Alarm(Record):
    """What would make a chance to harvest, or to buy, worth asking about."""

    is_set: bool
    cards: int  # a set of items
    thalers: int  # that a field pays, or 0


class Signal(Record, sealed=True):
    stop: bool  # the run is being interrupted, and this game will not count


class Player(Record, sealed=True):
    seat: int
    deal: int  # its number, by which the members of a panel take turns
    hook_set: HookSet = link()
    signal: Signal = link()
    recursion: Recursion
    alarms: Row[Alarm] = row(2)  # by decision: HARVEST and BUY
    chance: Stream
    top_card: int  # while deciding whether to bury it
    drawn: int  # while ordering a draw: this many cards at the back of the hand are still loose
    offer: Offer
    hand: Hand
    quote: Quote
    pages: Row[Page] = row(PAGES)


@inline
def ask(table: Table, me: Player) -> int:
    """Put the pending decision to the player's strategy."""
    hook = me.hook_set.hooks[0][table.decision]
    return call(hook.code, table, me, hook.params, me.pages[hook.page])


def as_parent(table: Table, me: Player) -> int:
    """Run the hook that this one overrides, and return its answer."""
    alarm, own = me.alarms[table.decision & 1], scratch(Alarm)
    copy(own, alarm)
    answer = ask_parent(table, me)
    copy(alarm, own)  # what would wake the parent says nothing of what would wake me
    return answer


def ask_parent(table: Table, me: Player) -> int:
    me.recursion.depth += 1
    hook = me.hook_set.hooks[me.recursion.depth][table.decision]
    answer = call(hook.code, table, me, hook.params, me.pages[hook.page])
    me.recursion.depth -= 1
    return answer
