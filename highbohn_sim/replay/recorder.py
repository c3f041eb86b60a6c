"""Playing one game of a job again, to tell it."""

import functools
from dataclasses import dataclass, field
from typing import Any

from highbohn_sim.engine.game import Pause
from highbohn_sim.engine.player import Signal
from highbohn_sim.engine.table import Ending
from highbohn_sim.errors import StrategyError
from highbohn_sim.positions.view import View, view_of
from highbohn_sim.replay.stepper import Stepper
from highbohn_sim.replay.transcript import Event
from highbohn_sim.rules import RuleSet, load_rules
from highbohn_sim.runner.batch import seating_of
from highbohn_sim.runner.job import Job
from highbohn_sim.version import FORMAT


@functools.cache
def _all_printed_cards() -> RuleSet:
    return load_rules("cognac")


@dataclass
class Replay:
    data: dict[str, Any]  # what `--json` prints
    events: list[Event]
    # The table after the deal, after each turn, and as the game ends or breaks off.
    tables: list[View] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # of the cards that are not as printed
    equal_turns: bool = False
    error: BaseException | None = None  # a strategy's, which cut the game short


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
