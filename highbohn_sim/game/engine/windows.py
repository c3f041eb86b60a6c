"""Harvesting and buying "at any time": who gets asked, and when.

A window lists the seats that have yet to pass. A seat that answered WAIT is left out until
something happens that could change its mind.
"""

from highbohn_sim.compiled import bit
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Ending, Seat, all_seats


def open_window(game: Game) -> None:
    window, everyone = game.window, all_seats(game.table)
    window.to_harvest = everyone & ~window.harvest_waits & ~game.never_harvest
    window.to_buy = everyone & ~window.buy_waits


def is_open(game: Game) -> bool:
    window = game.window
    return window.to_harvest | window.to_buy | window.namer | game.table.closing != 0


def wake(game: Game, seats: int) -> None:
    game.window.harvest_waits &= ~seats
    game.window.buy_waits &= ~seats


def fields_changed(game: Game, seat: Seat, matters: bool) -> None:
    game.window.harvest_waits &= ~(matters << seat.index)


def thalers_gained(game: Game, seat: Seat, bean: int) -> None:
    """Wake all who might now race for the same cards, and let them act."""
    table = game.table
    is_contested = table.for_sale & table.rules.beans[bean].buys != 0
    game.window.harvest_waits &= ~(table.growers[bean] if is_contested else 0)
    game.window.buy_waits &= ~bit(seat.index) & ~(table.holders[bean] if is_contested else 0)
    # In the last rounds, and while a type is closing, each player gets just one chance.
    if game.table.ending < Ending.LAST_CALL and not game.table.closing:
        open_window(game)


def card_sold(game: Game, coin: int) -> None:
    game.window.buy_waits &= ~game.table.holders[coin]
