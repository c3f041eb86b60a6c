"""What a field of each bean is likely to pay, from the count of cards and the time left."""

from highbohn_sim import strategy
from highbohn_sim.compiled import Record, inline, rarely
from highbohn_sim.rules.limits import MAX_FIELDS, MAX_KINDS
from highbohn_sim.strategy import (
    Ability,
    Ending,
    Player,
    Row,
    Seat,
    Table,
    bit,
    count_bits,
    has_ability,
    on_offer,
    row,
    turns_left,
)
from highbohn_sim.strategy.builtin.balanced.params import HORIZON, METERS, RATES, SIZES, Params

FIELD_LIFE = 8  # turns


class Kind(Record):
    outlook: int  # its row of `params.outlook`
    weight: float  # of one of its thalers
    demand: float  # what a card is worth to the rivals who grow it
    copies: int  # in hand, and near enough to be planted
    fresh: float  # the worth of starting a field with it, if there were room
    worth: float  # of having to plant one now


class Plot(Record):
    """A field as it will be once the beans that are set aside are planted."""

    bean: int
    size: int
    loss: float  # of harvesting it now
    gain: float  # from one more bean


class Memory(strategy.Memory):
    stamp: int
    turns: int  # left in the game, with this one
    reach: int  # how many hand cards it may still plant
    stew_outlook: int
    room: float  # the cost of making room for a new kind
    grown: int  # a set of beans
    empty: int  # sets of fields
    lone: int
    stews: int
    kinds: Row[Kind] = row(MAX_KINDS)
    plots: Row[Plot] = row(MAX_FIELDS)


def outlook_index(turns: int, meter: int, bonus: int, level: int) -> int:
    return ((turns * 2 + bonus) * METERS + meter) * RATES + level


@inline
def look_ahead(table: Table, me: Player, params: Params, memory: Memory) -> None:
    """Count the cards once a turn, and again after a purchase or the last turn."""
    stamp = (table.turn * 16 + table.seats[me.seat].building_count) * 8 + table.ending
    if memory.stamp != stamp:
        memory.stamp = stamp
        _count_cards(table, me, params, memory)


@rarely
def _count_cards(table: Table, me: Player, params: Params, memory: Memory) -> None:
    rules, seat = table.rules, table.seats[me.seat]
    memory.turns = 0 if table.ending >= Ending.LAST_CALL else 1 + int(turns_left(table))
    wait = me.seat - table.active + (table.players if me.seat < table.active else 0)
    own_turns = int((memory.turns - 1 - wait + table.players) * rules.inverse[table.players] + 1e-9)
    memory.reach = min(own_turns * rules.plant_limit, 3 * rules.plant_limit)
    turns, bonus = min(memory.turns, HORIZON - 1), has_ability(seat, Ability.HARVEST_BONUS)
    memory.stew_outlook = outlook_index(turns, min(seat.stew_meter, METERS - 1), bonus, 0)

    # Near a reshuffle the count says less, since the discards will come round.
    trust = params.counting
    if table.exhausted + 1 < rules.exhaustions:
        trust *= min(
            table.unseen_total * rules.inverse[FIELD_LIFE * (rules.turn_up + rules.draw)], 1.0
        )
    per_unseen, wares = trust * rules.inverse[table.unseen_total], on_offer(table, seat)
    for bean in range(rules.kinds):
        kind, rivals = memory.kinds[bean], count_bits(table.growers[bean] & ~bit(me.seat))
        share = table.unseen[bean] * per_unseen + (1 - trust) * params.share[bean]
        level = max(min(int(share * params.level_by_rivals[rivals]), RATES - 1), 0)
        meter = seat.meter[bean] if seat.meter[bean] < METERS else bean
        kind.outlook = outlook_index(turns, meter, bonus, level)
        kind.demand = params.per_card[bean] * (rivals > 0)
        coin = params.coin + params.first_coin * (seat.thalers[bean] == 0)
        kind.weight = 1 + coin * (wares & rules.beans[bean].buys != 0)


@inline
def prospect(params: Params, outlook: int, size: int) -> float:
    """The thalers that a field of this size will pay, less its rent until then."""
    return params.outlook[outlook][min(size, SIZES - 1)]


@inline
def pays_now(params: Params, outlook: int, size: int) -> float:
    return prospect(params, outlook % (2 * METERS * RATES), size)


def rounds_left(table: Table, memory: Memory) -> float:
    return memory.turns * table.rules.inverse[table.players]


def is_full(params: Params, seat: Seat, field: int) -> bool:
    plot = seat.fields[field]
    meter = seat.stew_meter if plot.stew else seat.meter[plot.bean]
    return plot.size >= params.full[min(meter, METERS - 1)]
