"""One game of a job played again with the engine's log on, and the numbering of its steps."""

import copy as copying
import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from highbohn_sim.compiled import bit, copy
from highbohn_sim.errors import InputError, StrategyError
from highbohn_sim.game.engine.chance import derive
from highbohn_sim.game.engine.copies import deal_afresh
from highbohn_sim.game.engine.game import EVENT_SIZE, Game, Log, Pause, Step
from highbohn_sim.game.engine.player import Signal, ask
from highbohn_sim.game.engine.table import Ending
from highbohn_sim.game.events.sentences import Replay
from highbohn_sim.game.events.transcript import Event, Transcript
from highbohn_sim.game.positions.notation import Notation
from highbohn_sim.game.positions.view import view_of
from highbohn_sim.game.positions.writing import position_text
from highbohn_sim.game.rules import RuleSet, load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.simulation.batch import play_batch, seating_of, set_up
from highbohn_sim.simulation.deals import Work, play_on, start_game
from highbohn_sim.simulation.faults import explain, watched
from highbohn_sim.simulation.job import Job
from highbohn_sim.version import FORMAT


class Stepper:
    def __init__(self, job: Job, signal: Signal | None = None) -> None:
        self.job, self.setup = job, set_up(job, signal or Signal())
        self.notation = Notation(job.table_rules.rule_set)
        self.transcript = Transcript(self.notation.names)
        self._take_up(Work())

    def _take_up(self, work: Work) -> None:
        self.work, self.game, self._log = work, work.game, Log()
        work.recording, work.log, work.game.log = True, self._log, self._log

    @property
    def is_over(self) -> bool:
        return self.game.step == Step.OVER

    def start(self, number: int) -> None:
        """Deal the job's game of this number, counted from 1."""
        self.work.start, self._log.count = number - 1, 0
        self.transcript = Transcript(self.notation.names)
        start_game(self.setup, self.work)
        self.game.pause_at_turns = True  # the log holds any one turn, but not any game

    def play_on(self) -> bool:
        """Play to the next stop, and return whether that is at a decision."""
        try:
            play = partial(play_on, self.setup, self.work, self.game)
            at_decision = watched(self.job, self.work, play)
        except Exception as error:
            raise explain(error, self.job, self.work) from error
        finally:
            if self._log.count:
                notes = self._log.figures.array[: self._log.count * EVENT_SIZE]
                self.transcript.take(notes.reshape(-1, EVENT_SIZE).tolist())
                self._log.count = 0
        if self.is_over:
            self.transcript.take_scores(self.game)
        return at_decision

    def deal_afresh(self, viewer: int, seed: int) -> None:
        """At a stop for a decision. A rival who is being asked thinks again, with its new hand."""
        game = self.game
        deal_afresh(game, viewer, derive(seed, 0))
        if game.table.decider != viewer:
            self.work.playing = game
            try:
                answer = partial(ask, game.table, game.players[game.table.decider])
                game.answer = watched(self.job, self.work, answer) or 0
            except Exception as error:
                raise explain(error, self.job, self.work) from error

    def copy(self) -> Self:
        other, work = copying.copy(self), Work()
        copy(work, self.work)
        other._take_up(work)
        other.transcript = self.transcript.copy()
        return other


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


@functools.cache
def _all_printed_cards() -> RuleSet:
    return load_rules("cognac")


class Recorder:
    def __init__(self, job: Job, signal: Signal | None = None) -> None:
        self._stepper = Stepper(job, signal)

    def record(self, number: int, with_tables: bool = True) -> Replay:
        """The job's game of this number, counted from 1."""
        stepper, game = self._stepper, self._stepper.game
        stepper.start(number)
        if with_tables:
            # Asking even those who never harvest makes sure of a pause before the final harvest.
            game.pause, game.never_harvest = Pause.EACH_DECISION, 0
        events = stepper.transcript.events
        data = heading_of(stepper.job, number) | {"events": events}
        replay = Replay(data, events, texts=self._new_texts())
        replay.equal_turns = game.table.rules.equal_turns
        while not (stepper.is_over or replay.error or stepper.setup.signal.stop):
            in_a_turn, at_decision = game.table.ending < Ending.LAST_CALL, False
            try:
                at_decision = stepper.play_on()
            except (StrategyError, KeyboardInterrupt) as error:
                replay.error = error
            last_turn_ended = in_a_turn and game.table.ending >= Ending.LAST_CALL
            if with_tables and (last_turn_ended or not at_decision):
                replay.tables.append(view_of(game, stepper.notation))
        return replay

    def _new_texts(self) -> dict[str, str]:
        rules = self._stepper.job.table_rules.rule_set
        return {card: rules.describe(card) for card in rules.changed_cards(_all_printed_cards())}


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


LARGEST_BATCH = 2000  # its rows fit at any table size


def first_use(job: Job, card: str, games: range, signal: Signal) -> int:
    """The game's number. Games count from 1."""
    rule_set = job.table_rules.rule_set
    if not rule_set.buildings[card].effects:
        raise InputError(f"The {card} has no ability, so --find cannot see it used.")
    job, wanted = replace(job, options=(False, True)), 1 << Names.of(rule_set).card(card)
    start, size, bought = games.start - 1, 1, False
    while start < games.stop - 1 and not signal.stop:
        stop = min(start + size, games.stop - 1)
        rows = play_batch(job, start, stop, signal).rows
        assert rows is not None
        if len(found := rows["game"][rows["used"] & wanted != 0]):
            return int(found[0])
        bought |= bool((rows["buildings"] & wanted).any())
        start, size = stop, min(2 * size, LARGEST_BATCH)
    raise InputError(
        f"Nobody {'used' if bought else 'bought'} the {card} in games {games.start:,} to "
        f"{games.stop - 1:,}. Try other strategies, such as random."
    )


def first_step_of(job: Job, number: int, turn: int, signal: Signal) -> int:
    for moment in moments(job, number, signal):
        if moment.game.table.turn == turn:
            return moment.step
    raise InputError(f"--turn: this game has {moment.game.table.turn} turns, so no turn {turn:,}.")


def step_text(job: Job, number: int, step: int, rules: str, folder: Path, signal: Signal) -> str:
    """`rules` names the job's rules from the working folder, and the file will lie in `folder`."""
    for moment in moments(job, number, signal):
        if moment.step == step and moment.game.step != Step.OVER:
            game = f"{'deal' if job.in_order else 'game'} {number}"
            heading = f"Step {step} of {game}, with seed {job.seed}."
            settings = job.table_rules.settings
            return position_text(moment.game, moment.notation, rules, settings, heading, folder)
    raise InputError(f"--step: this game is over at step {moment.step}, so give an earlier one.")
