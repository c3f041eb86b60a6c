"""Where a strategy loses its thalers: by kind of decision, and then habit by habit."""

from pathlib import Path

from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.describing import fill_seats
from highbohn_sim.analysis.strategies import mistakes as slips
from highbohn_sim.analysis.strategies.mistakes import HABITS_OF
from highbohn_sim.analysis.strategies.review import CostlyHabit, Figures, HandOver, Options
from highbohn_sim.analysis.strategies.review.examples import ExampleHunt, Showing
from highbohn_sim.analysis.strategies.review.experiment import (
    Budget,
    Mending,
    gain_of,
    measure_habits,
    usual_games,
)
from highbohn_sim.players.loading.loader import plainest_name
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import simultaneous


class Review(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules = inputs.table_rules(options)
        strategy = inputs.strategy(options.strategy)
        judge = inputs.strategy(options.judge or plainest_name("expert"))
        self._opponents = fill_seats(
            inputs.strategies(options.against or ["balanced"]), options.players
        )
        self.recipes = [strategy, judge, *self._opponents]
        duel = duel_job(self.table_rules, options.seed, [strategy, judge], self._opponents)
        self.mending = Mending(duel)
        table = [strategy, *self._opponents[: options.players - 1]]
        self.budget = Budget(options.games or usual_games(table, judge), table, judge)
        self._showing = Showing(duel, self.examples)

    def use_folder(self, folder: Path, runner: Runner) -> None:
        self._showing.folder = folder

    def run(self, runner: Runner) -> Figures:
        mending, games = self.mending, self.budget.games
        # First each plays alone, so that a fault of its own stops the run and names its game.
        runner.begin("Playing both", 2 * games)
        players, duel = self.table_rules.players, runner.play_one(mending.duel, games)
        behind = gain_of(duel.totals.read(DuelTally).difference, players)
        runner.begin("Handing decisions over", games)
        handed = mending.play(runner, list(HABITS_OF.values()), games)
        alpha = simultaneous(len(handed))
        decisions: list[HandOver] = [
            {"kind": kind.name.lower(), **gain_of(mended.effect, players, alpha)}
            for kind, mended in zip(HABITS_OF, handed, strict=True)
        ]
        habits = measure_habits(runner, mending, self.budget)
        costly = [each for each in habits if each["cost"] and each["cost"].low > 0]
        self._add_examples(runner, costly)
        return {
            "games": max(mended.effect.lead.n for mended in handed) if runner.stopped else games,
            "strategy": mending.strategy.name,
            "judge": mending.judge.name,
            "against": [recipe.name for recipe in self._opponents],
            "decisions": sorted(decisions, key=_smallness),
            "all_decisions": {
                "gain": behind["gain"] and -behind["gain"],
                "win_gain": behind["win_gain"] and -behind["win_gain"],
            },
            "habits": costly,
            "unconfirmed": [each for each in habits if each not in costly],
            "failures": list(dict.fromkeys(mending.failures)),
        }

    def _add_examples(self, runner: Runner, habits: list[CostlyHabit]) -> None:
        if runner.stopped or not habits:
            return
        hunt = ExampleHunt(self.mending, self.budget, runner)
        runner.begin("Confirming examples, at most", len(habits) * hunt.most_playouts)
        for habit in habits:
            found = hunt.examples_of(slips.Habit[habit["habit"].upper()])
            habit["examples"] = [self._showing.show(each, habit["habit"]) for each in found]


def _smallness(decision: HandOver) -> float:
    return -decision["gain"].value if decision["gain"] else float("inf")
