"""The final harvest, the scores and the winners."""

from highbohn_sim.compiled import bit, bits, count_bits, rarely
from highbohn_sim.game.engine.events import EventKind, count_use, record
from highbohn_sim.game.engine.fields import meter_of, payout
from highbohn_sim.game.engine.game import WIN, Game
from highbohn_sim.game.engine.harvest import clear
from highbohn_sim.game.engine.points import end_points, score, with_handicap
from highbohn_sim.game.engine.table import (
    Ending,
    Seat,
    Table,
    card_of_trigger,
    next_seat,
    trigger_at,
)
from highbohn_sim.game.engine.thalers import cash
from highbohn_sim.game.engine.triggers import announce
from highbohn_sim.game.rules.tables import Ability, TieBreak, When


def in_points(halves: int) -> float:
    """For people: a whole number wherever it is one."""
    return halves / 2 if halves % 2 else halves // 2


def standing(table: Table, seat: Seat) -> int:
    """The seat's score with its fields harvested."""
    total = score(table, seat)
    for field in bits(seat.owned & ~seat.empty):
        plot = seat.fields[field]
        total += payout(table, seat, meter_of(seat, plot), plot.size)
    return total


@rarely
def note_halfway(game: Game) -> None:
    game.past_halfway = True
    for index in range(game.table.players):
        seat = game.table.seats[index]
        game.results[index].halfway = with_handicap(seat, standing(game.table, seat))


@rarely
def final_harvest(game: Game) -> None:
    table, index = game.table, game.table.active
    record(game, EventKind.FINAL_HARVEST, 0)
    for _ in range(table.players):
        seat = table.seats[index]
        for field in bits(seat.owned & ~seat.empty):
            clear(game, seat, field, True)
        index = next_seat(table, index)


@rarely
def settle(game: Game) -> None:
    """Score the game and split the win."""
    table, best, winners = game.table, 0, 0
    announce(game, When.END, table.active)
    for index in range(table.players):
        _add_up(game, table.seats[index])
        rank = game.results[index].halves * 1024 + _tie_break(table, table.seats[index])
        if rank > best or not winners:
            best, winners = rank, 0
        if rank == best:
            winners |= bit(index)
    for index in bits(winners):
        game.results[index].win = WIN // count_bits(winners)
    table.ending = Ending.OVER


def _add_up(game: Game, seat: Seat) -> None:
    table, result = game.table, game.results[seat.index]
    result.score, result.cash = score(table, seat), cash(seat)
    result.bonus = table.rules.bonus[seat.building_count]
    result.halves, result.extra = with_handicap(seat, result.score), seat.extra
    for place in range(seat.trigger_count):
        points = end_points(table, seat, place)
        if points:
            count_use(game, seat, card_of_trigger(seat, place))
            if trigger_at(table, seat, place).kind == Ability.CASH_BONUS:
                result.tipi += points
            else:
                result.extra += points


def _tie_break(table: Table, seat: Seat) -> int:
    if table.rules.tie_break == TieBreak.CARDS_IN_HAND:
        return seat.hand_size
    return seat.index if table.rules.tie_break == TieBreak.LATER_SEAT else 0
