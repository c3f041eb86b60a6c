"""Putting a card's effects to work. They go into the seat's own tables, so play asks no card."""

from highbohn_sim.compiled import bit, bits, rarely
from highbohn_sim.game.engine.fields import take_stock
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Seat, Table, effects_of, points_of, trigger_at
from highbohn_sim.game.engine.thalers import change_purse
from highbohn_sim.game.rules.limits import MAX_EFFECTS
from highbohn_sim.game.rules.tables import NONE, Ability, Effect, When, cards_of_type, type_of


@rarely
def build(game: Game, seat: Seat, card: int) -> None:
    """Put the card in front of the seat. Whoever paid for it adds its price to the points."""
    table = game.table
    seat.buildings |= bit(card)
    seat.bought[seat.building_count] = card
    seat.building_count += 1
    seat.building_points += points_of(table, card) - table.rules.cards[card].price
    seat.barred |= cards_of_type(type_of(card))
    for line in range(effects_of(table, card)):
        effect = table.rules.effects[card][line]
        seat.abilities |= bit(effect.kind)
        seat.card_with[effect.kind] = card
        if effect.when == When.ALWAYS:
            _fold_in(game, seat, effect)
        else:
            _listen(table, seat, card * MAX_EFFECTS + line, effect)
    take_stock(table, seat)


def _fold_in(game: Game, seat: Seat, effect: Effect) -> None:
    kind = effect.kind
    if kind == Ability.THIRD_FIELD_PRICE:
        seat.third_field_price = effect.thalers
    elif kind == Ability.BEANOMETER:
        seat.meter[effect.bean] = effect.meter
        seat.unprotected |= bit(effect.bean) if effect.unprotected else 0
    elif kind == Ability.EXTRA_FIELD:
        add_field(seat, effect.field, effect.bean)
    elif kind == Ability.GUEST:
        _welcome_guest(seat, effect.bean, effect.hosts)
    elif kind == Ability.PLANT_LIMIT:
        seat.plant_limit = effect.cards
    elif kind == Ability.HARVEST_BONUS:
        seat.bonus_harvest, seat.bonus_pays = effect.worth, effect.thalers
    elif kind == Ability.STEW:
        seat.stew_meter = effect.meter
    elif kind == Ability.STORE:
        seat.store_room += effect.cards
    elif kind == Ability.NO_PROTECTION:
        seat.unprotected = -1
    elif kind == Ability.EXTRA_DRAW:
        seat.draw += effect.cards
    elif kind == Ability.EXTRA_TURN_UP:
        seat.turn_up += effect.cards
    elif kind == Ability.DISCOUNT:
        seat.discount += effect.thalers
        seat.floored_discount += effect.thalers if effect.min_price else 0
        seat.min_price = max(seat.min_price, effect.min_price)
        for bean in range(game.table.rules.kinds):
            change_purse(game.table, seat, bean, 0)
        game.afforded |= seat.affordable & game.table.for_sale & ~seat.barred


def _listen(table: Table, seat: Seat, trigger: int, effect: Effect) -> None:
    """A toll takes the place of the seat's earlier toll on the same thing."""
    place = seat.trigger_count
    if effect.kind == Ability.HARVEST_TOLL or effect.kind == Ability.STEW_TOLL:
        for earlier in range(seat.trigger_count):
            other = trigger_at(table, seat, earlier)
            place = earlier if other.kind == effect.kind and other.bean == effect.bean else place
    seat.triggers[place], seat.fired[place] = trigger, 0
    seat.trigger_count = max(seat.trigger_count, place + 1)
    table.listeners[effect.when] |= bit(seat.index)
    if effect.kind == Ability.CASH_BONUS:
        seat.tipi_every = effect.every


def add_field(seat: Seat, field: int, only_for: int) -> None:
    seat.owned |= bit(field)
    seat.empty |= bit(field)
    if only_for != NONE:
        seat.reserved |= bit(field)
        seat.reserved_for[only_for] |= bit(field)


def _welcome_guest(seat: Seat, guest: int, hosts: int) -> None:
    seat.guest, seat.host_beans, seat.hosts = guest, hosts, 0
    for host in bits(hosts):
        for field in bits(seat.growing[host] & ~seat.reserved):
            if not seat.fields[field].guests or seat.fields[field].guest == guest:
                seat.hosts |= bit(field)
