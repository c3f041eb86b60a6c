"""After the last turn nothing is uncertain, so purchases are worked out to the thaler."""

from highbohn_sim.compiled import rarely
from highbohn_sim.engine.table import effects_of
from highbohn_sim.players.balanced.last_plans import HARVEST, first_step
from highbohn_sim.players.balanced.valuation import gain_at_harvest
from highbohn_sim.strategy import (
    PASS,
    Ability,
    Rules,
    Seat,
    Table,
    bits,
    buyable,
    cards_of_type,
    cash,
    cheapest,
    field_pays,
    harvestable,
    price,
    type_of,
)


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
