"""Entrant 0 in each seat of each deal, and optionally a rival in the very same seat."""

from highbohn_sim.compiled import Record, Row, rarely, row, scratch
from highbohn_sim.runner.batches.outcomes import (
    Effect,
    Outcome,
    count_difference,
    count_ending,
    note_outcome,
)
from highbohn_sim.runner.batches.table import ScoreParts
from highbohn_sim.runner.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.runner.sums import add

RIVAL = 0  # the option that holds the rival's entrant, or 0 for none


class DuelTally(Record):
    contenders: Row[Effect] = row(2)
    difference: Effect
    parts_difference: ScoreParts


def play_duel(setup: Setup, work: Work, tally: DuelTally) -> None:
    first, second = scratch(Outcome), scratch(Outcome)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        seat = contenders_seat(work)
        _play(setup, work, seat, first)
        count_ending(tally.contenders[0], work.sample, work.game, seat)
        if setup.options[RIVAL]:
            _count_parts(tally.parts_difference, work, seat, 1)
            work.seating[seat] = setup.options[RIVAL]
            _play(setup, work, seat, second)
            _count_parts(tally.parts_difference, work, seat, -1)
            count_ending(tally.contenders[1], work.sample, work.game, seat)
            count_difference(tally.difference, work.sample, first, second)
        if setup.signal.stop:
            return


def contenders_seat(work: Work) -> int:
    """Where entrant 0 sits."""
    seat = 0
    while work.seating[seat]:
        seat += 1
    return seat


@rarely
def _play(setup: Setup, work: Work, seat: int, outcome: Outcome) -> None:
    deal(setup, work)
    play_on(setup, work, work.game)
    note_outcome(outcome, work.game, seat)


@rarely
def _count_parts(parts: ScoreParts, work: Work, seat: int, sign: int) -> None:
    result, sample, n = work.game.results[seat], work.sample, sign > 0
    add(parts.cash, sample, sign * result.cash, n)
    add(parts.buildings, sample, sign * work.game.table.seats[seat].building_points, n)
    add(parts.bonus, sample, sign * result.bonus, n)
    add(parts.tipi, sample, sign * result.tipi, n)
    add(parts.extra, sample, sign * result.extra, n)
