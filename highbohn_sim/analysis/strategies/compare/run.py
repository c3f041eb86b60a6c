"""Is A better than B? Each takes the same seat on the same deals, until the answer is clear."""

from dataclasses import replace

from highbohn_sim.analysis.base import Analysis, seat_opponents
from highbohn_sim.analysis.describing import describe_duel, verdict_on
from highbohn_sim.analysis.strategies.compare import Figures, Look, Options
from highbohn_sim.analysis.strategies.compare.behaviour import (
    WATCHED_DUEL,
    Behaviour,
    BehaviourTally,
    contrasts,
)
from highbohn_sim.errors import InputError
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.outcomes import share_change_at_any_look, win_share_at_any_look
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sequential import Round, grown, play_until_sure
from highbohn_sim.simulation.sums import Played

FIRST_LOOK = 32  # deals
PRECISION = 0.02  # of each win share, before play may stop


class Compare(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules, self.tolerance = inputs.table_rules(options), options.tolerance
        self.contenders = inputs.strategies([options.a, options.b], self.table_rules)
        self.opponents = seat_opponents(inputs, options.against, self.table_rules)
        self.recipes = self.contenders + self.opponents
        self.job = duel_job(self.table_rules, options.seed, self.contenders, self.opponents)
        games = options.games or usual_games("compare", self.recipes)
        if games < 2:
            raise InputError("A comparison needs at least 2 games, one for each strategy.")
        self.pairs = games // 2

    def run(self, runner: Runner) -> Figures:
        course: list[Look] = []
        is_watching = True

        def next_round(played: Played) -> Round | None:
            nonlocal is_watching
            tally = played.totals.read(BehaviourTally)
            difference = share_change_at_any_look(tally.difference.win)
            if played.games:
                course.append({"games": 2 * played.games, "difference": difference})
            stop = grown(played.games, FIRST_LOOK * self.job.rotations)
            # Habits count only while the widths alone decide, so they need not allow for looks.
            is_watching = is_watching and not _is_precise(tally)
            if is_watching:
                return Round(replace(self.job, loop=WATCHED_DUEL), stop)
            is_open = verdict_on(difference, self.tolerance) == "undecided"
            return Round(self.job, stop) if is_open else None

        played = play_until_sure(runner, "Comparing, at most", self.pairs, next_round)
        tally, names = played.totals.read(BehaviourTally), [each.name for each in self.contenders]
        difference = share_change_at_any_look(tally.difference.win)
        return {
            "games": 2 * played.games,
            "verdict": verdict_on(difference, self.tolerance),
            "tolerance": self.tolerance,
            "against": [recipe.name for recipe in self.opponents],
            # If the games ran out while it was watching, no figure had a say in where play stopped.
            **describe_duel(tally, names, self.table_rules, stops_early=not is_watching),
            "difference": difference,
            "course": course,
            "habit_games": 2 * tally.habits[Behaviour.TRADES].contenders[0].n,
            "habits": contrasts(tally, self.table_rules.rule_set),
        }


def _is_precise(tally: DuelTally) -> bool:
    shares = (win_share_at_any_look(each.win) for each in tally.contenders)
    return all(x and max(x.high - x.value, x.value - x.low) <= PRECISION for x in shares)
