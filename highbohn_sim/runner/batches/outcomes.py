"""How a game ended for one seat, and the paired difference between two endings."""

from highbohn_sim.compiled import Record
from highbohn_sim.engine.game import Game
from highbohn_sim.runner.sums import Sample, Sum, add


class Outcome(Record):
    score: int
    lead: int  # over the mean of the others, times their number
    win: int


class Effect(Record):
    score: Sum
    lead: Sum
    win: Sum


def note_outcome(outcome: Outcome, game: Game, seat: int) -> None:
    result = game.results[seat]
    outcome.score, outcome.win = result.score, result.win
    outcome.lead = result.score * game.table.players
    for other in range(game.table.players):
        outcome.lead -= game.results[other].score


def count_outcome(effect: Effect, sample: Sample, outcome: Outcome) -> None:
    add(effect.score, sample, outcome.score)
    add(effect.lead, sample, outcome.lead)
    add(effect.win, sample, outcome.win)


def count_difference(effect: Effect, sample: Sample, one: Outcome, other: Outcome) -> None:
    add(effect.score, sample, one.score - other.score)
    add(effect.lead, sample, one.lead - other.lead)
    add(effect.win, sample, one.win - other.win)
