"""Is A better than B? Each takes the same seat on the same deals, until the answer is clear."""

from collections.abc import Sequence

from highbohn_sim.commands.compare.options import Options
from highbohn_sim.commands.shared.analysis import Analysis, Result
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.errors import InputError
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batches.duel import DuelTally
from highbohn_sim.runner.batches.table import ScoreParts
from highbohn_sim.runner.checkpoint import Played
from highbohn_sim.runner.job import duel_job
from highbohn_sim.runner.runner import Runner
from highbohn_sim.stats.estimates import (
    Estimate,
    at_any_look,
    mean,
    share_change,
    share_change_at_any_look,
    win_share,
    win_share_at_any_look,
    within,
)

GAMES, SLOW_GAMES = 1_000_000, 400
FIRST_LOOK = 32  # deals
LOOKS_GROW = 1.25


def verdict_on(difference: Estimate | None, tolerance: float) -> str:
    if difference is None:
        return "undecided"
    if difference["low"] > tolerance:
        return "better"
    if difference["high"] < -tolerance:
        return "worse"
    is_within = -tolerance <= difference["low"] and difference["high"] <= tolerance
    return "equivalent" if is_within else "undecided"


def describe_duel(
    tally: DuelTally, names: Sequence[str], players: int, stops_early: bool = False
) -> Result:
    """Differences are the first contender's figure less the second's.

    A run that stops early does so when its figures happen to look clear, which biases all of them.
    """
    parts = tally.parts_difference
    thalers = at_any_look if stops_early else mean
    wins = win_share_at_any_look if stops_early else win_share
    change = share_change_at_any_look if stops_early else share_change
    return {
        "contenders": [
            {
                "strategy": name,
                "win_share": wins(effect.win),
                "score": within(thalers(effect.score), floor=0.0),
                "margin": thalers(effect.margin, players - 1),
            }
            for name, effect in zip(names, tally.contenders, strict=True)
        ],
        "difference": change(tally.difference.win),
        "score_difference": thalers(tally.difference.score),
        "margin_difference": thalers(tally.difference.margin, players - 1),
        "parts_difference": {part: thalers(getattr(parts, part)) for part in ScoreParts.layouts},
    }


def fill_seats(opponents: list[Recipe], players: int) -> list[Recipe]:
    """The last one fills the remaining seats. With too many, each deal draws some."""
    return opponents + opponents[-1:] * (players - 1 - len(opponents))


class Compare(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules, self.tolerance = inputs.table_rules(options), options.tolerance
        self.contenders = inputs.strategies([options.a, options.b])
        self.opponents = fill_seats(
            inputs.strategies(options.against or ["balanced"]), options.players
        )
        self.recipes = self.contenders + self.opponents
        self.job = duel_job(self.table_rules, options.seed, self.contenders, self.opponents)
        games = options.games or (SLOW_GAMES if any(r.is_slow for r in self.recipes) else GAMES)
        if games < 2:
            raise InputError("A comparison needs at least 2 games, one for each strategy.")
        self.pairs = games // 2

    def run(self, runner: Runner) -> Result:
        runner.begin("Comparing, at most", 2 * self.pairs)
        played, deals, course = Played(), FIRST_LOOK, []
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
        names = [recipe.name for recipe in self.contenders]
        return {
            "games": 2 * played.games,
            "verdict": verdict,
            "tolerance": self.tolerance,
            "against": [recipe.name for recipe in self.opponents],
            **describe_duel(tally, names, self.table_rules.players, stops_early=True),
            "course": course,
        }
