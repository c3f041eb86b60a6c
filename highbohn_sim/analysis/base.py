"""What every command that plays games has in common."""

import abc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

from highbohn_sim.command.options import PlayOptions
from highbohn_sim.command.registry import module_of
from highbohn_sim.errors import StrategyError
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.rules.warnings import warnings_of
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.batch import seating_of
from highbohn_sim.simulation.budgets import work_of
from highbohn_sim.simulation.executors import wait_for
from highbohn_sim.simulation.games import mixed_job
from highbohn_sim.simulation.job import Job, TableRules, distinct
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.table.page import MarkedMistake, PageContent
from highbohn_sim.table.steps import OneGame

Result = dict[str, Any]

# The pages may take only a small part of a run's time. A playout is half a game.
FEWEST_PAGES, GAMES_A_PAGE = 10, 1000
GAMES_FOR_GRAPHS, GAMES_A_PLAYOUT = 1000, 40
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 500, 20_000  # for one page's graph


class Analysis(abc.ABC):
    """Making one checks all its input. Running it depends only on the totals that it gets."""

    table_rules: TableRules
    recipes: Sequence[Recipe]
    folder: Path | None = None  # the run's, from `use_folder` on
    warnings: Sequence[str] = ()  # said before the run, and again in its report
    plays = 100_000  # about how many games it plays in all, copies included
    searches = False  # another version may then find something else, so a finished run is kept

    @property
    def work(self) -> float:
        """Its share of a progress bar goes by this."""
        return work_of(self.plays, self.recipes)

    @cached_property
    def examples(self) -> "Examples":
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


def seat_opponents(inputs: Inputs, names: Sequence[str], table: TableRules) -> list[Recipe]:
    """Those of `--against`. The last fills the other seats. With too many, each deal draws some."""
    opponents = inputs.strategies(names or [sure_name("balanced")], table)
    return opponents + opponents[-1:] * (table.players - 1 - len(opponents))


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
    of_players = (w for _, recipes in analysis.tables() for each in recipes for w in each.warnings)
    return [*of_rules, *dict.fromkeys(of_players), *analysis.warnings]


@dataclass
class _Example:
    job: Job
    game: int
    mistakes: list[MarkedMistake] = field(default_factory=list)


class Examples:
    """The games that a report names, each of which gets a page in the run folder.

    A game goes by the command that replays it, which is all that a result holds of it.
    """

    def __init__(self) -> None:
        self._games: dict[str, _Example] = {}

    def add(self, job: Job, game: int, mistakes: Iterable[MarkedMistake] = ()) -> str:
        """The job's game of this number, counted from 1. Return its command."""
        command = job.replay_command(game, seating_of(job, game))
        self._games.setdefault(command, _Example(job, game)).mistakes += mistakes
        return command

    def take_over(self, other: "Examples") -> None:
        for example in other._games.values():
            self.add(example.job, example.game, example.mistakes)

    def pages(self, games: int) -> Iterator[tuple[str, dict[str, object]]]:
        """Each command with its page's data, for a run of so many games."""
        ranked = sorted(self._games.items(), key=lambda x: not x[1].mistakes)
        chosen, signal = ranked[: FEWEST_PAGES + games // GAMES_A_PAGE], Signal()
        try:
            for command, example in chosen:
                playouts = _playouts(games, len(chosen))
                if data := wait_for(partial(_page, example, playouts, signal)):
                    yield command, data
        finally:
            signal.stop = True


def _playouts(games: int, pages: int) -> int:
    share = min(max(games // GAMES_A_PLAYOUT // pages, FEWEST_PLAYOUTS), MOST_PLAYOUTS)
    return share if games >= GAMES_FOR_GRAPHS else 0


def _page(example: _Example, playouts: int, signal: Signal) -> dict[str, object] | None:
    try:
        page = PageContent(OneGame(example.job, example.game), signal)
    except StrategyError:  # the results stand, and the report shows the game's command
        return None
    if playouts:
        page.add_chances(playouts)
    if example.mistakes:
        page.add_mistakes(example.mistakes, "Only the report's examples are marked.")
    return page.data
