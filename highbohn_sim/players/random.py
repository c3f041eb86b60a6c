"""Makes any legal choice, at random."""

from highbohn_sim.game.engine.legal import choices
from highbohn_sim.strategy import (
    PASS,
    STORE,
    Memory,
    Params,
    Player,
    Table,
    as_stew,
    can_store,
    chance,
    harvest_first,
    harvestable,
    has,
    move_card,
    my_seat,
    pick,
    stew_fields,
)

# Chances to harvest come a dozen times a round, so even odds would never let a field grow.
WHIM = 0.03


def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return pick(me, choices(table)) if chance(me) < WHIM else PASS


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return pick(me, choices(table)) if chance(me) < 0.5 else PASS


def pay(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return pick(me, choices(table))


def name_type(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return int(chance(me) * table.rules.types)


def bury(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    return chance(me) < 0.5


def reorder(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return move_card(int(chance(me) * me.hand.size), int(chance(me) * me.hand.size))


def plant_more(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    return chance(me) < 0.5


def next_bean(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return pick(me, choices(table))


def make_room(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return pick(me, choices(table))


def place(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat, fields = my_seat(table, me), choices(table)
    if harvestable(seat) and chance(me) < WHIM:
        return harvest_first(pick(me, harvestable(seat)))
    if can_store(table, seat) and (not fields or chance(me) < 0.5):
        return STORE
    field = pick(me, fields)
    return (
        as_stew(field) if has(stew_fields(seat, table.bean), field) and chance(me) < 0.5 else field
    )


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    for bean in range(table.rules.kinds):
        me.quote.worth[bean] = chance(me) - 0.7
    for place in range(me.hand.size):
        me.quote.hand[place] = chance(me) - 0.3
    for place in range(table.turned_up_count):
        me.quote.turned_up[place] = chance(me) - 0.3
    for place in range(my_seat(table, me).stored):
        me.quote.store[place] = chance(me) - 0.3
    for partner in range(table.players):
        me.quote.margin[partner] = 0.3 * chance(me)


def accept(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    return chance(me) < 0.5


def order_draw(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return me.hand.size - 1 - int(chance(me) * me.drawn)
