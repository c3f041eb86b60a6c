"""Saves for a stew Saloon, and then throws stray beans into the pot."""

from highbohn_sim.strategy import (
    Ability,
    Memory,
    Params,
    Player,
    Table,
    as_parent_without,
    cards_with,
    rest_of_types,
    stage,
)

EXTENDS = "balanced"
PLAN = {"stew": (4, 8), "stew_liking": (-0.1, 0.5)}


def _shunned(table: Table) -> int:
    return (
        rest_of_types(cards_with(table, Ability.STEW) & table.for_sale) if stage(table) < 2 else 0
    )


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return as_parent_without(table, me, _shunned(table))


harvest = buy  # so that it never harvests to pay for a card that it shuns
