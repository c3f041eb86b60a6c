"""Waits for strong abilities, and leaves the cards without one until late."""

from highbohn_sim.strategy import (
    Ability,
    Memory,
    Params,
    Player,
    Table,
    as_parent_without,
    cards_with,
    stage,
)

EXTENDS = "balanced"
PLAN = {"patience": (1.2, 3), "hope": (0.5, 1)}


def _shunned(table: Table) -> int:
    return cards_with(table, Ability.NONE) if stage(table) < 2 else 0


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return as_parent_without(table, me, _shunned(table))


harvest = buy  # so that it never harvests to pay for a card that it shuns
