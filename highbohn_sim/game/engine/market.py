"""Buying buildings and the third field."""

from highbohn_sim.compiled import bit, has, rarely, scratch
from highbohn_sim.game.engine.actions import Moment
from highbohn_sim.game.engine.answers import THIRD_FIELD, Fault
from highbohn_sim.game.engine.building import add_field, build
from highbohn_sim.game.engine.events import EventKind, count_use, record
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Seat, Table, all_seats, has_ability, progress
from highbohn_sim.game.engine.thalers import change_purse
from highbohn_sim.game.engine.triggers import fire, moment_of
from highbohn_sim.game.engine.windows import card_sold, wake
from highbohn_sim.game.rules.tables import (
    MAX_CARDS,
    NONE,
    THIRD,
    Ability,
    When,
    cards_of_type,
    type_of,
)


def on_offer(table: Table, seat: Seat) -> int:
    """The set of cards that the seat could buy if it had the thalers."""
    return table.for_sale & ~seat.barred


def price_for(table: Table, seat: Seat, card: int) -> int:
    """What the card costs this seat, after its discounts."""
    price = table.rules.cards[card].price
    price = max(price - seat.floored_discount, min(price, seat.min_price))
    return max(price - (seat.discount - seat.floored_discount), 0)


def buyable(table: Table, seat: Seat) -> int:
    """The set of cards that the seat can buy now."""
    return on_offer(table, seat) & seat.affordable & (table.closing if table.closing else -1)


def can_buy_third_field(table: Table, seat: Seat) -> bool:
    can_pay = seat.spendable >= seat.third_field_price
    return can_pay and not has(seat.barred, THIRD_FIELD) and not table.closing


def buyable_items(table: Table, seat: Seat) -> int:
    """The same as `buyable`, with THIRD_FIELD in the set if the seat can buy that."""
    return buyable(table, seat) | can_buy_third_field(table, seat) << THIRD_FIELD


def why_not_buy(table: Table, seat: Seat, card: int) -> int:
    if card == THIRD_FIELD:
        if has(seat.owned, THIRD):
            return Fault.HAS_THIRD_FIELD
        if table.closing:
            return Fault.ONLY_NAMED_TYPE
        return Fault.NONE if can_buy_third_field(table, seat) else Fault.TOO_DEAR
    if not 0 <= card < MAX_CARDS:
        return Fault.NOT_FOR_SALE
    if has(buyable(table, seat), card):
        return Fault.NONE
    if seat.buildings & cards_of_type(type_of(card)):
        return Fault.ONE_OF_A_TYPE
    if not has(on_offer(table, seat), card):
        return Fault.NOT_FOR_SALE
    return Fault.ONLY_NAMED_TYPE if has(seat.affordable, card) else Fault.TOO_DEAR


@rarely
def buy(game: Game, seat: Seat, card: int) -> int:
    """Buy a card or the THIRD_FIELD, or return the rule against it."""
    table = game.table
    fault = why_not_buy(table, seat, card)
    if fault:
        return fault
    wake(game, bit(seat.index))
    if card == THIRD_FIELD:
        _buy_third_field(game, seat)
        return Fault.NONE
    building = table.rules.cards[card]
    paid = price_for(table, seat, card)
    change_purse(table, seat, building.coin, -paid)
    seat.building_points += building.price
    if not table.own_markets:
        take_from_supply(table, card)
    card_sold(game, building.coin)
    game.afforded |= bit(card)
    game.results[seat.index].bought_at[building.type] = int(1000 * progress(table))
    record(game, EventKind.BUY, seat.index, card, paid)
    if paid < building.price:
        count_use(game, seat, seat.card_with[Ability.DISCOUNT])
    build(game, seat, card)
    announce_card(game, seat, When.BOUGHT, card, paid)
    announce_card(game, seat, When.PURCHASE, card, paid)
    return Fault.NONE


def announce_card(game: Game, seat: Seat, when: int, card: int, paid: int) -> None:
    if game.table.listeners[when]:
        moment = scratch(Moment)
        moment_of(moment, when, seat.index)
        moment.card, moment.thalers, moment.beans = (
            card,
            paid,
            bit(game.table.rules.cards[card].coin),
        )
        fire(game, moment)


def take_from_supply(table: Table, card: int) -> None:
    table.for_sale &= ~bit(card)
    table.sold[type_of(card)] += 1
    if table.sold[type_of(card)] >= table.rules.supply:
        table.for_sale &= ~cards_of_type(type_of(card))


def add_third_field(seat: Seat) -> None:
    add_field(seat, THIRD, NONE)
    seat.barred |= bit(THIRD_FIELD)


def _buy_third_field(game: Game, seat: Seat) -> None:
    add_third_field(seat)
    game.results[seat.index].third_field = 1
    game.window.owed = seat.third_field_price
    game.window.payer = bit(seat.index) if game.window.owed else 0
    if has_ability(seat, Ability.THIRD_FIELD_PRICE):
        count_use(game, seat, seat.card_with[Ability.THIRD_FIELD_PRICE])
    record(game, EventKind.THIRD_FIELD, seat.index)


@rarely
def pay(game: Game, seat: Seat, bean: int) -> int:
    """Pay one thaler of what the third field costs."""
    if not 0 <= bean < game.table.rules.kinds or not seat.thalers[bean]:
        return Fault.NO_SUCH_THALER
    change_purse(game.table, seat, bean, -1)
    game.window.owed -= 1
    if not game.window.owed:
        game.window.payer = 0
    record(game, EventKind.PAY, seat.index, bean)
    return Fault.NONE


@rarely
def name_type(game: Game, seat: Seat, building_type: int) -> int:
    """Give each other player one chance at this type's cards, after which they leave the game."""
    table, window = game.table, game.window
    if not 0 <= building_type < table.rules.types:
        return Fault.NO_SUCH_TYPE
    if not table.closing:
        window.interrupted_harvest, window.interrupted_buy = window.to_harvest, window.to_buy
    table.closing |= cards_of_type(building_type)
    others = all_seats(table) & ~bit(seat.index)
    window.namer, window.to_harvest, window.to_buy = 0, others & ~game.never_harvest, others
    record(game, EventKind.NAME_TYPE, seat.index, building_type)
    if table.for_sale & cards_of_type(building_type):
        count_use(game, seat, seat.card_with[Ability.CLOSE_TYPE])
    return Fault.NONE


@rarely
def close_types(game: Game) -> None:
    table, window = game.table, game.window
    for building_type in range(table.rules.types):
        if table.closing & cards_of_type(building_type):
            record(game, EventKind.CLOSE_TYPE, 0, building_type)
    table.for_sale &= ~table.closing
    table.closing = 0
    window.to_harvest, window.to_buy = window.interrupted_harvest, window.interrupted_buy
    wake(game, all_seats(table))
