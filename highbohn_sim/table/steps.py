"""Playing one game of a job again with the engine's log on: whole, or step by step."""

import copy as copying
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

from highbohn_sim.compiled import bit, copy
from highbohn_sim.errors import StrategyError
from highbohn_sim.game.engine.chance import derive
from highbohn_sim.game.engine.game import EVENT_SIZE, Game, Log, Pause, Step
from highbohn_sim.game.engine.player import Signal, ask
from highbohn_sim.game.engine.setup import ask_everything, sit_down
from highbohn_sim.game.engine.table import Ending, all_seats
from highbohn_sim.game.events.sentences import Replay
from highbohn_sim.game.events.transcript import Event, Transcript
from highbohn_sim.game.positions.notation import Notation
from highbohn_sim.game.positions.position import Position, game_of
from highbohn_sim.game.positions.view import view_of
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.loading import printed_rules
from highbohn_sim.simulation.batch import seating_of, set_up
from highbohn_sim.simulation.deals import Work, play_on, start_game
from highbohn_sim.simulation.faults import explain, watched
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.rollouts import deal_afresh
from highbohn_sim.table.person import ANY_TIME, Person
from highbohn_sim.version import FORMAT

T = TypeVar("T")

EVERY_STEP = bit(len(Step)) - 1


class Stepper:
    """Plays a job's games from one stop to the next, and keeps their events."""

    def __init__(self, job: Job, signal: Signal | None = None) -> None:
        self.job, self.setup = job, set_up(job, signal or Signal())
        self.notation = Notation(job.table_rules.rule_set)
        self.transcript = Transcript(self.notation.names)
        self._take_up(Work())

    def _take_up(self, work: Work) -> None:
        self.work, self.game, self._log = work, work.game, Log()
        work.recording, work.log, work.game.log = True, self._log, self._log
        work.playing = work.game

    @property
    def is_over(self) -> bool:
        return self.game.step == Step.OVER

    def start(self, number: int, position: Position | None = None) -> None:
        """Deal the job's game of this number, counted from 1, or seat its players at `position`."""
        self.work.start, self._log.count = number - 1, 0
        self.transcript = Transcript(self.notation.names)
        start_game(self.setup, self.work)
        if position:
            hook_sets = [self.game.players[seat].hook_set for seat in range(self.setup.players)]
            copy(self.game, game_of(position))
            self.game.table.rules, self._log.count = self.setup.rules, 0
            self.game.recording, self.game.log = True, self._log
            for seat, hook_set in enumerate(hook_sets):
                sit_down(self.game, seat, hook_set)
                self.game.players[seat].signal = self.setup.signal
        self.game.pause_at_turns = True  # the log holds any one turn, but not any game

    def play_on(self) -> bool:
        """Play to the next stop, and return whether that is at a decision."""
        try:
            at_decision = self.watched(partial(play_on, self.setup, self.work, self.game))
        finally:
            if self._log.count:
                notes = self._log.figures.array[: self._log.count * EVENT_SIZE]
                self.transcript.take(notes.reshape(-1, EVENT_SIZE).tolist())
                self._log.count = 0
        if self.is_over:
            self.transcript.take_scores(self.game)
        return at_decision

    def watched(self, play: Callable[[], T]) -> T:
        """What `play` returns, or an error that names the hook which failed or hung in it."""
        try:
            return watched(self.job, self.work, play)
        except Exception as error:
            raise explain(error, self.job, self.work) from error

    def record(self, number: int, with_tables: bool = True) -> Replay:
        """Play the whole game of this number, or as much of it as its strategies can."""
        game, rule_set = self.game, self.notation.rule_set
        self.start(number)
        if with_tables:
            # Asking even those who never harvest makes sure of a pause before the final harvest.
            game.pause, game.never_harvest = Pause.EACH_DECISION, 0
        events = self.transcript.events
        replay = Replay(heading_of(self.job, number) | {"events": events}, rule_set)
        replay.texts = invented_texts(rule_set)
        while not (self.is_over or replay.error or self.setup.signal.stop):
            in_a_turn, at_decision = game.table.ending < Ending.LAST_CALL, False
            try:
                at_decision = self.play_on()
            except (StrategyError, KeyboardInterrupt) as error:
                replay.error = error
            last_turn_ended = in_a_turn and game.table.ending >= Ending.LAST_CALL
            if with_tables and (last_turn_ended or not at_decision):
                replay.tables.append(view_of(game, self.notation))
        return replay

    def deal_afresh(self, viewer: int, seed: int) -> None:
        """At a stop for a decision. A rival who is being asked thinks again, with its new hand."""
        game = self.game
        deal_afresh(game, viewer, derive(seed, 0))
        if game.table.decider != viewer:
            answer = partial(ask, game.table, game.players[game.table.decider])
            game.answer = self.watched(answer) or 0

    def copy(self) -> Self:
        other, work = copying.copy(self), Work()
        copy(work, self.work)
        other._take_up(work)
        other.transcript = self.transcript.copy()
        return other


@dataclass(frozen=True)
class Moment:
    """One stop of a game. Its game and events are those of the play itself, so they move on.

    Step 0 is the table after the deal, and each move leads to the next step. A decision belongs to
    the step that is on the table while it is asked.
    """

    step: int
    is_new: bool  # the first moment of its step
    is_decision: bool  # `game.answer` is then the strategy's, and not yet carried out
    game: Game
    notation: Notation
    events: list[Event]
    is_waiting: bool = False  # for a move of the person's


@dataclass(frozen=True)
class OneGame:
    """A job's game of this number, counted from 1, in which a person may have had a seat."""

    job: Job
    number: int
    person: Person | None = None
    own_command: str = ""

    @property
    def command(self) -> str:
        """The one that replays it."""
        return self.own_command or self.job.replay_command(
            self.number, seating_of(self.job, self.number)
        )


def moments(
    one: OneGame, signal: Signal | None = None, live: Person | None = None
) -> Iterator[Moment]:
    """Every stop of the game. It ends with the person's moves, or waits for a `live` one's."""
    stepper, person = Stepper(one.job, signal), live or (one.person and one.person.afresh())
    stepper.start(one.number)
    game, events = stepper.game, stepper.transcript.events
    # Everyone is asked everything, so that no two moves run together.
    ask_everything(game, all_seats(game.table))
    game.stop_at, step, told = EVERY_STEP, -1, -1
    while not (stepper.is_over or stepper.setup.signal.stop):
        is_decision = stepper.play_on()
        is_new = len(events) > told and not (game.window.payer or game.window.namer)
        if is_new:
            step, told = step + 1, len(events)
        moment = Moment(step, is_new, is_decision, game, stepper.notation, events)
        if person and is_decision and game.table.decider == person.seat:
            yield replace(moment, is_decision=False)
            person.watched, moment = stepper.watched, replace(moment, is_new=False)
            while not person.answer(game):
                if not live:
                    return
                yield replace(moment, is_decision=False, is_waiting=True)
            # A harvest or a purchase is on offer beside every question, so passing it is a choice.
            is_choice = person.was_asked or game.table.decision in ANY_TIME
            moment = replace(moment, is_decision=game.answered and is_choice)
        yield moment
        game.stop_at = EVERY_STEP & ~bit(game.step)


def invented_texts(rule_set: RuleSet) -> dict[str, str]:
    """Of the cards that are not as printed."""
    return {
        card: rule_set.describe(card) for card in rule_set.changed_cards(printed_rules("cognac"))
    }


def heading_of(job: Job, number: int) -> dict[str, Any]:
    """Which game the job's game of this number is, and who sits where."""
    return {
        "format": FORMAT,
        "seed": job.seed,
        "game": number if job.is_simulated else None,
        "deal": (number - 1) // job.rotations + 1,
        "players": job.table_rules.players,
        "rules": job.table_rules.rule_set.name,
        "settings": list(job.table_rules.settings),
        "seats": [job.entrants[each].name for each in seating_of(job, number)],
    }
