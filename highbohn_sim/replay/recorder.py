"""Playing one game of a job again, with the engine's log switched on."""

from dataclasses import dataclass, field
from typing import Any

from highbohn_sim.engine.game import Log, Pause, Step
from highbohn_sim.engine.player import Signal
from highbohn_sim.engine.table import Ending
from highbohn_sim.positions.notation import Notation
from highbohn_sim.positions.view import View, view_of
from highbohn_sim.replay.transcript import Event, Transcript
from highbohn_sim.runner.batch import set_up
from highbohn_sim.runner.deals import Work, play_on, start_game
from highbohn_sim.runner.faults import explain
from highbohn_sim.runner.job import Job
from highbohn_sim.version import FORMAT


@dataclass
class Replay:
    data: dict[str, Any]  # what `--json` prints
    events: list[Event]
    # The table after the deal, after each turn, and as the game ends or breaks off.
    tables: list[View] = field(default_factory=list)
    error: BaseException | None = None  # a strategy's, which cut the game short


class Recorder:
    def __init__(self, job: Job, signal: Signal | None = None) -> None:
        self._job, self._setup = job, set_up(job, signal or Signal())
        self._notation = Notation(job.table_rules.rule_set)
        self._work, self._log = Work(), Log()
        self._work.recording, self._work.log = True, self._log

    def record(self, number: int, with_tables: bool = True) -> Replay:
        """The job's game of this number, counted from 1."""
        work, game, transcript = self._work, self._work.game, Transcript(self._notation.names)
        work.start, self._log.count = number - 1, 0
        start_game(self._setup, work)
        game.pause_at_turns = True  # the log holds any one turn, but not any game
        if with_tables:
            # Asking even those who never harvest makes sure of a pause before the final harvest.
            game.pause, game.never_harvest = Pause.EACH_DECISION, 0
        replay = Replay(self._heading() | {"events": transcript.events}, transcript.events)
        while game.step != Step.OVER and not replay.error and not self._setup.signal.stop:
            in_a_turn, at_decision = game.table.ending < Ending.LAST_CALL, False
            try:
                at_decision = play_on(self._setup, work, game)
            except Exception as error:
                replay.error = explain(error, self._job, work)
            transcript.take(self._log.events.array[: self._log.count].tolist())
            self._log.count = 0
            last_turn_ended = in_a_turn and game.table.ending >= Ending.LAST_CALL
            if with_tables and (last_turn_ended or not at_decision):
                replay.tables.append(view_of(game, self._notation))
        if game.step == Step.OVER:
            transcript.take_scores(game)
        return replay

    def _heading(self) -> dict[str, Any]:
        job, work = self._job, self._work
        return {
            "format": FORMAT,
            "seed": job.seed,
            "game": None if job.in_order else work.sample.game,
            "deal": work.sample.deal,
            "players": job.table_rules.players,
            "rules": job.table_rules.rule_set.name,
            "settings": list(job.table_rules.settings),
            "seats": [
                job.entrants[work.seating[seat]].name for seat in range(job.table_rules.players)
            ],
        }
