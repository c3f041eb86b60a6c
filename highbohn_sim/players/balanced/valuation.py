"""What a building or the third field would be worth if it were bought now."""

from highbohn_sim.compiled import inline, rarely
from highbohn_sim.game.engine.table import effects_of
from highbohn_sim.game.rules.limits import MAX_STEP
from highbohn_sim.game.rules.tables import THIRD, Effect, When
from highbohn_sim.players.balanced.effects import (
    purchases_are_heard,
    purchases_left,
    through_owned_cards,
    trigger_worth,
    within_limit,
)
from highbohn_sim.players.balanced.params import ROUNDS, Params
from highbohn_sim.players.balanced.prospects import Memory, rounds_left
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
    on_offer,
    points_of,
    price_for,
)

TOLLED_STEW = 0.4  # what is left of a stew Saloon's worth once a rival takes a toll
A_TOLL = 1.1  # the worth of a thaler that a toll takes
USUAL_PRICE = 2.5
MORE_PURCHASES = 0.25  # for each thaler of a discount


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


@inline
def _effect_worth(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, line: int
) -> float:
    effect = table.rules.effects[card][line]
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
        savings = params.savings * (rounds_left(table, memory) + 1) / ROUNDS
        final_cash = cash(seat) - price_for(table, seat, card) + savings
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
    elif ability == Ability.TRIGGERED:
        return trigger_worth(table, seat, params, memory, card, line, 0.0)
    elif ability == Ability.DISCOUNT:
        worth = _discount_worth(table, seat, params, memory, card, effect.thalers)
    return within_limit(worth / A_TOLL, effect.limit) * A_TOLL if effect.limit else worth


def _discount_worth(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, thalers: int
) -> float:
    """Later cards score their points for less, and some would not have been bought at all."""
    rounds, saving = rounds_left(table, memory), min(thalers, USUAL_PRICE)
    more = 1 + MORE_PURCHASES * saving
    purchases = purchases_left(table, seat, card, rounds)
    return purchases * (more * saving + (more - 1) * for_bonus(table, seat, params))


@rarely
def gain_by_waiting(table: Table, seat: Seat, params: Params, memory: Memory, card: int) -> float:
    """What the card's effects would be worth more a round later, as harmful ones are."""
    gain, rounds = 0.0, max(rounds_left(table, memory), 1.0)
    for line in range(effects_of(table, card)):
        effect, now = (
            table.rules.effects[card][line],
            _effect_worth(table, seat, params, memory, card, line),
        )
        if effect.kind != Ability.TRIGGERED:
            gain -= now / rounds * (effect.when != When.END)
        elif effect.when != When.END:
            gain += trigger_worth(table, seat, params, memory, card, line, 1.0) - now
    return gain


def spare_thaler(table: Table, seat: Seat) -> int:
    """Thalers that buy nothing go first, then those that are the most easily replaced."""
    best, least = 0, 1e9
    for bean in range(table.rules.kinds):
        if seat.thalers[bean]:
            has_use = on_offer(table, seat) & table.rules.beans[bean].buys != 0
            cost = has_use * (1 - table.rules.beans[bean].count / table.rules.deck_size)
            if cost < least:
                best, least = bean, cost
    return best


def for_bonus(table: Table, seat: Seat, params: Params) -> float:
    """One more building's share in the bonus, scaled to the printed table's top of 8."""
    return (
        (params.building + params.collecting * seat.building_count)
        * table.rules.bonus[table.rules.types]
        / 8
    )


def card_worth(table: Table, seat: Seat, params: Params, memory: Memory, card: int) -> float:
    ability = ability_worth(table, seat, params, memory, card)
    return worth_with(table, seat, params, memory, card, ability)


@inline
def worth_with(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, ability: float
) -> float:
    """A printed card scores its price, so it costs only what a Tipi would have paid on that."""
    paid = price_for(table, seat, card)
    cost = paid * (params.thrift + tipi_share(table, seat))
    cost += paid - points_of(table, card)
    if purchases_are_heard(table, seat):
        cost -= through_owned_cards(table, seat, params, memory, card)
    return ability + for_bonus(table, seat, params) - cost
