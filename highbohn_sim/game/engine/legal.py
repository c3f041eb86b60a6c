"""The legal answers to the pending question."""

from collections.abc import Iterator

from highbohn_sim.compiled import bit, bits, has, rarely
from highbohn_sim.game.engine.answers import (
    AS_STEW,
    HARVEST_FIRST,
    PASS,
    PLACES,
    STORE,
    WAIT,
    as_stew,
    harvest_first,
    move_card,
)
from highbohn_sim.game.engine.fields import can_store, fields_for, plain_fields, stew_fields
from highbohn_sim.game.engine.harvest import harvestable
from highbohn_sim.game.engine.market import buyable_items
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.table import YES_OR_NO, Decision, Table


def choices(table: Table) -> int:
    """The set of fields, items, beans or types to pick from, for a question that picks one."""
    decision, seat = table.decision, table.seats[table.decider]
    if decision == Decision.HARVEST or decision == Decision.MAKE_ROOM:
        return harvestable(seat)
    if decision == Decision.BUY:
        return buyable_items(table, seat)
    if decision == Decision.PLACE:
        return fields_for(table, seat, table.bean)
    if decision == Decision.NEXT_BEAN:
        return seat.aside_beans
    if decision == Decision.NAME_TYPE:
        return bit(table.rules.types) - 1
    beans = 0
    for bean in range(table.rules.kinds if decision == Decision.PAY else 0):
        beans |= (seat.thalers[bean] > 0) << bean
    return beans


def legal_answers(table: Table, me: Player) -> Iterator[int]:
    """Each move once, as `usual_form` writes it. A quote takes figures, and so has none."""
    decision, seat, size = table.decision, table.seats[me.seat], me.hand.size
    if decision in YES_OR_NO:
        yield from (True, False)
    elif decision == Decision.PLACE:
        yield from bits(plain_fields(table, seat, table.bean))
        yield from map(as_stew, bits(stew_fields(seat, table.bean)))
        yield from [STORE] * can_store(table, seat)
        yield from map(harvest_first, bits(harvestable(seat)))
    elif decision == Decision.REORDER:
        yield PASS
        yield from (move_card(a, b) for a in range(size) for b in range(size) if a != b)
    elif decision == Decision.ORDER_DRAW:
        yield from range(size - me.drawn, size)
    else:
        yield from bits(choices(table))
        yield from (PASS, WAIT) if decision in (Decision.HARVEST, Decision.BUY) else ()


@rarely
def is_legal(table: Table, me: Player, answer: int) -> bool:
    """Whether the engine would take the answer, in whichever way it is written."""
    decision, seat, size = table.decision, table.seats[me.seat], me.hand.size
    if decision == Decision.QUOTE:
        return True
    if decision == Decision.ACCEPT or decision == Decision.PLANT_MORE or decision == Decision.BURY:
        return 0 <= answer <= 1
    if decision == Decision.ORDER_DRAW:
        return size - me.drawn <= answer < size
    if decision == Decision.REORDER:
        return answer == PASS or (0 <= answer < size * PLACES and answer % PLACES < size)
    if decision == Decision.PLACE and answer >= HARVEST_FIRST:
        return _is_among(harvestable(seat), answer - HARVEST_FIRST)
    if decision == Decision.PLACE and answer >= AS_STEW:
        return _is_among(stew_fields(seat, table.bean), answer - AS_STEW)
    if decision == Decision.PLACE and answer == STORE:
        return can_store(table, seat)
    if WAIT <= answer <= PASS:
        return decision == Decision.HARVEST or decision == Decision.BUY
    return _is_among(choices(table), answer)


def _is_among(members: int, answer: int) -> bool:
    return 0 <= answer < 64 and has(members, answer)


def usual_form(table: Table, me: Player, answer: int) -> int:
    """Two moves can be written in two ways: one that must make a stew, and moving no card."""
    seat = table.seats[me.seat]
    if table.decision == Decision.PLACE:
        only_stews = stew_fields(seat, table.bean) & ~plain_fields(table, seat, table.bean)
        return as_stew(answer) if answer in bits(only_stews) else answer
    stays = (move_card(place, place) for place in range(me.hand.size))
    return PASS if table.decision == Decision.REORDER and answer in stays else answer
