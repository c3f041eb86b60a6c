"""What `balanced` keeps in mind during a game, and where its outlook lies."""

from typing import Any

import numpy as np

from highbohn_sim import strategy
from highbohn_sim.compiled import Record
from highbohn_sim.game.engine.player import Rewards
from highbohn_sim.game.rules.limits import MAX_FIELDS, MAX_KINDS, MAX_PLAYERS
from highbohn_sim.players.balanced.params import HORIZON, METERS, RATES, SIZES
from highbohn_sim.strategy import (
    Row,
    Table,
    row,
)

LAST_TURNS = 8
WEIGHED_SIZES = 10  # a larger field is taken to set off what one of this size does
NEAR = 6  # hand cards further back are not counted on
TURN = 2 * METERS * RATES * SIZES  # the part of `params.outlook` for one number of turns
# After all turns, what each row's first two beans add is repeated, packed to stay in the cache.
NEW_FIELDS = HORIZON * TURN
SIZE_BITS = SIZES.bit_length() - 1


def by_bean() -> Any:
    return row(MAX_KINDS, dtype=np.float32)


class Plot(Record):
    """A field as it will be once the beans that are set aside are planted."""

    bean: int
    size: int
    loss: float  # of harvesting it now
    gain: float  # from one more bean
    last: float  # from the last of the beans that are already on their way


class Memory(strategy.Memory):
    pays: Row[int] = row(MAX_KINDS)  # where its payouts start in `params.outlook`
    outlook: Row[int] = row(MAX_KINDS)  # the same for its prospects
    weight: Row[float] = by_bean()  # of one of its thalers
    demand: Row[float] = by_bean()  # what a card is worth to the rivals who grow it
    alone: Row[float] = by_bean()  # the worth of a new field of one card
    second: Row[float] = by_bean()  # what a second card adds to that
    fresh: Row[float] = by_bean()  # the worth of a new field, with the cards on their way
    worth: Row[float] = by_bean()  # of having to plant one more now
    held: Row[float] = by_bean()  # the same for one that it already has
    envy: Row[float] = by_bean()  # by partner: what it adds to its margin

    stamp: int
    count_due: int  # the turn
    market: int  # the cards that were not on offer when it last looked
    unbuilt: int  # and those that it did not own
    coins: int  # the set of beans whose thalers could still buy a card
    turns: int  # left in the game, with this one
    use_left: float  # the share of its worth that an ability still has
    reach: int  # how many hand cards it may still plant
    copies: int  # four bits a bean: the cards on their way to a field
    toll_takers: int  # when it last looked
    stews_are_tolled: bool
    effects_count: bool  # whether it has seen a triggered effect in play...
    harvests_count: bool  # ...and one that a harvest of its own would set off
    stew_liking: float
    stew_pays: int
    stew_outlook: int
    room: float  # the cost of making room for a new kind
    grown: int  # sets of beans
    reserved: int
    own_tolls: int  # on whose harvest it takes a toll
    rival_tolls: int
    empty: int  # sets of fields
    lone: int
    stews: int
    plots: Row[Plot] = row(MAX_FIELDS)
    harmful: int  # the set of cards that it will not value again until...
    review_due: int  # ...this turn

    # What triggered effects add.
    effects_due: int  # the turns from which it reads them again
    rewards_due: int
    hand_card: float  # to each card that stays in its hand
    planting: Row[float] = by_bean()
    # To a field, by its size less one and then by bean: if harvested now, and if left to grow.
    harvest_now: Row[Row[float]] = row(WEIGHED_SIZES, MAX_KINDS, dtype=np.float32)
    harvest_later: Row[Row[float]] = row(WEIGHED_SIZES, MAX_KINDS, dtype=np.float32)
    rewards: Row[Rewards] = row(MAX_PLAYERS)  # to a deal, by partner


def outlook_index(turns: int, meter: int, bonus: int, level: int) -> int:
    return turns * TURN + ((bonus * METERS + meter) * RATES + level) * SIZES


def rounds_left(table: Table, memory: Memory) -> float:
    return memory.turns * table.rules.inverse[table.players]
