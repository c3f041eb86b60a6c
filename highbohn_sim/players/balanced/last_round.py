"""After the last turn nothing is uncertain, so purchases are worked out to the thaler."""

import numpy as np

from highbohn_sim.compiled import Record, Row, copy, rarely, row, scratch, wipe
from highbohn_sim.game.engine import market
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.scoring import final_harvest
from highbohn_sim.game.engine.table import effects_of
from highbohn_sim.game.engine.triggers import announce
from highbohn_sim.game.rules.tables import When
from highbohn_sim.players.balanced.valuation import gain_at_harvest, spare_thaler
from highbohn_sim.strategy import (
    PASS,
    THIRD_FIELD,
    Ability,
    Rules,
    Seat,
    Table,
    bit,
    bits,
    buyable,
    cards_of_type,
    cash,
    cheapest,
    field_pays,
    harvestable,
    price,
    score,
    type_of,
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


def any_new_cards(rules: Rules) -> bool:
    """Whether any card is more than one of the printed kinds of ability."""
    for card in bits(rules.all_cards):
        building, effect = rules.cards[card], rules.effects[card][0]
        is_other_kind = effect.kind > Ability.END_BONUS or effect.limit > 0
        if is_other_kind or building.effects > 1 or building.points != building.price:
            return True
    return False


@rarely
def last_harvest(table: Table, seat: Seat, has_new_cards: bool) -> int:
    """Harvest everything, to buy before the rivals do. A card that pays more comes first."""
    if _buys_first(table, seat, has_new_cards):
        return PASS
    best, least = PASS, 1000
    for field in bits(harvestable(seat)):
        if 0 < field_pays(table, seat, field) < least:
            best, least = field, field_pays(table, seat, field)
    return best


def _buys_first(table: Table, seat: Seat, has_new_cards: bool) -> bool:
    if has_new_cards:
        return buyable(table, seat) != 0 and 0 <= first_step(table, seat, True) < HARVEST
    pays_more = False
    for card in bits(buyable(table, seat)):
        pays_more |= gain_at_harvest(table, seat, card, 0) > 0
    return pays_more


def _best_total(table: Table, cards: int, buildings: int, thalers: int, every: int) -> int:
    """The most that the bonus and a Tipi can pay, by buying the cheapest of these cards or not."""
    most = table.rules.bonus[buildings] + thalers // every
    while cards:
        card = cheapest(table, cards)
        cards &= ~cards_of_type(type_of(card))
        buildings, thalers = buildings + 1, thalers - price(table, card)
        most = max(most, table.rules.bonus[buildings] + thalers // every)
    return most


@rarely
def last_purchase(table: Table, seat: Seat, has_new_cards: bool) -> int:
    """A card that gains nothing and costs nothing is bought, since a rival might want it."""
    if has_new_cards:
        step = first_step(table, seat, False)
        return PASS if step == HARVEST else step
    cards, thalers, every = buyable(table, seat), cash(seat), seat.tipi_every or 1_000_000
    for field in bits(seat.owned & ~seat.empty):
        thalers += field_pays(table, seat, field)
    best, most = PASS, _best_total(table, 0, seat.building_count, thalers, every) - 0.5
    for card in bits(cards):
        building, per, points = table.rules.cards[card], every, 0
        for line in range(effects_of(table, card)):
            effect = table.rules.effects[card][line]
            per = effect.every if effect.kind == Ability.CASH_BONUS else per
            points += effect.amount if effect.kind == Ability.END_BONUS else 0
        others = cards & ~cards_of_type(building.type)
        total = _best_total(table, others, seat.building_count + 1, thalers - building.price, per)
        total += gain_at_harvest(table, seat, card, 0) + points
        if total - 0.01 * building.price > most:
            best, most = card, total - 0.01 * building.price
    return best
