"""The steps of a game: the one numbering by which commands and pages name its moments."""

from collections.abc import Iterator
from dataclasses import dataclass

from highbohn_sim.compiled import bit
from highbohn_sim.engine.game import Game, Pause, Step
from highbohn_sim.engine.player import Signal
from highbohn_sim.positions.notation import Notation
from highbohn_sim.replay.stepper import Stepper
from highbohn_sim.replay.transcript import Event
from highbohn_sim.runner.job import Job

EVERY_STEP = bit(len(Step)) - 1


@dataclass(frozen=True)
class Moment:
    """Step 0 is the table after the deal, and each move leads to the next step.

    A decision belongs to the step that is on the table while it is asked. The game and the events
    are those of the play itself, so they change with the next moment.
    """

    step: int
    is_new: bool  # the first moment of its step
    is_decision: bool  # `game.answer` is then the strategy's, and not yet carried out
    game: Game
    notation: Notation
    events: list[Event]


def moments(job: Job, number: int, signal: Signal | None = None) -> Iterator[Moment]:
    """Every stop of the job's game of this number, counted from 1."""
    stepper = Stepper(job, signal)
    stepper.start(number)
    game, events = stepper.game, stepper.transcript.events
    # Everyone is asked everything, so that no two moves run together.
    game.pause, game.never_harvest, game.takes_obvious = Pause.EACH_DECISION, 0, 0
    game.stop_at, step, told = EVERY_STEP, -1, -1
    while not (stepper.is_over or stepper.setup.signal.stop):
        is_decision = stepper.play_on()
        is_new = len(events) > told and not (game.window.payer or game.window.namer)
        if is_new:
            step, told = step + 1, len(events)
        yield Moment(step, is_new, is_decision, game, stepper.notation, events)
        game.stop_at = EVERY_STEP & ~bit(game.step)
