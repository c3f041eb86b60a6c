"""Buying now or waiting for a better card, and harvesting in order to buy."""

from highbohn_sim.compiled import bit, inline, lowest_bit, rarely
from highbohn_sim.game.engine.fields import payout
from highbohn_sim.game.engine.table import all_seats
from highbohn_sim.game.engine.thalers import buys_up_to
from highbohn_sim.game.rules.limits import MAX_FIELDS
from highbohn_sim.game.rules.tables import Per
from highbohn_sim.players.balanced.appraisal import loss_of
from highbohn_sim.players.balanced.counting import look_ahead
from highbohn_sim.players.balanced.feeding import harvest_later, harvest_now
from highbohn_sim.players.balanced.last_round import last_harvest, last_purchase
from highbohn_sim.players.balanced.params import Params
from highbohn_sim.players.balanced.prospects import Memory, rounds_left
from highbohn_sim.players.balanced.valuation import (
    ability_worth,
    card_worth,
    for_bonus,
    for_one_more,
    gain_by_waiting,
    one_more_field,
    purchases_are_heard,
    spare_thaler,
    tipi_share,
    worth_with,
)
from highbohn_sim.strategy import (
    NONE,
    PASS,
    THIRD_FIELD,
    WAIT,
    Ability,
    Ending,
    Player,
    Seat,
    Table,
    bits,
    buyable,
    can_buy_third_field,
    cards_of_type,
    dearest,
    field_pays,
    harvestable,
    has,
    has_ability,
    on_offer,
    price_for,
    type_of,
    wait_for,
)

HARMFUL = -2.0  # a card that is worth less than this is unlikely to be worth buying soon
# Thalers by which effects must favour an early harvest, and leaving a full field.
SOME_CASE, CLEAR_CASE = 0.1, 0.5


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = table.seats[me.seat]
    if table.ending >= Ending.LAST_CALL:
        return last_purchase(table, seat)
    look_ahead(table, me, params, memory)
    cards = buyable(table, seat) & ~memory.harmful
    while cards:
        of_type = cards & cards_of_type(type_of(lowest_bit(cards)))
        card = _choose(table, seat, params, memory, of_type)
        if card != NONE:
            return card
        cards &= ~of_type
    if can_buy_third_field(table, seat):
        cost = seat.third_field_price * (1 + params.thrift + tipi_share(table, seat))
        if purchases_are_heard(table, seat):
            cost += seat.third_field_price * for_one_more(table, seat, params, memory, Per.THALER)
            cost -= for_one_more(table, seat, params, memory, Per.FIELD)
        if one_more_field(seat, params, memory, params.third_field) > cost:
            return THIRD_FIELD
    return WAIT


@inline
def _within_reach(table: Table, seat: Seat, bean: int, more: int) -> int:
    """The thalers of this bean that the seat has, with those that its field is about to pay."""
    # Whether it has such a field is a coin flip, so the first is worked out either way.
    fields = seat.growing[bean]
    size = seat.fields[min(lowest_bit(fields), MAX_FIELDS - 1)].size + more
    thalers = seat.thalers[bean] + payout(table, seat, seat.meter[bean], size) * (fields != 0)
    for field in bits(fields & fields - 1):
        thalers += field_pays(table, seat, field, more)
    return thalers


@rarely
def _risk(table: Table, seat: Seat, params: Params, card: int) -> float:
    """The chance that the card is gone by the time that it has waited."""
    building, safe = table.rules.cards[card], 1 - params.quiet_risk
    is_last = table.sold[building.type] + 1 >= table.rules.supply
    near = table.growers[building.coin] | table.holders[building.coin]
    if not building.price or table.rules.with_ability[Ability.DISCOUNT]:
        near = all_seats(table)
    for index in bits(0 if table.own_markets else near & ~bit(seat.index)):
        rival = table.seats[index]
        thalers = _within_reach(table, rival, building.coin, 1)
        has_means = (thalers >= price_for(table, rival, card)) | is_last & (thalers > 0)
        safe *= 1 - params.contest * (has_means & (not has(rival.barred, card)))
    return 1.0 if table.closing else 1 - safe


@rarely
def _choose(table: Table, seat: Seat, params: Params, memory: Memory, cards: int) -> int:
    """The best of these cards of one type, or NONE if waiting is better."""
    best, most, ability = NONE, 0.0, 0.0
    for card in bits(cards):
        own = ability_worth(table, seat, params, memory, card)
        worth = worth_with(table, seat, params, memory, card, own)
        if worth < HARMFUL:
            memory.harmful |= params.unusual & bit(card)
        if worth > most:
            best, most, ability = card, worth, own
    is_unusual = best != NONE and has(params.unusual, best)
    if is_unusual and is_too_soon(table, seat, params, memory, best, most):
        return NONE
    of_type = on_offer(table, seat) & cards_of_type(type_of(lowest_bit(cards)))
    dearer = of_type & ~cards & ~seat.affordable
    if best == NONE or not dearer or table.closing:
        return best
    return NONE if _is_worth_waiting(table, seat, params, memory, best, ability, dearer) else best


def is_too_soon(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, worth: float
) -> bool:
    later = worth + gain_by_waiting(table, seat, params, memory, card)
    return later * (1 - _risk(table, seat, params, card)) > worth


def _is_worth_waiting(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, ability: float, dearer: int
) -> bool:
    """While it waits, the card that it could have had stands idle, and may be sold."""
    coin, rounds = table.rules.cards[card].coin, rounds_left(table, memory)
    coming = _within_reach(table, seat, coin, min(memory.turns // 2, 2))
    if rounds <= 1:
        return False
    worth = worth_with(table, seat, params, memory, card, ability)
    safe = 1 - _risk(table, seat, params, card)
    for other in bits(dearer):
        missing = price_for(table, seat, other) - coming
        delay = 1.0 if missing <= 0 else 3.0
        if rounds <= delay:
            continue
        chance, left = 1 - _risk(table, seat, params, other), 1 - delay / rounds
        for _ in range(missing):
            chance *= params.hope
        gain = ability_worth(table, seat, params, memory, other)
        better = worth_with(table, seat, params, memory, other, gain) - (1 - left) * gain
        fallback = safe * (worth - (1 - left) * ability)
        if fallback + params.patience * chance * (better - fallback) > worth:
            return True
    return False


def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = table.seats[me.seat]
    if table.ending >= Ending.LAST_CALL:
        return last_harvest(table, seat)
    if params.weighs_harvests:
        return _harvest_among_effects(table, me, params, memory)
    field = _full_or_needed(table, me, params, memory, harvestable(seat))
    return wait_for(table, me, table.rules.all_cards) if field == NONE else field


@rarely
def _harvest_among_effects(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """A harvest may be worth making early, or a full field worth keeping. No alarm tells when."""
    seat = table.seats[me.seat]
    look_ahead(table, me, params, memory)
    fields = harvestable(seat)
    for field in bits(fields & ~seat.stews if memory.harvests_count else 0):
        bean, size = seat.fields[field].bean, seat.fields[field].size
        again = params.regrowth * min(rounds_left(table, memory), 1.0)
        again *= harvest_later(memory, bean, 1)
        waiting = harvest_later(memory, bean, size) - harvest_now(memory, bean, size)
        if waiting - again > CLEAR_CASE and has(seat.full, field):
            fields &= ~bit(field)
        elif waiting - again < -SOME_CASE:
            loss_of(table, me, params, memory, field)
            if memory.plots[field].loss < again:
                return field
    field = _full_or_needed(table, me, params, memory, fields)
    stays_awake = memory.harvests_count and has_ability(seat, Ability.TRIGGERED)
    return field if field != NONE else PASS if stays_awake else WAIT


@inline
def _full_or_needed(table: Table, me: Player, params: Params, memory: Memory, fields: int) -> int:
    """The first of these fields that is full or should pay for a card now, or NONE."""
    seat = table.seats[me.seat]
    items = on_offer(table, seat) & ~seat.affordable & (table.closing if table.closing else -1)
    for field in bits(fields):
        if has(seat.full, field):
            return field
        plot, thalers = seat.fields[field], field_pays(table, seat, field)
        purse = buys_up_to(seat, seat.thalers[plot.bean] + thalers)
        cards = items & ~memory.harmful & table.rules.beans[plot.bean].affords[purse]
        if cards and not plot.stew and _is_worth_hurrying(table, me, params, memory, field, cards):
            return field
    return NONE


@rarely
def _is_worth_hurrying(
    table: Table, me: Player, params: Params, memory: Memory, field: int, cards: int
) -> bool:
    """The field would buy the card later too, so only the risk and the idle time count."""
    seat = table.seats[me.seat]
    look_ahead(table, me, params, memory)
    is_planting = me.seat == table.active and table.phase < 2
    loss = loss_of(table, me, params, memory, field) - params.cash_in
    loss -= params.cash_in_active * is_planting
    card, bonus = dearest(table, cards), params.hurry_bonus * for_bonus(table, seat, params)
    if cards & params.unusual or seat.discount or purchases_are_heard(table, seat):
        card = _choose(table, seat, params, memory, cards)
        if card == NONE:
            return False
        beyond = card_worth(table, seat, params, memory, card) - for_bonus(table, seat, params)
        bonus += params.hurry * (beyond - ability_worth(table, seat, params, memory, card))
    elif bonus + params.hurry * params.ability_worth[card] * memory.use_left < loss:
        return False
    ability = params.hurry * ability_worth(table, seat, params, memory, card)
    risk, idle = _risk(table, seat, params, card), 1 / max(rounds_left(table, memory), 1.0)
    is_urgent = bonus * risk + ability * min(risk + idle, 1.0) > loss
    return is_urgent and _choose(table, seat, params, memory, cards) != NONE


def pay(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return spare_thaler(table, table.seats[me.seat])


def name_type(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """Close the type that is worth most to the rivals who cannot buy it at once."""
    look_ahead(table, me, params, memory)
    best, most = 0, -1e9
    for building_type in range(table.rules.types):
        harm = 0.0
        for index in range(table.players):
            seat = table.seats[index]
            lost = 0.0
            for card in bits(on_offer(table, seat) & cards_of_type(building_type)):
                thalers = _within_reach(table, seat, table.rules.cards[card].coin, 0)
                missing = price_for(table, seat, card) - thalers
                if missing > 0 or index == me.seat:
                    chance = 1 / (1 + max(missing, 0))
                    lost = max(lost, chance * card_worth(table, seat, params, memory, card))
            harm += -lost * (table.players - 1) if index == me.seat else lost
        if harm > most:
            best, most = building_type, harm
    return best
