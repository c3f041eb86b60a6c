"""The mistakes of one game: where a judge would have moved otherwise, and playouts bear it out."""

from collections.abc import Iterator
from dataclasses import dataclass

from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.legal import usual_form
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.engine.table import Decision, Ending
from highbohn_sim.game.events.questions import move_in_words
from highbohn_sim.game.positions.position import copy_of
from highbohn_sim.game.rules.build import Names
from highbohn_sim.simulation.job import Job, fresh_seed
from highbohn_sim.simulation.racing import confirm_mistake, weigh
from highbohn_sim.simulation.rollouts import Judge, Outcomes
from highbohn_sim.table.page import MarkedMistake
from highbohn_sim.table.steps import moments

# Playouts that sift the suspects, each with the error rate of the lead that they must then show.
SIEVES = {30: 0.8, 120: 0.2}
PLAYOUTS = 600  # at most, to confirm one
FALSE_ALARMS = 0.05  # the most games in which a move that costs nothing is marked


@dataclass(frozen=True)
class _Suspect:
    step: int
    game: Game
    made: int
    better: int


def find_mistakes(job: Job, number: int, judge: Judge, signal: Signal) -> list[MarkedMistake]:
    """In the job's game of this number, counted from 1."""
    suspects = [
        (suspect, seed)
        for place, suspect in enumerate(_suspects(job, number, judge, signal))
        for seed in [fresh_seed(job.seed, "mistakes", number, place)]
        if not signal.stop and _seems_costly(suspect, judge, seed)
    ]
    mistakes, names = [], Names.of(job.table_rules.rule_set)
    for each, seed in suspects:
        alpha = FALSE_ALARMS / len(suspects)
        cost = not signal.stop and confirm_mistake(
            judge, each.game, each.made, each.better, seed, PLAYOUTS, alpha, hold=True
        )
        if cost:
            seat, gain = each.game.table.decider + 1, cost.thalers
            made, better = (move_in_words(each.game, names, x) for x in (each.made, each.better))
            text = (
                f"Seat {seat} chooses to {made}. It is better to {better}, by "
                f"{gain.value:.1f} thalers ({gain.low:.1f} to {gain.high:.1f})."
            )
            mistakes.append(MarkedMistake(each.step, seat, text))
    return sorted(mistakes)


def _suspects(job: Job, number: int, judge: Judge, signal: Signal) -> Iterator[_Suspect]:
    """A pass counts only once, and only if the seat does not make up for it before its turn."""
    passes: dict[tuple[int, int], _Suspect] = {}
    stage = 0, 0
    for moment in moments(job, number, signal):
        game, table = moment.game, moment.game.table
        game.never_veto = 0  # taking a deal is a choice too, even for one who takes them all
        before, stage = stage, (table.turn, max(table.ending, Ending.LAST_TURN))
        if stage != before:
            is_ending = table.ending >= Ending.LAST_CALL
            due = [key for key in passes if is_ending or key[0] == table.active]
            yield from map(passes.pop, due)
        if not moment.is_decision or table.decision == Decision.QUOTE:
            continue
        me, key = game.players[table.decider], (table.decider, table.decision)
        made, better = (usual_form(table, me, x) for x in (game.answer, judge.answer(game)))
        is_pass = made < 0 and table.decision in (Decision.HARVEST, Decision.BUY)
        if not is_pass:
            passes.pop(key, None)
        if made != better and max(made, better) >= 0:
            suspect = _Suspect(moment.step, copy_of(game), made, better)
            if is_pass:
                passes.setdefault(key, suspect)
            else:
                yield suspect


def _seems_costly(suspect: _Suspect, judge: Judge, seed: int) -> bool:
    answers, gain = (suspect.better, suspect.made), Outcomes.of([])
    for playouts, alpha in SIEVES.items():
        deals = fresh_seed(seed, playouts)
        better, made = weigh(judge, suspect.game, answers, playouts, deals, hold=True).values()
        gain += better - made
        if gain.margin(alpha=alpha).low <= 0:
            return False
    return True
