"""The final harvest, the scores and the winners."""

from highbohn_sim.compiled import bit, bits, count_bits, rarely
from highbohn_sim.engine.events import EventKind, count_use, record
from highbohn_sim.engine.fields import meter_of
from highbohn_sim.engine.game import WIN, Game
from highbohn_sim.engine.harvest import clear, payout
from highbohn_sim.engine.table import Ending, Seat, Table, ability_of, next_seat
from highbohn_sim.rules.tables import Ability, TieBreak


def cash(seat: Seat) -> int:
    return seat.spendable + seat.locked


def end_thalers(table: Table, seat: Seat, card: int) -> int:
    """What the card's ability adds to the score."""
    ability, building = ability_of(table, card), table.rules.cards[card]
    if ability == Ability.CASH_BONUS:
        return cash(seat) // building.every
    return building.thalers if ability == Ability.END_BONUS else 0


def score(table: Table, seat: Seat) -> int:
    """The seat's score if the game ended now, without its fields."""
    total = cash(seat) + seat.building_prices + table.rules.bonus[seat.building_count]
    for card in bits(seat.buildings):
        total += end_thalers(table, seat, card)
    return total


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
        game.results[index].halfway = standing(game.table, game.table.seats[index])


@rarely
def final_harvest(game: Game) -> None:
    table, index = game.table, game.table.active
    record(game, EventKind.FINAL_HARVEST, 0)
    for _ in range(table.players):
        seat = table.seats[index]
        for field in bits(seat.owned & ~seat.empty):
            clear(game, seat, field)
        index = next_seat(table, index)


@rarely
def settle(game: Game) -> None:
    """Score the game and split the win."""
    table, best, winners = game.table, -1, 0
    for index in range(table.players):
        _add_up(game, table.seats[index])
        rank = game.results[index].score * 1024 + _tie_break(table, table.seats[index])
        if rank > best:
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
    for card in bits(seat.buildings):
        thalers = end_thalers(table, seat, card)
        if thalers:
            count_use(game, seat, card)
            if ability_of(table, card) == Ability.CASH_BONUS:
                result.tipi += thalers
            else:
                result.extra += thalers


def _tie_break(table: Table, seat: Seat) -> int:
    if table.rules.tie_break == TieBreak.CARDS_IN_HAND:
        return seat.hand_size
    return seat.index if table.rules.tie_break == TieBreak.LATER_SEAT else 0
