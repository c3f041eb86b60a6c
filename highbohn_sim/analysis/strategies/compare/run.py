"""Is A better than B? Each takes the same seat on the same deals, until the answer is clear."""

from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.describing import describe_duel, fill_seats, verdict_on
from highbohn_sim.analysis.strategies.compare import Figures, Look, Options
from highbohn_sim.analysis.strategies.compare.habits import contrasts, habits_order
from highbohn_sim.errors import InputError
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.outcomes import share_change_at_any_look
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Played

FIRST_LOOK = 32  # deals
LOOKS_GROW = 1.25


class Compare(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules, self.tolerance = inputs.table_rules(options), options.tolerance
        self.contenders = inputs.strategies([options.a, options.b])
        self.opponents = fill_seats(
            inputs.strategies(options.against or ["balanced"]), options.players
        )
        self.recipes = self.contenders + self.opponents
        self.job = duel_job(self.table_rules, options.seed, self.contenders, self.opponents)
        games = options.games or usual_games("compare", self.recipes)
        if games < 2:
            raise InputError("A comparison needs at least 2 games, one for each strategy.")
        self.pairs = games // 2
        self._habits = habits_order(self.job, games)

    def run(self, runner: Runner) -> Figures:
        runner.begin("Comparing, at most", 2 * self.pairs)
        played, deals = Played(), FIRST_LOOK
        course: list[Look] = []
        while True:
            played += runner.play_one(
                self.job, min(deals * self.job.rotations, self.pairs), played.games
            )
            tally = played.totals.read(DuelTally)
            difference = share_change_at_any_look(tally.difference.win)
            course.append({"games": 2 * played.games, "difference": difference})
            verdict = verdict_on(difference, self.tolerance)
            if verdict != "undecided" or played.games == self.pairs or runner.stopped:
                break
            deals = int(deals * LOOKS_GROW)
        runner.begin("Watching their habits", 2 * self._habits.stop)
        (watched,) = runner.play([self._habits])
        names = [recipe.name for recipe in self.contenders]
        return {
            "games": 2 * played.games,
            "verdict": verdict,
            "tolerance": self.tolerance,
            "against": [recipe.name for recipe in self.opponents],
            **describe_duel(tally, names, self.table_rules, stops_early=True),
            "course": course,
            "habit_games": 2 * watched.games,
            "habits": contrasts(watched.totals, self.table_rules.rule_set),
        }
