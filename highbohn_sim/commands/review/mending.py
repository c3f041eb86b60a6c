"""The experiment: the same deals, with the judge choosing wherever some habits show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from highbohn_sim.commands.review.result import Gain
from highbohn_sim.commands.shared.wins import share_change
from highbohn_sim.errors import StrategyError
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batches.outcomes import Effect
from highbohn_sim.runner.batches.review import ReviewTally
from highbohn_sim.runner.batches.second_opinion import JUDGE
from highbohn_sim.runner.job import Job, fresh_seed
from highbohn_sim.runner.runner import Runner
from highbohn_sim.stats.estimates import ALPHA, mean


@dataclass(frozen=True)
class Mended:
    """What came of mending one set of habits."""

    habits: int
    effect: Effect
    tally: ReviewTally


def gain_of(effect: Effect, players: int, alpha: float = ALPHA) -> Gain:
    return {
        "gain": mean(effect.lead, players - 1, alpha=alpha),
        "win_gain": share_change(effect.win, alpha),
    }


def takes_notes(recipe: Recipe) -> bool:
    """The expert carries nothing from one kind of decision to another, and is slow to ask."""
    return recipe.kind != "learned" or recipe.is_plug_in


class Mending:
    def __init__(self, duel: Job) -> None:
        """`duel` seats the strategy and then the judge."""
        self.duel = duel
        self.strategy, self.judge = duel.entrants[0], duel.entrants[duel.options[JUDGE]]
        self.failures: list[str] = []

    def job(self, watched: int, sets: Sequence[int] = (), deals: str = "") -> Job:
        """Each name for the `deals` gives others. With none, they are the duel's."""
        options = self.duel.options[JUDGE], int(takes_notes(self.judge)), watched, *sets
        seed = fresh_seed(self.duel.seed, deals) if deals else self.duel.seed
        return replace(self.duel, kind="review", seed=seed, options=options)

    def play(
        self, runner: Runner, sets: Sequence[int], games: int, deals: str = ""
    ) -> list[Mended]:
        """Each set by itself. On other deals than the duel's, their habits are counted too."""
        try:
            played = runner.play_one(self.job(sum(sets) if deals else 0, sets, deals), games)
        except StrategyError as error:  # a hook may rightly count on its own earlier answers
            if len(sets) > 1:
                return [each for one in sets for each in self.play(runner, [one], games, deals)]
            self.failures.append(str(error).splitlines()[0])
            return [Mended(sets[0], Effect(), ReviewTally())]
        tally = played.totals.read(ReviewTally)
        return [Mended(*each, tally) for each in zip(sets, tally.gains, strict=False)]
