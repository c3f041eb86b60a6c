"""Copying a game in mid-play, changing one thing, and playing the copy out."""

from highbohn_sim.compiled import bit, rarely
from highbohn_sim.game.engine.answers import THIRD_FIELD
from highbohn_sim.game.engine.building import build
from highbohn_sim.game.engine.chance import Stream, random_fraction
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.market import add_third_field, announce_card
from highbohn_sim.game.engine.table import Seat, all_seats
from highbohn_sim.game.engine.windows import open_window, wake
from highbohn_sim.game.rules.tables import When, cards_of_type, type_of

STAGES = 3
MOMENTS = 4  # the label of the random stream that picks the turns for grants


def moment_in(stream: Stream, stage: int) -> float:
    """A random point in this third of the game."""
    return (stage + random_fraction(stream)) / STAGES


def slot_of(item: int) -> int:
    """The set of items of which a player can have only one."""
    return bit(THIRD_FIELD) if item == THIRD_FIELD else cards_of_type(type_of(item))


@rarely
def grant(game: Game, seat: Seat, item: int, blank: bool) -> None:
    """A duplicate from outside the supply. It scores no price, so blanks of a type are alike."""
    if blank:
        seat.barred |= slot_of(item)
        seat.building_count += item != THIRD_FIELD
    elif item == THIRD_FIELD:
        add_third_field(seat)
    else:
        build(game, seat, item)
        announce_card(game, seat, When.BOUGHT, item, 0)
    wake(game, all_seats(game.table))
    open_window(game)
