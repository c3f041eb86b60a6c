"""How each seat fares, optionally with its own copy of every card to buy."""

from highbohn_sim.compiled import Record, Row, row
from highbohn_sim.rules.limits import MAX_PLAYERS
from highbohn_sim.runner.batches.outcomes import Effect, count_ending
from highbohn_sim.runner.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.runner.sums import Sum, add

OWN_MARKETS = 0  # the option


class SeatEffect(Effect):
    turns: Sum
    buildings: Sum


class SeatTally(Record):
    seats: Row[SeatEffect] = row(MAX_PLAYERS)


def play_seats(setup: Setup, work: Work, tally: SeatTally) -> None:
    game, table = work.game, work.game.table
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        table.own_markets = setup.options[OWN_MARKETS] != 0
        play_on(setup, work, game)
        if setup.signal.stop:
            return
        for seat in range(table.players):
            counts = tally.seats[seat]
            count_ending(counts, work.sample, game, seat)
            add(counts.turns, work.sample, (table.turn + table.players - 1 - seat) // table.players)
            add(counts.buildings, work.sample, table.seats[seat].building_count)
