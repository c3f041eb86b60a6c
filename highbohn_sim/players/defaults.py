"""The root of every strategy: a legal answer to each question, and no ambition."""

from highbohn_sim.strategy import (
    NEVER,
    PASS,
    STORE,
    WAIT,
    Memory,
    Params,
    Player,
    Table,
    bits,
    field_pays,
    fields_for,
    first,
    grows,
    harvestable,
    my_seat,
)

_TAKES_OBVIOUS_FIELDS = True


def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return WAIT


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return WAIT


def pay(table: Table, me: Player, params: Params, memory: Memory) -> int:
    bean = 0
    while not my_seat(table, me).thalers[bean]:
        bean += 1
    return bean


def name_type(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return 0


def bury(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    return False


def reorder(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return PASS


def plant_more(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    return fields_for(table, my_seat(table, me), me.hand.cards[0]) != 0


def next_bean(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """What already grows goes first, before its field can be cleared for something else."""
    seat = my_seat(table, me)
    for bean in bits(seat.aside_beans):
        if grows(seat, bean):
            return bean
    return first(seat.aside_beans)


def make_room(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """Clear the field that the next two beans would improve least, the best paying among equals."""
    seat = my_seat(table, me)
    best, best_rank = 0, -1000
    for field in bits(harvestable(seat)):
        rank = 3 * field_pays(table, seat, field) - 2 * field_pays(table, seat, field, 2)
        if rank > best_rank:
            best, best_rank = field, rank
    return best


def place(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = my_seat(table, me)
    fields = fields_for(table, seat, table.bean)
    return first(fields & seat.growing[table.bean] or fields) if fields else STORE


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    for partner in range(table.players):
        me.quote.margin[partner] = NEVER


def accept(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    return True


def order_draw(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return me.hand.size - me.drawn
