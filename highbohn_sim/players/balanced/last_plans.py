"""The last purchases where cards have new effects: each order of buying is tried on a copy."""

import numpy as np

from highbohn_sim.compiled import Record, Row, copy, rarely, row, scratch, wipe
from highbohn_sim.engine import market
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.scoring import final_harvest
from highbohn_sim.engine.triggers import announce
from highbohn_sim.players.balanced.valuation import spare_thaler
from highbohn_sim.rules.tables import When
from highbohn_sim.strategy import (
    PASS,
    THIRD_FIELD,
    Seat,
    Table,
    bit,
    bits,
    field_pays,
    score,
)

HARVEST = THIRD_FIELD + 1  # the step of a plan that waits for the final harvest
STEP_BITS, MOST_STEPS = 6, 10
MOST_PLANS = 512  # the shortest come first, and it plans again after each purchase
NUDGE = 0.001  # settles ties


class _Plans(Record):
    """Each is a number whose digits are its steps plus one, the first step lowest."""

    steps: Row[int] = row(MOST_PLANS, dtype=np.int64)
    length: Row[int] = row(MOST_PLANS, dtype=np.int8)


@rarely
def first_step(table: Table, seat: Seat, harvest_first: bool) -> int:
    """A card, THIRD_FIELD, HARVEST or PASS. `harvest_first` decides between equal plans."""
    game, plans = scratch(Game), scratch(_Plans)
    wipe(game)
    plans.steps[0], plans.length[0], count = 0, 0, 1
    best, most, tried = PASS, -1e9, 0
    while tried < count:
        steps, length = plans.steps[tried], plans.length[tried]
        tried += 1
        worth = _follow(game, table, seat.index, steps)
        for step in bits(_next_steps(game.table, game.table.seats[seat.index])):
            if count < MOST_PLANS and length < MOST_STEPS:
                plans.steps[count] = steps | step + 1 << STEP_BITS * length
                plans.length[count] = length + 1
                count += 1
        first = (steps & bit(STEP_BITS) - 1) - 1 if steps else PASS
        worth += _lead_at_the_end(game, seat.index) + NUDGE * ((first == HARVEST) == harvest_first)
        if worth > most:
            best, most = first, worth
    return best


def _follow(game: Game, table: Table, index: int, steps: int) -> float:
    """Return a liking for cards, which a rival might want, and for keeping thalers."""
    copy(game.table, table)
    for other in range(table.players):
        game.players[other].hand.size = table.seats[other].hand_size
    seat, liking = game.table.seats[index], 0.0
    while steps:
        step, steps = (steps & bit(STEP_BITS) - 1) - 1, steps >> STEP_BITS
        if step == HARVEST:
            final_harvest(game)
            continue
        liking += 5 * NUDGE if step != THIRD_FIELD else -5 * NUDGE
        market.buy(game, seat, step)
        while game.window.payer:
            market.pay(game, seat, spare_thaler(game.table, seat))
    return liking


def _next_steps(table: Table, seat: Seat) -> int:
    steps = market.buyable_items(table, seat)
    for field in bits(seat.owned & ~seat.empty):
        steps |= (field_pays(table, seat, field) > 0) << HARVEST
    return steps


def _lead_at_the_end(game: Game, index: int) -> float:
    table, lead = game.table, 0.0
    final_harvest(game)
    announce(game, When.END, table.active)
    for other in range(table.players):
        share = 1.0 if other == index else -1 / (table.players - 1)
        lead += share * score(table, table.seats[other])
    return lead
