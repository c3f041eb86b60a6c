"""A seat's points as they stand, which decide who leads and, at the end, who wins."""

from highbohn_sim.compiled import count_bits
from highbohn_sim.game.engine.table import Seat, Table, next_seat, trigger_at
from highbohn_sim.game.engine.thalers import cash
from highbohn_sim.game.rules.tables import Action, Effect, Per, To, When


def end_points(table: Table, seat: Seat, place: int) -> int:
    """What the seat's triggered effect at this place would score if the game ended now."""
    effect = trigger_at(table, seat, place)
    return amount_of(seat, effect) if is_scored_last(effect) else 0


def score(table: Table, seat: Seat) -> int:
    """The seat's score if the game ended now, without its fields and its handicap."""
    total = cash(seat) + seat.building_points + seat.extra + table.rules.bonus[seat.building_count]
    for place in range(seat.trigger_count):
        total += end_points(table, seat, place)
    return total


def with_handicap(seat: Seat, points: int) -> int:
    """In half points."""
    return 2 * points + int(2 * seat.handicap)


def leading_rival(table: Table, seat: int) -> int:
    """The rival with the most points, and among equals the first clockwise."""
    leader = rival = next_seat(table, seat)
    while rival != seat:
        if _halves(table, table.seats[rival]) > _halves(table, table.seats[leader]):
            leader = rival
        rival = next_seat(table, rival)
    return leader


def _halves(table: Table, seat: Seat) -> int:
    return with_handicap(seat, score(table, seat))


def is_scored_last(effect: Effect) -> bool:
    """Whether it gives the owner points at the end, which count once all else has happened."""
    return effect.when == When.END and effect.action == Action.SCORE and effect.to == To.OWNER


def amount_of(seat: Seat, effect: Effect, picked_up: bool = False) -> int:
    """A front card that is `picked_up` belongs to the hand until it is planted."""
    count = 1
    if effect.per == Per.BUILDING:
        count = seat.building_count
    elif effect.per == Per.FIELD:
        count = count_bits(seat.owned)
    elif effect.per == Per.THALER:
        count = cash(seat)
    elif effect.per == Per.HAND_CARD:
        count = seat.hand_size + picked_up
    return effect.amount * (count // effect.every)
