"""One game of a job, played from stop to stop with the engine's log switched on."""

import copy as copying
from functools import partial
from typing import Self

from highbohn_sim.compiled import copy
from highbohn_sim.engine.chance import derive
from highbohn_sim.engine.copies import deal_afresh
from highbohn_sim.engine.game import EVENT_SIZE, Log, Step
from highbohn_sim.engine.player import Signal, ask
from highbohn_sim.positions.notation import Notation
from highbohn_sim.replay.transcript import Transcript
from highbohn_sim.runner.batch import set_up
from highbohn_sim.runner.deals import Work, play_on, start_game
from highbohn_sim.runner.faults import explain
from highbohn_sim.runner.job import Job
from highbohn_sim.runner.watch import watched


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
