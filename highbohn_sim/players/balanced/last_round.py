"""The last harvests and purchases, worked out to the thaler, since nothing is uncertain any more.

Purchases whose effects can still act are tried, in every order, on a copy of the table. The other
cards only add to the counts that are scored, so each plan ends by adding up the best of those.
"""

import numpy as np

from highbohn_sim.compiled import Record, Row, copy, rarely, row, scratch, wipe
from highbohn_sim.compiled.calls import viewed_as
from highbohn_sim.game.engine import market
from highbohn_sim.game.engine.game import Game, WithoutPlayers
from highbohn_sim.game.engine.scoring import final_harvest
from highbohn_sim.game.engine.triggers import announce
from highbohn_sim.game.rules.tables import When
from highbohn_sim.players.balanced.valuation import gain_at_harvest, spare_thaler
from highbohn_sim.strategy import (
    NONE,
    PASS,
    THIRD_FIELD,
    Ability,
    Ending,
    Seat,
    Table,
    bit,
    bits,
    buyable,
    cards_of_type,
    cards_with,
    field_pays,
    harvestable,
    has_ability,
    points_of,
    price_for,
    score,
    set_of,
    type_of,
)

HARVEST = THIRD_FIELD + 1  # the step of a plan that waits for the final harvest
STEP_BITS, MOST_STEPS = 6, 10
MOST_PLANS = 32  # or more, if there are more first steps. It plans again after each purchase.
NUDGE = 0.001  # settles ties
LIKING = 5 * NUDGE  # for a card that gains nothing and costs nothing, since a rival might want it


class _Plans(Record):
    """Each is a number whose digits are its steps plus one, the first step lowest."""

    steps: Row[int] = row(HARVEST + 2, dtype=np.int64)
    length: Row[int] = row(HARVEST + 2, dtype=np.int8)


@rarely
def last_harvest(table: Table, seat: Seat) -> int:
    """Harvest everything, to buy before the rivals do, unless a card had better come first."""
    best, least = PASS, 1000
    for field in bits(harvestable(seat)):
        if 0 < field_pays(table, seat, field) < least:
            best, least = field, field_pays(table, seat, field)
    may_wait = best != PASS and buyable(table, seat) != 0 and _acting_on_harvests(table, seat) != 0
    return PASS if may_wait and 0 <= _first_step(table, seat, True) < HARVEST else best


@rarely
def last_purchase(table: Table, seat: Seat) -> int:
    """A card, THIRD_FIELD or PASS."""
    if _acting(table, seat):
        step = _first_step(table, seat, False)
        return PASS if step == HARVEST else step
    cards = buyable(table, seat)
    return _best_buy(table, seat, cards) if cards and _gain_from(table, seat, cards) else PASS


def _acting_on_harvests(table: Table, seat: Seat) -> int:
    """The cards that the seat can buy, and that would change what the final harvest brings."""
    if table.ending != Ending.LAST_CALL:
        return 0
    cards, stews = buyable(table, seat), cards_with(table, Ability.STEW) if seat.stews else 0
    acting = cards & (table.rules.acting_at[When.HARVEST] | stews)
    pays = cards_with(table, Ability.BEANOMETER) | cards_with(table, Ability.HARVEST_BONUS)
    for card in bits(cards & pays):
        acting |= (gain_at_harvest(table, seat, card, 0) != 0) << card
    return acting


def _acting(table: Table, seat: Seat) -> int:
    """What the seat can buy, and whose purchase would do more than add to its counts."""
    moments = table.rules.acting_at
    acting = moments[When.BOUGHT] | moments[When.PURCHASE] | moments[When.END]
    acting |= cards_with(table, Ability.DISCOUNT) | _acting_on_harvests(table, seat)
    if has_ability(seat, Ability.TRIGGERED):  # which may count its fields
        acting |= bit(THIRD_FIELD) | cards_with(table, Ability.EXTRA_FIELD)
    if table.listeners[When.PURCHASE]:
        acting |= table.rules.all_cards
    return acting & market.buyable_items(table, seat)


@rarely
def _gain_from(table: Table, seat: Seat, cards: int) -> float:
    """The most that the seat can gain from these cards, which do not act, or from none of them."""
    later = scratch(Seat)
    copy(later, seat)
    for field in bits(seat.owned & ~seat.empty):
        later.spendable += field_pays(table, seat, field)
    before, most = score(table, later), 0.0
    while cards:
        card = _best_buy(table, later, cards)
        if card == NONE:
            break
        paid = price_for(table, seat, card)
        cards &= ~cards_of_type(type_of(card))
        later.thalers[table.rules.cards[card].coin] -= paid
        later.spendable -= paid
        later.building_points += points_of(table, card)
        later.building_count += 1
        liking = LIKING * (later.building_count - seat.building_count)
        most = max(most, score(table, later) - before + liking)
    return most


def _best_buy(table: Table, seat: Seat, cards: int) -> int:
    """The card that scores most above its price, and the cheapest among equals."""
    best, most = NONE, -1e9
    for card in bits(cards):
        paid = price_for(table, seat, card)
        worth = points_of(table, card) - paid * (1 + NUDGE)
        if worth > most and paid <= seat.thalers[table.rules.cards[card].coin]:
            best, most = card, worth
    return best


@rarely
def _first_step(table: Table, seat: Seat, harvest_first: bool) -> int:
    """A card, THIRD_FIELD, HARVEST or PASS. `harvest_first` decides between equal plans."""
    game, plans = scratch(Game), scratch(_Plans)
    wipe(viewed_as(WithoutPlayers, game))
    game.is_sketch = True
    later = game.table.seats[seat.index]
    plans.steps[0], plans.length[0], count = 0, 0, 1
    best, most, tried = PASS, -1e9, 0
    while tried < count:
        steps, length = plans.steps[tried], plans.length[tried]
        tried += 1
        worth = _follow(game, table, seat.index, steps)
        acting = _acting(game.table, later)
        others = buyable(game.table, later) & ~acting
        card, next_steps = _best_buy(game.table, later, others), acting
        if others and acting & table.rules.acting_at[When.BOUGHT]:  # which may count buildings
            next_steps |= set_of(card)
        for step in bits(next_steps | _has_harvest(game.table, later) << HARVEST):
            if not length or (count < MOST_PLANS and length < MOST_STEPS):
                plans.steps[count] = steps | step + 1 << STEP_BITS * length
                plans.length[count] = length + 1
                count += 1
        worth += _lead_at_the_end(game, seat.index)
        gain = _gain_from(game.table, later, others) if others else 0.0
        first = (steps & bit(STEP_BITS) - 1) - 1 if steps else card if gain else PASS
        worth += gain + NUDGE * ((first == HARVEST) == harvest_first)
        if worth > most + NUDGE / 2:
            best, most = first, worth
    return best


def _follow(game: Game, table: Table, index: int, steps: int) -> float:
    """Take these steps on a copy of the table. Return a liking for cards and for kept thalers."""
    copy(game.table, table)
    for other in range(table.players):
        game.players[other].hand.size = table.seats[other].hand_size
    seat, liking = game.table.seats[index], 0.0
    while steps:
        step, steps = (steps & bit(STEP_BITS) - 1) - 1, steps >> STEP_BITS
        if step == HARVEST:
            final_harvest(game)
            continue
        liking += LIKING if step != THIRD_FIELD else -LIKING
        market.buy(game, seat, step)
        while game.window.payer:
            market.pay(game, seat, spare_thaler(game.table, seat))
    return liking


def _has_harvest(table: Table, seat: Seat) -> bool:
    pays = False
    for field in bits(seat.owned & ~seat.empty):
        pays |= field_pays(table, seat, field) > 0
    return pays


def _lead_at_the_end(game: Game, index: int) -> float:
    table, lead = game.table, 0.0
    final_harvest(game)
    announce(game, When.END, table.active)
    for other in range(table.players):
        share = 1.0 if other == index else -1 / (table.players - 1)
        lead += share * score(table, table.seats[other])
    return lead
