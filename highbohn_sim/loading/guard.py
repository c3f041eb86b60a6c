"""A hook that goes in front of any other, and checks that it leaves the game alone."""

from highbohn_sim.compiled import copy, same, scratch
from highbohn_sim.engine.player import Hand, Memory, Params, Player, ask_parent
from highbohn_sim.engine.table import Table


def guard(table: Table, me: Player, params: Params, memory: Memory) -> int:
    table_before, hand_before = scratch(Table), scratch(Hand)
    copy(table_before, table)
    copy(hand_before, me.hand)
    answer = ask_parent(table, me)
    untouched = same(table, table_before) and same(me.hand, hand_before)
    if not untouched:
        copy(table, table_before)  # so that the error can say who was asked what
        raise PermissionError("it changed the table or the hand, which hooks may only read")
    return answer
