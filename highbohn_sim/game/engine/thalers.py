"""Gaining and spending thalers. They are bean cards, and a spent one joins the discard pile."""

from highbohn_sim.compiled import bit
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Seat, Table
from highbohn_sim.game.engine.windows import thalers_gained
from highbohn_sim.game.rules.limits import MAX_THALERS


def cash(seat: Seat) -> int:
    return seat.spendable + seat.locked


def gain(game: Game, seat: Seat, bean: int, thalers: int) -> None:
    """Turn just discarded cards into spendable thalers."""
    change_purse(game.table, seat, bean, thalers)
    game.afforded |= seat.affordable & game.table.for_sale & ~seat.barred
    thalers_gained(game, seat, bean)


def gain_locked(seat: Seat, bean: int, thalers: int = 1) -> None:
    seat.locked_thalers[bean] += thalers
    seat.locked += thalers


def change_purse(table: Table, seat: Seat, bean: int, thalers: int) -> None:
    """Move thalers from the discard pile to the seat, or back if `thalers` is negative."""
    kind = table.rules.beans[bean]
    table.discard[bean] -= thalers
    seat.thalers[bean] += thalers
    seat.spendable += thalers
    table.holders[bean] = (
        table.holders[bean] & ~bit(seat.index) | (seat.thalers[bean] > 0) << seat.index
    )
    seat.within_reach |= kind.buys if seat.growing[bean] else 0
    seat.affordable = (
        seat.affordable & ~kind.buys | kind.affords[buys_up_to(seat, seat.thalers[bean])]
    )


def buys_up_to(seat: Seat, thalers: int) -> int:
    """The highest printed price that so many thalers pay, with the seat's discounts."""
    price = thalers + seat.discount
    is_below_floor = price - seat.floored_discount < seat.min_price
    return min(price - seat.floored_discount * is_below_floor, MAX_THALERS)
