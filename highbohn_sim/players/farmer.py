"""Buys every extra field that it can, so that it seldom has to harvest early."""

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
PLAN = {"third_field": (7, 14), "extra_field": (7, 14), "reserved_field": (4, 8)}


def _shunned(table: Table) -> int:
    fields = cards_with(table, Ability.EXTRA_FIELD) & table.for_sale
    return rest_of_types(fields) if stage(table) < 2 else 0


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return as_parent_without(table, me, _shunned(table))


harvest = buy  # so that it never harvests to pay for a card that it shuns
