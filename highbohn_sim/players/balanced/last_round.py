"""After the last turn nothing is uncertain, so purchases are worked out to the thaler."""

from highbohn_sim.compiled import rarely
from highbohn_sim.players.balanced.valuation import gain_at_harvest
from highbohn_sim.strategy import (
    PASS,
    Ability,
    Seat,
    Table,
    ability_of,
    bits,
    buyable,
    cards_of_type,
    cash,
    cheapest,
    field_pays,
    harvestable,
    has_ability,
    price,
    type_of,
)


@rarely
def last_harvest(table: Table, seat: Seat) -> int:
    """Harvest everything, to buy before the rivals do. A card that pays more comes first."""
    for card in bits(buyable(table, seat)):
        if gain_at_harvest(table, seat, card, 0) > 0:
            return PASS
    best, least = PASS, 1000
    for field in bits(harvestable(seat)):
        if 0 < field_pays(table, seat, field) < least:
            best, least = field, field_pays(table, seat, field)
    return best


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
def last_purchase(table: Table, seat: Seat) -> int:
    """A card that gains nothing and costs nothing is bought, since a rival might want it."""
    cards, thalers, every = buyable(table, seat), cash(seat), 1_000_000
    for field in bits(seat.owned & ~seat.empty):
        thalers += field_pays(table, seat, field)
    if has_ability(seat, Ability.CASH_BONUS):
        every = table.rules.cards[seat.card_with[Ability.CASH_BONUS]].every
    best, most = PASS, _best_total(table, 0, seat.building_count, thalers, every) - 0.5
    for card in bits(cards):
        building, ability = table.rules.cards[card], ability_of(table, card)
        others = cards & ~cards_of_type(building.type)
        per = building.every if ability == Ability.CASH_BONUS else every
        total = _best_total(table, others, seat.building_count + 1, thalers - building.price, per)
        total += gain_at_harvest(table, seat, card, 0)
        total += building.thalers if ability == Ability.END_BONUS else 0
        if total - 0.01 * building.price > most:
            best, most = card, total - 0.01 * building.price
    return best
