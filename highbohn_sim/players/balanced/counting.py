"""What a field of each bean is likely to pay, from the count of cards and the time left."""

from highbohn_sim.compiled import inline, rarely
from highbohn_sim.compiled.floats import (
    as_floats,
    as_lanes,
    at_least,
    at_most,
    each,
    floats,
    gather_pairs,
    put,
    where,
)
from highbohn_sim.compiled.lanes import above, keep, lanes
from highbohn_sim.game.engine.table import trigger_at
from highbohn_sim.game.engine.triggers import is_spent, is_toll
from highbohn_sim.game.rules.tables import When
from highbohn_sim.players.balanced.feeding import read_effects
from highbohn_sim.players.balanced.params import HORIZON, METERS, RATES, ROUNDS, Params
from highbohn_sim.players.balanced.prospects import (
    LAST_TURNS,
    NEAR,
    NEW_FIELDS,
    SIZE_BITS,
    TURN,
    Memory,
    outlook_index,
    rounds_left,
)
from highbohn_sim.strategy import (
    NONE,
    Ability,
    Ending,
    Player,
    Seat,
    Table,
    bit,
    bits,
    has_ability,
    on_offer,
    turns_left,
)
from highbohn_sim.strategy.helpers import cards_a_turn

FIELD_LIFE = 8  # turns


@inline
def look_ahead(table: Table, me: Player, params: Params, memory: Memory) -> None:
    """Count the cards when that is due, and again after a purchase or the last turn."""
    stamp = table.seats[me.seat].building_count * 8 + table.ending
    if (table.turn >= memory.count_due) | (memory.stamp != stamp):
        memory.stamp = stamp
        _count_cards(table, me, params, memory)


@rarely
def _count_cards(table: Table, me: Player, params: Params, memory: Memory) -> None:
    rules, seat = table.rules, table.seats[me.seat]
    memory.turns = 0 if table.ending >= Ending.LAST_CALL else 1 + int(turns_left(table))
    wait = me.seat - table.active + (table.players if me.seat <= table.active else 0)
    own_turns = int((memory.turns - 1 - wait + table.players) * rules.inverse[table.players] + 1e-9)
    # Once a round will do until the end is in sight.
    memory.count_due = table.turn + (wait if memory.turns > HORIZON else 1)
    if params.unusual and table.turn >= memory.review_due:
        memory.harmful, memory.review_due = 0, table.turn + memory.turns // 3
    memory.reach = min(own_turns * rules.plant_limit, NEAR)
    note_use_left(table, params, memory)
    _note_scores(table, seat, params, memory)
    if memory.market != ~on_offer(table, seat):
        _read_market(table, seat, memory)
    may_change = params.unusual & rules.acting_at[When.HARVEST]  # as a limited one does
    if memory.toll_takers != table.listeners[When.HARVEST] or may_change:
        _read_tolls(table, seat, memory)
    memory.stew_liking = params.stew_liking - params.stew_fear * memory.stews_are_tolled
    later = min(memory.turns, HORIZON - 1) * TURN
    memory.stew_outlook = memory.stew_pays + later

    # Near a reshuffle the count says less, since the discards will come round.
    coming = table.unseen_total * rules.inverse[FIELD_LIFE * cards_a_turn(rules)]
    trust = params.counting * (min(coming, 1.0) if table.exhausted + 1 < rules.exhaustions else 1.0)
    share = as_floats(lanes(table.unseen)) * (trust * rules.inverse[table.unseen_total])
    share = share + floats(params.share) * (1 - trust)
    rivals, levels = lanes(table.growers) & ~bit(me.seat), params.level_by_rivals
    contested, crowded = above(rivals, 0), above(rivals & rivals - 1, 0)
    level = share * where(
        crowded, each(levels[2]), where(contested, each(levels[1]), each(levels[0]))
    )
    level = at_most(at_least(level, each(0.0)), each(RATES - 1.0))
    outlook = lanes(memory.pays) + (as_lanes(level) << SIZE_BITS) + later
    keep(memory.outlook, outlook)

    unspent = ~above(lanes(table.holders) & bit(me.seat), 0)
    coin = where(unspent, each(params.coin + params.first_coin), each(params.coin))
    tolls = where(memory.own_tolls, each(params.toll_liking), each(0.0))
    tolls = tolls - where(memory.rival_tolls, each(params.toll_fear), each(0.0))
    weight = where(memory.coins, coin, each(0.0)) + tolls + params.any_thaler
    alone, second = gather_pairs(params.outlook, (outlook >> SIZE_BITS - 1) + NEW_FIELDS)
    put(memory.weight, weight)
    put(memory.alone, alone * weight)
    put(memory.second, second * weight)
    if rules.with_ability[Ability.TRIGGERED]:
        read_effects(table, seat, params, memory)


@inline
def note_use_left(table: Table, params: Params, memory: Memory) -> None:
    left = rounds_left(table, memory) * (1 / ROUNDS)
    memory.use_left = left * (1 - params.slow_start * (1 - min(left, 1.0)))


def _points(seat: Seat) -> float:
    built = seat.building_points + seat.extra + (seat.building_count >> 1)
    return seat.spendable + seat.locked + built + seat.handicap


def _note_scores(table: Table, seat: Seat, params: Params, memory: Memory) -> None:
    is_late = memory.turns <= LAST_TURNS
    envy = params.envy + params.late_envy * is_late
    anyone = params.margin_crowd * (table.players - 4) + params.late_margin * is_late
    own = _points(seat)
    for partner in range(table.players):
        memory.envy[partner] = anyone + envy * (_points(table.seats[partner]) - own)


def _read_market(table: Table, seat: Seat, memory: Memory) -> None:
    items, coins = on_offer(table, seat), 0
    for bean in range(table.rules.kinds):
        coins |= (items & table.rules.beans[bean].buys != 0) << bean
    memory.market, memory.coins = ~items, coins
    if memory.unbuilt != ~seat.buildings:
        _read_buildings(table, seat, memory)


@rarely
def _read_buildings(table: Table, seat: Seat, memory: Memory) -> None:
    bonus = has_ability(seat, Ability.HARVEST_BONUS)
    memory.unbuilt, memory.reserved = ~seat.buildings, 0
    memory.stew_pays = outlook_index(0, min(seat.stew_meter, METERS - 1), bonus, 0)
    for bean in range(table.rules.kinds):
        meter = seat.meter[bean] if seat.meter[bean] < METERS else bean
        memory.pays[bean] = outlook_index(0, meter, bonus, 0)
        memory.reserved |= (seat.reserved_for[bean] != 0) << bean


@rarely
def _read_tolls(table: Table, seat: Seat, memory: Memory) -> None:
    memory.toll_takers = table.listeners[When.HARVEST]
    memory.own_tolls, memory.rival_tolls, memory.stews_are_tolled = 0, 0, False
    for index in bits(memory.toll_takers):
        taker, is_rival = table.seats[index], index != seat.index
        for place in range(taker.trigger_count):
            effect = trigger_at(table, taker, place)
            hears_me = effect.by_rival if is_rival else effect.by_owner
            if not is_toll(effect) or is_spent(taker, place, effect) or not hears_me:
                continue
            memory.stews_are_tolled |= is_rival and effect.kind == Ability.STEW_TOLL
            if effect.bean != NONE:
                memory.own_tolls |= (not is_rival) << effect.bean
                memory.rival_tolls |= is_rival << effect.bean
