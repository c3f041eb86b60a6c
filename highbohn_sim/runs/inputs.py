"""The rules and strategies that a run reads, noted so that a resume can tell if they changed."""

import contextlib
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from highbohn_sim.adapt.adapting import adapted, adapting_work, needs_adapting
from highbohn_sim.command.options import PlayOptions
from highbohn_sim.errors import InputError
from highbohn_sim.files import find_name
from highbohn_sim.files.paths import alias_of, expand, shareable
from highbohn_sim.game.rules import RULE_SETS, load_rules
from highbohn_sim.game.rules.build import check_players
from highbohn_sim.players.loading.loader import load_strategy, strength_of
from highbohn_sim.players.loading.recipe import Recipe, split_changes
from highbohn_sim.simulation.budgets import hurried
from highbohn_sim.simulation.job import Job, TableRules, digest, distinct
from highbohn_sim.simulation.runner import Order, Runner

T = TypeVar("T")
_Seat = tuple[str, str, bool]  # a strategy's name, a table's key, and `always`
PROBE_GAMES = 12  # for each strategy


def read_again(folder: Path, record: dict[str, Any], read: Callable[["Inputs"], T]) -> T:
    """Read a stored run's inputs in its working folder, or wherever its project has moved to."""
    origins, errors = record["run"]["origins"], list[InputError]()
    homes = [expand(origins["working_folder"]), Path.cwd()]
    if "from_run" in origins:
        homes.insert(1, folder.resolve() / origins["from_run"])
    for home in (each.resolve() for each in homes if each.is_dir()):
        inputs = Inputs(home)
        try:
            with inputs.at_home():
                return read(inputs)
        except InputError as error:
            errors.append(type(error)(f"The run's files no longer load in {home}: {error}"))
    raise errors[0]


def without_full_paths(value: Any) -> Any:
    """Options, in which each file that was given by its full path has a name that can be shared."""
    if isinstance(value, dict):
        return {key: without_full_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_full_paths(item) for item in value]
    if not isinstance(value, str):
        return value
    name, changes = split_changes(value)
    is_file = Path(name).is_absolute() and os.path.isfile(name)  # noqa: PTH113 (it never raises)
    return shareable(Path(name), Path.cwd()) + changes if is_file else value


class Inputs:
    """The rules and strategies that one run reads, with their fingerprints."""

    def __init__(self, home: Path | None = None) -> None:
        """`home` is the working folder of an earlier run, whose names are to mean the same."""
        self._home = home or Path.cwd()
        self.recipes: dict[str, Recipe] = {}
        self.fingerprints: dict[str, str] = {}
        self._wanted: dict[_Seat, tuple[Recipe, TableRules, bool]] = {}
        self._adapted: dict[_Seat, Recipe] = {}

    def origins(self, folder: Path) -> dict[str, str]:
        """Two ways back from a run folder to the working folder, neither of them a full path."""
        origins = {"working_folder": alias_of(self._home)}
        if (folder := folder.resolve()).is_relative_to(self._home):
            origins["from_run"] = "../" * len(folder.relative_to(self._home).parts)
        return origins

    def at_home(self) -> contextlib.AbstractContextManager[None]:
        is_here = self._home == Path.cwd()
        return contextlib.nullcontext() if is_here else contextlib.chdir(self._home)

    def strategy(self, name: str, table: TableRules | None = None, always: bool = False) -> Recipe:
        """As it is, or, after `adapt`, as it plays at this table. `always` is that of `adapted`."""
        if name not in self.recipes:
            with self.at_home():
                self.recipes[name] = load_strategy(name)
            self.fingerprints[f"The strategy {name}"] = self.recipes[name].key
            distinct(list(self.recipes.values()))
        recipe = self.recipes[name]
        if table and recipe.kind == "learned" and (always or needs_adapting(recipe, table)):
            self._wanted[name, table.key, always] = recipe, table, always
            return self._adapted.get((name, table.key, always), recipe)
        return recipe

    def adapting_work(self) -> list[float]:
        """For each player who was asked for at a table that it is not fit for."""
        return [adapting_work(*wanted) for wanted in self._wanted.values()]

    def adapt(self, runner: Runner) -> None:
        seats = list(self._wanted)
        for number in runner.progress.parts(self.adapting_work()):
            self._adapted[seats[number]] = adapted(runner, *self._wanted[seats[number]])

    def strategies(self, names: Sequence[str], table: TableRules | None = None) -> list[Recipe]:
        return [self.strategy(name, table) for name in names]

    def table_rules(self, options: PlayOptions, rules: str | None = None) -> TableRules:
        """The options' rules, or else these as they stand."""
        check_players(options.players)
        name, settings = (options.rules, tuple(options.set)) if rules is None else (rules, ())
        with self.at_home():
            rule_set = load_rules(name, settings)
        table_rules = TableRules(
            rule_set, options.players, find_name(name, RULE_SETS) or name, settings
        )
        self.fingerprints[" ".join(["The rules", name, *settings])] = table_rules.key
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
        self.fingerprints[what] = digest(data)

    def changed_since(self, before: dict[str, str]) -> str | None:
        """The first input whose fingerprint is not as it was."""
        now = self.fingerprints
        return next((what for what in before | now if before.get(what) != now.get(what)), None)


def probe(runner: Runner, jobs: Iterable[Job]) -> str:
    """Try every plug-in in a few games under guard, and return a digest of their results.

    By that digest a later version can tell that it plays otherwise.
    """
    guarded = (
        replace(job, guarded=True, options=(), entrants=tuple(map(hurried, job.entrants)))
        for job in jobs
    )
    unique = {job.key: job for job in guarded}
    orders = [Order(job, PROBE_GAMES * max(len(job.entrants), 2)) for job in unique.values()]
    played = runner.play(orders, remember=False)
    return digest([list(unique), [each.as_lists() for each in played]])
