"""The contract that every strategy must keep: what `strategies check` tries."""

from dataclasses import dataclass, replace

import numpy as np

from highbohn_sim.analysis.base import Result
from highbohn_sim.command.options import PlayOptions
from highbohn_sim.compiled import copy, same
from highbohn_sim.errors import StrategyError
from highbohn_sim.game.engine.alarms import ask_unless_asleep
from highbohn_sim.game.engine.chance import Stream, random_bits
from highbohn_sim.game.engine.copies import deal_afresh
from highbohn_sim.game.engine.game import Game, Pause
from highbohn_sim.game.engine.player import Player, Signal
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules import RULE_SETS
from highbohn_sim.game.rules.limits import MAX_PLAYERS, MIN_PLAYERS
from highbohn_sim.players.loading.loader import load_built_in, load_strategy
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.batch import play_batch, seating_of, set_up
from highbohn_sim.simulation.budgets import hurried
from highbohn_sim.simulation.deals import Work, play_on, start_game
from highbohn_sim.simulation.faults import explain
from highbohn_sim.simulation.games import TABLE
from highbohn_sim.simulation.job import Job, TableRules
from highbohn_sim.simulation.sums import Totals


def find_leak(job: Job, number: int) -> Decision | None:
    """The first decision in this game at which the job's last entrant goes by a secret."""
    setup, work, before, other = set_up(job, Signal()), Work(), Game(), Game()
    game = work.game
    work.start = number
    start_game(setup, work)
    keys = Stream()
    keys.state = work.key
    game.pause = Pause.EACH_DECISION
    copy(before, game)
    try:
        while play_on(setup, work, game):
            seat = game.table.decider
            if work.seating[seat] == len(job.entrants) - 1:
                copy(other, game)
                deal_afresh(other, seat, random_bits(keys))
                _forget_answer(other.players[seat], before.players[seat])
                if not _answers_alike(other, game):
                    return Decision(game.table.decision)
            copy(before, game)
    except Exception as error:
        raise explain(error, job, work) from error
    return None


def _forget_answer(player: Player, before: Player) -> None:
    """Only a hook changes these, so they were the same at the last decision."""
    player.pages.raw[:] = before.pages.raw
    player.alarms.raw[:] = before.alarms.raw
    copy(player.chance, before.chance)
    copy(player.quote, before.quote)


def _answers_alike(other: Game, game: Game) -> bool:
    seat = game.table.decider
    answer = ask_unless_asleep(other.table, other.players[seat])
    is_same = game.table.decision == Decision.QUOTE or answer == game.answer
    return is_same and same(other.players[seat], game.players[seat])


PROMISES = (
    "Its hooks compile, raise nothing, and give legal answers.",
    "They leave the table and the hand alone.",
    "The same seed gives the same games.",
    "It plays alike compiled and as plain Python.",
    "Its answers stay the same when the hidden cards are reshuffled.",
)
SLOW_ONE_IN = 200  # games, that are also played as Python and with reshuffled secrets
BATCH = 60  # games, which make whole deals at each table size

_NEVER_STOPS = Signal()


@dataclass(frozen=True)
class Contract:
    recipe: Recipe
    all_table_rules: list[TableRules]
    games: int  # at each table
    seed: int

    @classmethod
    def of(
        cls,
        strategy: str,
        rules: str | None,
        players: int | None,
        settings: list[str],
        games: int | str,
        seed: int,
    ) -> "Contract":
        """Without `rules` or `players`, it covers each built-in rule set or each table size."""
        if settings and rules is None:  # a setting seldom fits all three
            rules = PlayOptions().rules
        given = {"set": settings, "games": games, "seed": seed}
        tables = [
            PlayOptions.parse(given | {"rules": name, "players": size})
            for name in (RULE_SETS if rules is None else [rules])
            for size in (range(MIN_PLAYERS, MAX_PLAYERS + 1) if players is None else [players])
        ]
        all_table_rules = [Inputs().table_rules(options) for options in tables]
        return cls(_load_twice(strategy), all_table_rules, tables[0].games or 1, seed)

    @property
    def slow_games(self) -> int:
        return -(-self.games // SLOW_ONE_IN)

    def check(self, table_rules: TableRules) -> None:
        """Raise a StrategyError for the first promise that the strategy breaks at this table."""
        job = _job(hurried(self.recipe), table_rules, self.seed)
        for start in range(0, self.games, BATCH):
            _check_repeats(job, start, min(start + BATCH, self.games))
        for number in range(self.slow_games):
            _check_secrecy(job, number)
        for number in range(self._plain_games(table_rules)):
            _check_plain(job, number)

    def _plain_games(self, table_rules: TableRules) -> int:
        """As Python, a learned player takes many seconds for a game, so one has to do."""
        is_first = table_rules is self.all_table_rules[0]
        return int(is_first) if self.recipe.kind == "learned" else self.slow_games

    def describe(self) -> Result:
        return {
            "strategy": self.recipe.name,
            "seed": self.seed,
            "tables": [
                {"rules": each.source, "players": each.players} for each in self.all_table_rules
            ],
            "games": self.games * len(self.all_table_rules),
            "slow_games": self.slow_games * len(self.all_table_rules),
            "plain_games": sum(map(self._plain_games, self.all_table_rules)),
            "promises": list(PROMISES),
        }


def _load_twice(name: str) -> Recipe:
    recipe = load_strategy(name)
    if load_strategy(name).key != recipe.key:
        raise StrategyError(
            f"{recipe.origin}: its constants differ each time that it is imported, "
            "so the same seed would not give the same games."
        )
    return recipe


def _check_repeats(job: Job, start: int, stop: int) -> None:
    """The second time, each deal is played alone, since none may depend on those before it."""
    together, apart = _play(job, start, stop), Totals()
    for first in reversed(range(start, stop, job.rotations)):
        apart = _play(job, first, min(first + job.rotations, stop)) + apart
    if not _alike(together, apart):
        raise StrategyError(f"{job.entrants[-1].origin}: the same seed gave different games.")


def _check_secrecy(job: Job, number: int) -> None:
    decision = find_leak(job, number)
    if decision is not None:
        hook = decision.name.lower()
        raise _broken(job, number, f"hook {hook} answers otherwise when the hidden cards change")


def _check_plain(job: Job, number: int) -> None:
    plain = _play(replace(job, plain=True), number, number + 1)
    if not _alike(plain, _play(job, number, number + 1)):
        advice = "Look for a whole number past 64 bits, or a `prepare` whose results vary"
        raise _broken(job, number, f"it plays otherwise compiled than as plain Python. {advice}")


def _job(recipe: Recipe, table_rules: TableRules, seed: int) -> Job:
    """`random` brings about odd positions and `basic` trades. The strategy has the other seats."""
    others = (replace(load_built_in(name), argument=name) for name in ("random", "basic"))
    entrants = *others, recipe
    pool = (0, 1, *[2] * (table_rules.players - 2))
    return Job(TABLE, table_rules, seed, entrants, pool, options=(True,), guarded=True)


def _play(job: Job, start: int, stop: int) -> Totals:
    return play_batch(job, start, stop, _NEVER_STOPS).totals


def _alike(one: Totals, other: Totals) -> bool:
    return np.array_equal(one.places, other.places) and np.array_equal(one.figures, other.figures)


def _broken(job: Job, number: int, cause: str) -> StrategyError:
    command = job.replay_command(number + 1, seating_of(job, number + 1))
    return StrategyError(f"{job.entrants[-1].origin}: {cause}.\nTo see this game: {command}")
