"""Keeps its cash for the Tipi, and buys other buildings only after the last turn."""

from highbohn_sim.strategy import (
    Ability,
    Memory,
    Params,
    Player,
    Table,
    as_parent_without,
    cards_with,
)

EXTENDS = "balanced"
PLAN = {"cash_bonus": (1, 3)}


def _shunned(table: Table) -> int:
    return 0 if table.ending else table.rules.all_cards & ~cards_with(table, Ability.CASH_BONUS)


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return as_parent_without(table, me, _shunned(table))


harvest = buy  # so that it never harvests to pay for a card that it shuns
