"""Playing the ability, purchase and grant experiments until each is as precise as was asked."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from highbohn_sim.commands.balance.result import STAGES, Gain
from highbohn_sim.commands.shared.wins import share_change
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batches.outcomes import Effect
from highbohn_sim.runner.batches.table import TableTally
from highbohn_sim.runner.batches.values import ItemTally, ValueTally
from highbohn_sim.runner.checkpoint import Played
from highbohn_sim.runner.job import Job, TableRules, table_job
from highbohn_sim.runner.runner import Runner
from highbohn_sim.stats.estimates import exact, half_width, mean

BUYERS: tuple[str, ...] = ("ability", "purchase")
EXPERIMENTS = (*BUYERS, *STAGES)  # in the order of the batch's options
FIRST_ROUND = 500  # games
ROUNDS_GROW = 1.2, 4.0  # at least and at most
SPARE = 1.04  # so that the next round seldom falls just short

Wanted = dict[str, set[int]]  # by experiment: the items


def effect_of(counts: ItemTally, experiment: str) -> Effect:
    if experiment in STAGES:
        return counts.granted[STAGES.index(experiment)]
    return (counts.ability if experiment == "ability" else counts.purchase).in_play


def values_job(table_rules: TableRules, seed: int, recipe: Recipe, wanted: Wanted) -> Job:
    options = tuple(sum(1 << item for item in wanted.get(name, ())) for name in EXPERIMENTS)
    return Job("values", table_rules, seed, (recipe,), (0,) * table_rules.players, options=options)


def is_nothing(effect: Effect) -> bool:
    return bool(effect.lead.n) and not (effect.lead.xx or effect.score.xx or effect.win.xx)


def describe_effect(effect: Effect, players: int, is_blank: bool = False) -> Gain:
    """A blank card that changed no game is worth exactly nothing; any other may be lucky."""
    if is_blank and is_nothing(effect):
        zero = exact(0.0)
        return {"score": zero, "margin": zero, "win_share": zero, "samples": effect.lead.n}
    return {
        "score": mean(effect.score),
        "margin": mean(effect.lead, players - 1),
        "win_share": share_change(effect.win),
        "samples": effect.lead.n,
    }


@dataclass(frozen=True)
class Measured:
    games: int
    playouts: int
    values: ValueTally
    table: TableTally  # of the same games, as played


@dataclass(frozen=True)
class Experiments:
    table_rules: TableRules
    seed: int
    recipe: Recipe
    wanted: Wanted
    blank: Sequence[int]  # the cards without an ability
    most_games: int
    precision: float | None  # None plays all the games for all that is wanted
    table_games: int = 0  # at least so many are played as they are, for the game's own figures
    coarser: Mapping[str, float] = field(default_factory=dict)  # precisions, by experiment

    @property
    def table_job(self) -> Job:
        return table_job(self.table_rules, self.seed, [self.recipe], True)

    def run(self, runner: Runner, task: str) -> Measured:
        played, table, wanted = Played(), Played(), self.wanted
        stop = min(FIRST_ROUND, self.most_games) if self.precision else self.most_games
        goal = self.most_games  # one progress bar spans all the rounds
        while True:
            # The quick part goes first, so that an interrupted run has its buy rates.
            runner.begin("" if played.games else "Counting purchases", stop)
            table += runner.play_one(self.table_job, stop, played.games)
            runner.begin(f"{task}, at most" if self.precision else task, goal, played.games)
            job = values_job(self.table_rules, self.seed, self.recipe, wanted)
            played += runner.play_one(job, stop, played.games)
            needs = list(self._needs(played.totals.read(ValueTally), wanted))
            if not needs or stop == self.most_games or runner.stopped:
                break
            wanted = {
                name: {item for each, item, _ in needs if each == name} for name in EXPERIMENTS
            }
            factors = [factor for _, _, factor in needs]
            hardest = math.ceil(min(stop * max(factors) * SPARE, self.most_games))
            stop = min(self._next_stop(stop, factors), self.most_games)
            goal = max(hardest, stop)
        if self.table_games > table.games and not runner.stopped:
            runner.begin("Counting purchases", self.table_games, table.games)
            table += runner.play_one(self.table_job, self.table_games, table.games)
        values = played.totals.read(ValueTally)
        games = table.games if self.table_games and played.games else played.games
        return Measured(games, played.playouts, values, table.totals.read(TableTally))

    def _needs(self, tally: ValueTally, wanted: Wanted) -> Iterator[tuple[str, int, float]]:
        """What is not precise enough yet, and how many times its games it will take."""
        for name, items in wanted.items():
            for item in sorted(items):
                effect = effect_of(tally.items[item], name)
                if (
                    item in self.blank
                    and name != "purchase"
                    and (is_nothing(effect) or not effect.lead.n)
                ):
                    continue
                width = half_width(mean(effect.lead, self.table_rules.players - 1))
                precision = self.coarser.get(name, self.precision)
                if precision and width > precision:
                    yield name, item, (width / precision) ** 2

    @staticmethod
    def _next_stop(stop: int, factors: Iterable[float]) -> int:
        least, most = ROUNDS_GROW
        return math.ceil(stop * min(max(min(factors) * SPARE, least), most))
