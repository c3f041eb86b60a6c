"""The rules and strategies that a run reads, noted so that a resume can tell if they changed."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from highbohn_sim.commands.shared.options import PlayOptions
from highbohn_sim.errors import InputError
from highbohn_sim.files import find_name
from highbohn_sim.loading.data_files import fingerprints_of, with_files_for
from highbohn_sim.loading.loader import load_strategy
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.loading.strength import strength_of
from highbohn_sim.rules import RULE_SETS, load_rules
from highbohn_sim.rules.build import check_players
from highbohn_sim.runner.job import TableRules, digest, distinct


class Inputs:
    def __init__(self, origins: dict[str, str] | None = None) -> None:
        """Given an earlier run's `origins`, names mean what they meant for that run."""
        self._home = (origins or {}).get("working_folder")
        self._is_new = not origins
        self.origins = origins or {"working_folder": str(Path.cwd())}
        self.recipes: dict[str, Recipe] = {}
        self._fingerprints: dict[str, str] = {}
        self._tables: dict[str, TableRules] = {}

    def at_home(self) -> contextlib.AbstractContextManager[None]:
        """If that run's working folder has gone, the project has probably moved to this one."""
        is_there = self._home is not None and Path(self._home).is_dir()
        return contextlib.chdir(str(self._home)) if is_there else contextlib.nullcontext()

    def default(self, what: str, today: str, at_first: str) -> str:
        """For a default that has changed since 0.1.0. A run keeps the one that it began with."""
        return self.origins.setdefault(what, today if self._is_new else at_first)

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
        self._tables[table_rules.key] = table_rules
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

    def fingerprints(self, before: dict[str, str] | None = None) -> dict[str, str]:
        """Of plug-ins' data files and choices, only those that were noted `before`, if given."""
        details: dict[str, str] = {}
        for name, recipe in self.recipes.items():
            for table in self._tables.values():
                with self.at_home():
                    complete = with_files_for(recipe, table.rule_set, table.players)
                details |= fingerprints_of(complete, name)
        noted = {what: each for what, each in details.items() if before is None or what in before}
        return self._fingerprints | noted

    def check_unchanged(self, before: dict[str, str]) -> None:
        now = self.fingerprints(before)
        for what in before | now:
            if before.get(what) != now.get(what):
                raise InputError(
                    f"{what} changed after this run began, so its games would not add up. "
                    "Undo the change, or start a new run."
                )
