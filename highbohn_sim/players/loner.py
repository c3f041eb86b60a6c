"""Never trades, and neither gives nor takes a gift."""

from highbohn_sim.strategy import NEVER, Memory, Params, Player, Table

EXTENDS = "balanced"


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    for partner in range(table.players):
        me.quote.margin[partner] = NEVER
