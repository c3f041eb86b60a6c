"""The starting rules with some edits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from highbohn_sim.commands.editions.result import Edit
from highbohn_sim.commands.shared.options import inline
from highbohn_sim.files import Key, dotted
from highbohn_sim.rules import RuleSet
from highbohn_sim.runner.job import TableRules

Changes = Mapping[Key, Any]

# What an edit counts against an edition, in thalers of fault. A card's own figure is the cheapest.
_COSTS = {"price": 0.12, "points": 0.2}
_FIGURE_COST, _STEP_COST = 0.05, 0.02
_LONGEST = 6  # steps; a greater edit costs no more
_USUAL = {"amount": 1, "every": 1, "min_beans": 0, "min_thalers": 0}


@dataclass(frozen=True)
class Edition:
    start: TableRules
    changes: Changes = field(default_factory=dict)

    @cached_property
    def table_rules(self) -> TableRules:
        """Raises `InputError` if the edits make no valid rules."""
        settings = [f"{dotted(key)}={inline(value)}" for key, value in self.changes.items()]
        return self.start.with_settings(settings)

    @property
    def rule_set(self) -> RuleSet:
        return self.table_rules.rule_set

    def with_changes(self, changes: Changes) -> "Edition":
        """An edit that has come back to where it started is no edit."""
        merged = {**self.changes, **changes}
        return Edition(
            self.start,
            {key: value for key, value in merged.items() if value != self._unedited(key, merged)},
        )

    def without(self, *keys: Key) -> "Edition":
        kept = {key: value for key, value in self.changes.items() if key not in keys}
        return Edition(self.start).with_changes(kept)

    def keys_of(self, card: str) -> list[Key]:
        return [key for key in self.changes if key[:2] == ("buildings", card)]

    @property
    def cost(self) -> float:
        return sum(
            _COSTS.get(str(key[-1]), _FIGURE_COST)
            + _STEP_COST * min(_steps(self._unedited(key, self.changes), value), _LONGEST)
            for key, value in self.changes.items()
        )

    def edits(self) -> list[Edit]:
        """The cards in their order, and then the seats."""
        keys = [key for card in self.rule_set.buildings for key in self.keys_of(card)]
        keys += [key for key in self.changes if key not in keys]
        return [
            {"key": dotted(key), "before": self._unedited(key, {}), "after": self.changes[key]}
            for key in keys
        ]

    @cached_property
    def _start(self) -> dict[str, Any]:
        return self.start.rule_set.in_full()

    def _unedited(self, key: Key, changes: Changes) -> Any:
        """Points that are not given follow the price, edited or not."""
        table: Any = self._start
        for part in key[:-1]:
            table = table[part - 1 if isinstance(part, int) else part]
        if key[-1] == "points":
            return table.get("points", changes.get((*key[:-1], "price"), table["price"]))
        return table.get(key[-1], _USUAL.get(str(key[-1])))


def _steps(old: Any, new: Any) -> float:
    if isinstance(new, dict):
        return len(new.items() - old.items())
    if old is None:  # a new limit, which bites less the higher it is
        return float(_LONGEST / new)
    return abs(new - old) if isinstance(new, int) and isinstance(old, int) else 1
