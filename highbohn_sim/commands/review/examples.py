"""Examples of a habit: moments at which playouts confirm that its move was a mistake."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from highbohn_sim.commands.review.budget import Budget
from highbohn_sim.commands.review.mending import Mending
from highbohn_sim.commands.review.suspects import Lookout, Move, Suspect
from highbohn_sim.compiled import bit
from highbohn_sim.engine.player import Signal
from highbohn_sim.errors import StrategyError
from highbohn_sim.positions.guesses import Guesses
from highbohn_sim.positions.notation import Notation
from highbohn_sim.positions.outcomes import Outcomes
from highbohn_sim.positions.playouts import Judge
from highbohn_sim.positions.position import Position
from highbohn_sim.positions.weighing import Mistake, confirm_gain
from highbohn_sim.runner.batch import prepare
from highbohn_sim.runner.batches.slips import Habit
from highbohn_sim.runner.job import fresh_seed
from highbohn_sim.runner.runner import Runner

MOST_EXAMPLES, MOST_TRIED = 2, 4  # of one habit
SCREENING = 8  # a first look takes this many times fewer playouts
# In the middle of a purchase, the table is no position that a file could hold.
NO_POSITION = Habit.WRONG_THALER, Habit.WRONG_TYPE


@dataclass(frozen=True)
class Confirmed:
    suspect: Suspect
    mistake: Mistake


class ExampleHunt:
    """The strategy itself plays on after either move, so the two differ in that move alone."""

    def __init__(self, mending: Mending, budget: Budget, runner: Runner) -> None:
        self._mending, self._budget, self._runner = mending, budget, runner
        duel, self._signal = mending.duel, Signal()
        rules, rivals = prepare(duel, self._signal)[0].rules, duel.entrants[duel.pool[-1]]
        self._notation = Notation(duel.table_rules.rule_set)
        self._players = Judge(mending.strategy, duel.table_rules.rule_set, rules, rivals)

    @property
    def most_playouts(self) -> int:
        """For one habit."""
        budget = self._budget
        return 2 * (budget.suspects * (budget.playouts // SCREENING) + MOST_TRIED * budget.playouts)

    def examples_of(self, habit: Habit) -> list[Confirmed]:
        if habit in NO_POSITION:
            return []
        try:
            return list(itertools.islice(self._confirmed(habit), MOST_EXAMPLES))
        except StrategyError:  # a hook may count on notes from before the playout began
            return []

    def _confirmed(self, habit: Habit) -> Iterator[Confirmed]:
        budget, lookout = self._budget, Lookout(self._mending.job(bit(habit)), habit, self._signal)
        screening, screened = range(budget.playouts // SCREENING), []
        for suspect in itertools.islice(lookout.suspects(budget.games), budget.suspects):
            if self._runner.stopped:
                return
            screened.append((self._gains(suspect, "screening", screening).margins.mean(), suspect))
        for _, suspect in sorted(screened, key=lambda each: -each[0])[:MOST_TRIED]:
            gains = partial(self._gains, suspect, "confirming")
            if not self._runner.stopped and (mistake := confirm_gain(gains, budget.playouts)):
                yield Confirmed(suspect, mistake)

    def _gains(self, suspect: Suspect, purpose: str, deals: range) -> Outcomes:
        seed = fresh_seed(self._mending.duel.seed, purpose, suspect.number, suspect.step)
        # Each of two deals is weighed in the knowledge that the other was to be had.
        position = Position(suspect.game, self._notation)
        rig = Guesses(position, position.table.seats[suspect.seat], suspect.offered) or None

        def after(move: Move, hold: bool) -> Outcomes:
            answering = self._players.answering(move.answer, hold)
            return self._players.play_out(move.game, suspect.seat, [answering], seed, deals, rig)[0]

        self._runner.note_played(2 * len(deals))
        # If passing is the better move, it must last, or the strategy would undo it at once.
        return after(suspect.better, hold=True) - after(suspect.made, hold=False)
