"""Makes every decision from a learned value of the position, and has learned how hard to bargain.

It tries each move on a copy of the table, and takes the one whose outcome it values most.
"""

from highbohn_sim.game.engine.table import Decision
from highbohn_sim.players.expert import bargaining, buying, planting
from highbohn_sim.players.expert.params import Memory, Params, prepare
from highbohn_sim.strategy import Player, Table

KIND = "learned"


def _decide(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """One function for all hooks, so that the evaluator and the network are compiled once."""
    decision = table.decision
    if decision == Decision.QUOTE:
        return bargaining.quote(table, me, params, memory)
    if decision == Decision.HARVEST:
        return buying.harvest(table, me, params, memory)
    if decision == Decision.ACCEPT:
        return bargaining.accept(table, me, params, memory)
    if decision == Decision.PLACE or decision == Decision.MAKE_ROOM:
        return planting.place(table, me, params)
    if decision == Decision.PLANT_MORE:
        return planting.plant_more(table, me, params)
    if decision == Decision.NEXT_BEAN:
        return planting.next_bean(table, me, params)
    if decision == Decision.BUY:
        return buying.buy(table, me, params, memory)
    if decision == Decision.PAY:
        return buying.pay(table, me, params)
    if decision == Decision.NAME_TYPE:
        return buying.name_type(table, me, params)
    if decision == Decision.BURY:
        return buying.bury(table, me, params)
    if decision == Decision.REORDER:
        return buying.reorder(table, me, params)
    return buying.order_draw(table, me, params)


harvest = buy = pay = name_type = bury = reorder = plant_more = next_bean = _decide
make_room = place = quote = accept = order_draw = _decide

__all__ = ["Memory", "Params", "prepare"]
