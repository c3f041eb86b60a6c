"""The rules and strategies that a run reads, noted so that a resume can tell if they changed."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from highbohn_sim.command.options import PlayOptions
from highbohn_sim.files import find_name
from highbohn_sim.files.names import shell_command
from highbohn_sim.game.rules import RULE_SETS, load_rules
from highbohn_sim.game.rules.build import check_players
from highbohn_sim.players.expert.weights import Weights, nearest_weights
from highbohn_sim.players.loading.catalogue import strength_of
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.job import TableRules, digest, distinct
from highbohn_sim.words import counted

Seated = tuple[TableRules, Sequence[Recipe]]


def strategy_warnings(tables: Iterable[Seated]) -> Iterator[str]:
    """A learned player gets one warning, however many tables are new to it."""
    strange: dict[str, dict[str, tuple[Recipe, TableRules]]] = {}
    for table, recipes in tables:
        for recipe in recipes:
            yield from recipe.warnings
            if recipe.kind == "learned" and not _has_learned(recipe, table):
                strange.setdefault(recipe.name, {})[table.key] = recipe, table
    for first, *others in (each.values() for each in strange.values()):
        more = f"This run has {counted(len(others), 'other such table')}. " if others else ""
        yield _unlearned(*first, more)


def _weights_of(recipe: Recipe, table: TableRules) -> Weights:
    return recipe.weights or nearest_weights(table.rule_set, table.players)


def _has_learned(recipe: Recipe, table: TableRules) -> bool:
    weights = _weights_of(recipe, table)
    return table.plays_like(TableRules(weights.rule_set, weights.players))


def _unlearned(recipe: Recipe, table: TableRules, more: str) -> str:
    weights = _weights_of(recipe, table)
    is_size = weights.players != table.players
    command = shell_command("train", "--from", recipe.argument or recipe.origin, *table.flags())
    return (
        f"{recipe.name} has not learned {'this table' if is_size else 'these rules'}, and may play "
        f"worse than it could. It uses the weights for {weights.rule_set.name} with "
        f"{weights.players} players. {more}To fit it: {command} --save adapted.toml"
    )


class Inputs:
    def __init__(self, origins: dict[str, str] | None = None) -> None:
        """Given an earlier run's `origins`, names mean what they meant for that run."""
        self._home = (origins or {}).get("working_folder")
        self.origins = origins or {"working_folder": str(Path.cwd())}
        self.recipes: dict[str, Recipe] = {}
        self._fingerprints: dict[str, str] = {}

    def at_home(self) -> contextlib.AbstractContextManager[None]:
        """If that run's working folder has gone, the project has probably moved to this one."""
        is_there = self._home is not None and Path(self._home).is_dir()
        return contextlib.chdir(str(self._home)) if is_there else contextlib.nullcontext()

    def strategy(self, name: str) -> Recipe:
        if name not in self.recipes:
            with self.at_home():
                self.recipes[name] = load_strategy(name)
            self._fingerprints[f"The strategy {name}"] = self.recipes[name].key
            distinct(list(self.recipes.values()))
        return self.recipes[name]

    def strategies(self, names: Sequence[str]) -> list[Recipe]:
        return [self.strategy(name) for name in names]

    def table_rules(self, options: PlayOptions, rules: str | None = None) -> TableRules:
        """The options' rules, or else these as they stand."""
        check_players(options.players)
        name, settings = (options.rules, tuple(options.set)) if rules is None else (rules, ())
        with self.at_home():
            rule_set = load_rules(name, settings)
        table_rules = TableRules(
            rule_set, options.players, find_name(name, RULE_SETS) or name, settings
        )
        self._fingerprints[" ".join(["The rules", name, *settings])] = table_rules.key
        return table_rules

    def describe_strategies(self) -> list[dict[str, Any]]:
        return [
            {
                "name": each.name,
                "idea": each.idea,
                "params": each.params,
                "source_hash": each.source_hash,
                "strength": strength_of(each),
            }
            for each in distinct(list(self.recipes.values()))
        ]

    def note(self, what: str, data: object) -> None:
        """Anything else that must not change."""
        self._fingerprints[what] = digest(data)

    def fingerprints(self) -> dict[str, str]:
        return dict(self._fingerprints)

    def changed_since(self, before: dict[str, str]) -> str | None:
        """The first input whose fingerprint is not as it was."""
        now = self._fingerprints
        return next((what for what in before | now if before.get(what) != now.get(what)), None)
