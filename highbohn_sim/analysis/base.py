"""What every command that plays games has in common."""

import abc
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from highbohn_sim.analysis.examples import Examples
from highbohn_sim.command.options import PlayOptions
from highbohn_sim.command.registry import module_of
from highbohn_sim.game.rules.warnings import warnings_of
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs, strategy_warnings
from highbohn_sim.simulation.games import mixed_job
from highbohn_sim.simulation.job import Job, TableRules, distinct
from highbohn_sim.simulation.runner import Runner

Result = dict[str, Any]


class Analysis(abc.ABC):
    """Making one checks all its input. Running it depends only on the totals that it gets."""

    table_rules: TableRules
    recipes: Sequence[Recipe]
    folder: Path | None = None  # the run's, from `use_folder` on
    warnings: Sequence[str] = ()  # said before the run, and again in its report
    searches = False  # another version may then find something else, so a finished run is kept

    @cached_property
    def examples(self) -> Examples:
        """`run` adds each game that its result names."""
        return Examples()

    @abc.abstractmethod
    def run(self, runner: Runner) -> Mapping[str, Any]:
        """The results, with `games`. Once the runner has stopped, those of the games so far."""

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        """Who will play under which rules, so that each can be tried before the run."""
        yield self.table_rules, self.recipes

    def first_jobs(self, seed: int) -> list[Job]:
        """The games that try each table before the run."""
        return [mixed_job(table, seed, distinct(recipes)) for table, recipes in self.tables()]

    def warnings_of_players(self) -> Iterator[str]:
        return strategy_warnings(self.tables())

    def use_folder(self, folder: Path, runner: Runner) -> None:
        """Called before `run`, on a resume too, for a command that keeps files as it plays."""
        self.folder = folder

    def saved_files(self, record: Any, path: Path) -> dict[Path, bytes]:
        """The file that the options' `saves` announces, as it reads at `path`, and any beside it.

        `record` is the finished result with its heading. It is asked once for the run folder, and
        once more for `--save`.
        """
        return {}


def analysis_of(options: PlayOptions, inputs: Inputs) -> Analysis:
    """Of the subclass that the command's `run.py` defines."""
    module = module_of(options.command, "run")
    classes = (each for each in vars(module).values() if isinstance(each, type))
    (own,) = (c for c in classes if c.__module__ == module.__name__ and Analysis in c.__mro__)
    return cast(Analysis, own(options, inputs))


def heading(options: PlayOptions, analysis: Analysis) -> Result:
    """The keys that every result starts with."""
    return {
        "command": options.command,
        "seed": options.seed,
        "players": analysis.table_rules.players,
        "games": 0,
        "partial": True,
        "reproduce": options.command_line(),
        "options": options.model_dump(),
        "rules": analysis.table_rules.rule_set.to_dict(),
        **({"warnings": warnings} if (warnings := all_warnings(analysis)) else {}),
    }


def all_warnings(analysis: Analysis) -> list[str]:
    """The rules', the players' and its own. One that is not true of every table says of which."""
    tables = {table.key: table for table, _ in analysis.tables()}.values()
    found: dict[str, list[str]] = {}
    for table in tables:
        for warning in warnings_of(table.rule_set, table.players):
            found.setdefault(warning, []).append(" ".join(table.flags()))
    of_rules = (
        warning if len(where) == len(tables) else f"{warning} This holds with {'; '.join(where)}."
        for warning, where in found.items()
    )
    return [*of_rules, *dict.fromkeys(analysis.warnings_of_players()), *analysis.warnings]
