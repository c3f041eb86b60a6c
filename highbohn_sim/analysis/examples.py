"""The games that a report names, each of which gets a page in the run folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from highbohn_sim.errors import StrategyError
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.simulation.batch import seating_of
from highbohn_sim.simulation.executors import wait_for
from highbohn_sim.simulation.job import Job
from highbohn_sim.table.page import MarkedMistake, PageContent

# The pages may take only a small part of a run's time. A playout is half a game.
FEWEST_PAGES, GAMES_A_PAGE = 10, 1000
GAMES_FOR_GRAPHS, GAMES_A_PLAYOUT = 1000, 40
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 500, 20_000  # for one page's graph


@dataclass
class _Example:
    job: Job
    game: int
    mistakes: list[MarkedMistake] = field(default_factory=list)
    is_featured: bool = False

    @property
    def is_wanted(self) -> bool:
        return self.is_featured or bool(self.mistakes)


class Examples:
    """A game goes by the command that replays it, which is all that a result holds of it."""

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

    def feature(self, command: str) -> None:
        """This game gets a finer graph."""
        self._games[command].is_featured = True

    def pages(self, games: int) -> Iterator[tuple[str, dict[str, object]]]:
        """Each command with its page's data, for a run of so many games."""
        ranked = sorted(self._games.items(), key=lambda each: not each[1].is_wanted)
        chosen, signal = ranked[: FEWEST_PAGES + games // GAMES_A_PAGE], Signal()
        try:
            for command, example in chosen:
                playouts = _playouts(games, 2 if example.is_featured else len(chosen))
                if data := wait_for(partial(_page, example, playouts, signal)):
                    yield command, data
        finally:
            signal.stop = True


def _playouts(games: int, pages: int) -> int:
    share = min(max(games // GAMES_A_PLAYOUT // pages, FEWEST_PLAYOUTS), MOST_PLAYOUTS)
    return share if games >= GAMES_FOR_GRAPHS else 0


def _page(example: _Example, playouts: int, signal: Signal) -> dict[str, object] | None:
    try:
        page = PageContent(example.job, example.game, signal)
    except StrategyError:  # the results stand, and the report shows the game's command
        return None
    if playouts:
        page.add_chances(playouts)
    if example.mistakes:
        page.add_mistakes(example.mistakes, "Only the report's examples are marked.")
    return page.data
