"""How a game ended for one seat, and the paired difference between two endings."""

from highbohn_sim.compiled import Record
from highbohn_sim.engine.game import Game
from highbohn_sim.runner.sums import Sample, Sum, add


class Outcome(Record):
    """Before the handicaps, which cancel out of a difference in one seat."""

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


def in_steps(game: Game, halves: int) -> int:
    """In the steps by which scores go: half points where the rules have any, and else points."""
    return halves if game.table.rules.has_half_points else halves >> 1


def add_points(total: Sum, sample: Sample, game: Game, halves: int, n: int = 1) -> None:
    """The mean comes out in points, since half points are added with twice the count."""
    add(total, sample, in_steps(game, halves), n * in_steps(game, 2))


def count_ending(effect: Effect, sample: Sample, game: Game, seat: int) -> None:
    """With the handicaps."""
    result = game.results[seat]
    lead = result.halves * game.table.players
    for other in range(game.table.players):
        lead -= game.results[other].halves
    add_points(effect.score, sample, game, result.halves)
    add_points(effect.lead, sample, game, lead)
    add(effect.win, sample, result.win)


def count_difference(effect: Effect, sample: Sample, one: Outcome, other: Outcome) -> None:
    add(effect.score, sample, one.score - other.score)
    add(effect.lead, sample, one.lead - other.lead)
    add(effect.win, sample, one.win - other.win)
