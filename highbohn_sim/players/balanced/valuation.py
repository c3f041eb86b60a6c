"""What a building or the third field would be worth if it were bought now."""

from highbohn_sim.compiled import rarely
from highbohn_sim.engine.table import effects_of
from highbohn_sim.players.balanced.params import ROUNDS, Params
from highbohn_sim.players.balanced.prospects import Memory, rounds_left
from highbohn_sim.rules.limits import MAX_STEP
from highbohn_sim.rules.tables import THIRD, Effect
from highbohn_sim.strategy import (
    Ability,
    Seat,
    Table,
    bits,
    cards_with,
    cash,
    count_bits,
    field_pays,
    has,
    has_ability,
)

TOLLED_STEW = 0.4  # what is left of a stew Saloon's worth once a rival takes a toll


def tipi_share(table: Table, seat: Seat) -> float:
    """What each thaler of cash adds to the score, beyond itself."""
    return 1 / seat.tipi_every if seat.tipi_every else 0.0


def one_more_field(seat: Seat, params: Params, memory: Memory, worth: float) -> float:
    is_fourth = count_bits(seat.owned & ~seat.reserved) > 2
    return worth * memory.use_left * (params.fourth_field if is_fourth else 1.0)


@rarely
def gain_at_harvest(table: Table, seat: Seat, card: int, more: int) -> int:
    """The thalers that the card would add to the fields' harvests, each with `more` beans."""
    gain = 0
    for line in range(effects_of(table, card)):
        effect = table.rules.effects[card][line]
        gain += _effect_at_harvest(table, seat, effect, more)
    return gain


def _effect_at_harvest(table: Table, seat: Seat, effect: Effect, more: int) -> int:
    kind, gain = effect.kind, 0
    for field in bits(seat.owned & ~seat.empty):
        plot, pays = seat.fields[field], field_pays(table, seat, field, more)
        if kind == Ability.BEANOMETER and plot.bean == effect.bean and not plot.stew:
            gain += table.rules.meters[effect.meter].pays[min(plot.size + more, MAX_STEP)] - pays
        elif kind == Ability.HARVEST_BONUS and pays == effect.worth:
            gain += effect.thalers - pays
    if kind == Ability.HARVEST_TOLL:
        for index in bits(table.growers[effect.bean]):
            for field in bits(table.seats[index].growing[effect.bean]):
                gain += field_pays(table, table.seats[index], field, more) > 0
    return gain


def _rival_stewers(table: Table, seat: Seat) -> float:
    stewers = 0.5 * (table.for_sale & cards_with(table, Ability.STEW) != 0)
    for index in range(table.players):
        stewers += index != seat.index and has_ability(table.seats[index], Ability.STEW)
    return min(stewers + 0.25 * (stewers > 0), 1.5)


@rarely
def ability_worth(table: Table, seat: Seat, params: Params, memory: Memory, card: int) -> float:
    worth = 0.0
    for line in range(effects_of(table, card)):
        worth += _effect_worth(table, seat, params, memory, card, line)
    return worth


def _effect_worth(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, line: int
) -> float:
    building, effect = table.rules.cards[card], table.rules.effects[card][line]
    ability, worth = effect.kind, params.effect_worth[card][line] * memory.use_left
    if (
        ability == Ability.BEANOMETER
        or ability == Ability.HARVEST_BONUS
        or ability == Ability.HARVEST_TOLL
    ):
        more = min(memory.turns // 2, 2)
        worth += 0.5 * _effect_at_harvest(table, seat, effect, more)
    elif ability == Ability.EXTRA_FIELD and effect.bean < 0:
        worth = one_more_field(seat, params, memory, params.extra_field)
    elif ability == Ability.CASH_BONUS:
        final_cash = (
            cash(seat) - building.price + params.savings * (rounds_left(table, memory) + 1) / ROUNDS
        )
        worth = params.cash_bonus * max(final_cash / effect.every - 0.4, 0.0)
    elif ability == Ability.THIRD_FIELD_PRICE and not has(seat.owned, THIRD):
        field = min(
            one_more_field(seat, params, memory, params.third_field), seat.third_field_price
        )
        worth = max(field - effect.thalers, 0.0)
    elif ability == Ability.STEW_TOLL:
        worth = params.stew_toll * rounds_left(table, memory) / ROUNDS * _rival_stewers(table, seat)
    elif ability == Ability.STEW and memory.stews_are_tolled:
        worth *= TOLLED_STEW
    elif ability == Ability.END_BONUS:
        worth = effect.amount
    return worth


def for_bonus(table: Table, seat: Seat, params: Params) -> float:
    """One more building's share in the bonus, scaled to the printed table's top of 8."""
    return (
        (params.building + params.collecting * seat.building_count)
        * table.rules.bonus[table.rules.types]
        / 8
    )


def card_worth(table: Table, seat: Seat, params: Params, memory: Memory, card: int) -> float:
    """The price comes back in the score, so it costs only what a Tipi would have paid on it."""
    cost = table.rules.cards[card].price * (params.thrift + tipi_share(table, seat))
    return ability_worth(table, seat, params, memory, card) + for_bonus(table, seat, params) - cost
