"""Buying, and the harvests that are made without need of room."""

from highbohn_sim.game.rules.tables import THIRD
from highbohn_sim.players.beginner.fields import ripe_fields
from highbohn_sim.players.beginner.params import Params
from highbohn_sim.players.beginner.thumb_rules import Rule
from highbohn_sim.strategy import (
    NONE,
    THIRD_FIELD,
    WAIT,
    Memory,
    Player,
    Seat,
    Table,
    bits,
    buyable,
    can_buy_third_field,
    dearest,
    field_pays,
    first,
    harvestable,
    has,
    my_seat,
    on_offer,
    price,
    price_for,
    rest_of_types,
    set_of,
)


def _shunned(table: Table, seat: Seat, params: Params) -> int:
    if table.ending:
        return 0
    is_first, is_last = not table.exhausted, table.exhausted >= table.rules.exhaustions - 1
    if is_first and params.follows[Rule.THIRD_FIELD_FIRST] and not has(seat.owned, THIRD):
        return table.rules.all_cards
    awaited = params.cards[Rule.WAIT_LONG] * (not is_last)
    shunned = params.cards[Rule.PASS_OVER] | rest_of_types(awaited & table.for_sale)
    for card in bits(table.for_sale if is_first else 0):
        shunned |= set_of(card) * (price(table, card) < params.count[Rule.DEAR_AT_FIRST])
    return shunned


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = my_seat(table, me)
    card = dearest(table, buyable(table, seat) & ~_shunned(table, seat, params))
    if card != NONE:
        return card
    is_too_late = params.follows[Rule.THIRD_FIELD_EARLY] and table.exhausted > 0
    is_wanted = not (is_too_late or table.ending or params.follows[Rule.NO_THIRD_FIELD])
    return THIRD_FIELD if is_wanted and can_buy_third_field(table, seat) else WAIT


def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat, least = my_seat(table, me), params.count[Rule.HARVEST_TO_BUY]
    if params.follows[Rule.HARVEST_FULL] and seat.full & harvestable(seat):
        return first(seat.full & harvestable(seat))
    for field in bits(ripe_fields(table, seat, 1) & ~seat.stews if least else 0):
        bean = seat.fields[field].bean
        wanted = on_offer(table, seat) & ~seat.affordable & ~_shunned(table, seat, params)
        purse = seat.thalers[bean] + field_pays(table, seat, field)
        for card in bits(wanted & table.rules.beans[bean].buys):
            if price(table, card) >= least and price_for(table, seat, card) <= purse:
                return field
    return WAIT
