"""Entrant 0 in each seat of each deal, and optionally a rival in the very same seat."""

from collections.abc import Iterable, Sequence

from highbohn_sim.compiled import Record, Row, rarely, row, scratch
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.games import ScoreParts
from highbohn_sim.simulation.job import Job, Loop, TableRules
from highbohn_sim.simulation.outcomes import (
    Outcome,
    OutcomeSums,
    count_difference,
    count_ending,
    note_outcome,
)
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.simulation.sums import add

RIVAL = 0  # the option that holds the rival's entrant, or 0 for none


class DuelTally(Record):
    contenders: Row[OutcomeSums] = row(2)
    difference: OutcomeSums
    parts_difference: ScoreParts


def play_duel(setup: Setup, work: Work, tally: DuelTally) -> None:
    first = scratch(Outcome)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        seat = contenders_seat(work)
        for side in range(2 if setup.options[RIVAL] else 1):
            work.seating[seat] = setup.options[RIVAL] * side
            deal(setup, work)
            play_on(setup, work, work.game)
            count_side(setup, work, tally, seat, first)
        if setup.signal.stop:
            return


@rarely
def count_side(setup: Setup, work: Work, tally: DuelTally, seat: int, first: Outcome) -> None:
    """Count the game that has just ended. `first` keeps entrant 0's outcome for the rival's."""
    is_rival, outcome = work.seating[seat] != 0, scratch(Outcome)
    note_outcome(outcome if is_rival else first, work.game, seat)
    count_ending(tally.contenders[int(is_rival)], work.sample, work.game, seat)
    if setup.options[RIVAL]:
        _count_parts(tally.parts_difference, work, seat, -1 if is_rival else 1)
    if is_rival:
        count_difference(tally.difference, work.sample, first, outcome)


def contenders_seat(work: Work) -> int:
    """Where entrant 0 sits."""
    seat = 0
    while work.seating[seat]:
        seat += 1
    return seat


@rarely
def _count_parts(parts: ScoreParts, work: Work, seat: int, sign: int) -> None:
    result, sample, n = work.game.results[seat], work.sample, sign > 0
    add(parts.cash, sample, sign * result.cash, n)
    add(parts.buildings, sample, sign * work.game.table.seats[seat].building_points, n)
    add(parts.bonus, sample, sign * result.bonus, n)
    add(parts.tipi, sample, sign * result.tipi, n)
    add(parts.extra, sample, sign * result.extra, n)


class DuelLoop(Loop):
    def games_each(self, job: Job) -> int:
        return 2 if job.options[RIVAL] else 1


DUEL = DuelLoop(play_duel, DuelTally)


def duel_job(
    table_rules: TableRules, seed: int, contenders: Sequence[Recipe], opponents: Sequence[Recipe]
) -> Job:
    """One or two contenders, each in turn in the same seat, against players drawn from a pool."""
    others = {recipe.key: recipe for recipe in opponents}
    entrants = (contenders[0], *others.values(), *contenders[1:])
    pool = (0, *(1 + list(others).index(recipe.key) for recipe in opponents))
    rival = len(entrants) - 1 if len(contenders) > 1 else 0
    return Job(DUEL, table_rules, seed, entrants, pool, certain=1, options=(rival,))


def play_duels(
    runner: Runner,
    table_rules: TableRules,
    seed: int,
    duels: Iterable[Sequence[Recipe]],
    opponents: Sequence[Recipe],
    games: int,
) -> list[DuelTally]:
    """The tally of each duel's contenders, all on the same deals."""
    orders = [Order(duel_job(table_rules, seed, each, opponents), games) for each in duels]
    return [played.totals.read(DuelTally) for played in runner.play(orders)]


def games_of(tallies: Iterable[DuelTally]) -> int:
    return sum(each.margin.n for tally in tallies for each in tally.contenders)
