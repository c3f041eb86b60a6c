"""The rules and strategies that a run reads, noted so that a resume can tell if they changed."""

import copy
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from highbohn_sim.analysis.options import Options
from highbohn_sim.errors import InputError
from highbohn_sim.files import find_name
from highbohn_sim.rules import RULE_SETS, load_rules
from highbohn_sim.rules.build import check_players
from highbohn_sim.runner.job import Venue, digest, distinct
from highbohn_sim.strategy.loader import load_strategy
from highbohn_sim.strategy.recipe import Recipe


class Inputs:
    def __init__(self, origins: dict[str, str] | None = None) -> None:
        # Where each name led, so that a resume finds the same files from any folder.
        self.origins = dict(origins or {})
        self.recipes: dict[str, Recipe] = {}
        self.venues: dict[str, Venue] = {}
        self._notes: dict[str, str] = {}
        self._folder = Path()

    def beside(self, file: Path) -> "Inputs":
        """The same notes, for names that are written in this file."""
        inputs = copy.copy(self)
        inputs._folder = file.parent
        return inputs

    def path(self, name: str) -> Path:
        found = os.path.abspath(self._folder / os.path.expanduser(name))  # noqa: PTH100, PTH111
        return Path(self.origins.setdefault(f"file {name}", found))

    def strategy(self, name: str) -> Recipe:
        if name not in self.recipes:
            origin = self.origins.get(f"strategy {name}")
            self.recipes[name] = load_strategy(
                origin or self._as_typed(name), argument=self._as_typed(name)
            )
            self.origins[f"strategy {name}"] = self.recipes[name].origin
            distinct(list(self.recipes.values()))
        return self.recipes[name]

    def strategies(self, names: Sequence[str]) -> list[Recipe]:
        return [self.strategy(name) for name in names]

    def rules_source(self, name: str) -> str:
        """A built-in name, or a path that holds from any folder."""
        if built_in := find_name(name, RULE_SETS):
            return built_in
        is_file = f"file {name}" in self.origins or os.path.lexists(
            self._folder / name.replace("\0", "")
        )
        return str(self.path(name)) if is_file and name else name

    def venue(self, options: Options, rules: str | None = None) -> Venue:
        """The options' rules, or else these as they stand."""
        check_players(options.players)
        name, settings = (options.rules, tuple(options.set)) if rules is None else (rules, ())
        rule_set = load_rules(self.rules_source(name), settings)
        venue = Venue(
            rule_set, options.players, find_name(name, RULE_SETS) or self._as_typed(name), settings
        )
        self.venues[" ".join([name, *settings])] = venue
        return venue

    def _as_typed(self, name: str) -> str:
        """What to write for it on a command line."""
        beside = self._folder / name
        is_beside = self._folder != Path() and beside.suffix and os.path.lexists(beside)
        return os.path.relpath(beside) if is_beside else name

    def describe_strategies(self) -> list[dict[str, Any]]:
        return [
            {
                "name": each.name,
                "idea": each.idea,
                "params": each.params,
                "source_hash": each.source_hash,
            }
            for each in distinct(list(self.recipes.values()))
        ]

    def note(self, what: str, data: object) -> None:
        """Anything else that must not change."""
        self._notes[what] = digest(data)

    def fingerprints(self) -> dict[str, str]:
        rules = {f"The rules {name}": venue.key for name, venue in self.venues.items()}
        return (
            self._notes
            | rules
            | {f"The strategy {name}": each.key for name, each in self.recipes.items()}
        )

    def check_unchanged(self, before: dict[str, str]) -> None:
        now = self.fingerprints()
        for what in before.keys() | now.keys():
            if before.get(what) != now.get(what):
                raise InputError(
                    f"{what} changed after this run began, so its games would not add up. "
                    "Undo the change, or start a new run."
                )
