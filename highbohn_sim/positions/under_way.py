"""The keys of a position that say what is half done, such as a round of last chances."""

from highbohn_sim.engine.table import Ending, has_ability
from highbohn_sim.files import match_name
from highbohn_sim.positions.notation import at, require
from highbohn_sim.positions.position import BANKS, Position
from highbohn_sim.positions.schema import PositionFile
from highbohn_sim.rules.tables import Ability, cards_of_type


def set_under_way(position: Position, written: PositionFile) -> None:
    with at("banks_done"):
        require(not written.banks_done or written.phase == 1, "the Banks act in phase 1")
        position.banks_used = {
            BANKS[match_name(verb, BANKS, "move")] for verb in written.banks_done
        }
    if (written.drawer, written.drawn) != (None, None):
        with at("drawn" if written.drawer is None else "drawer"):
            _set_drawer(position, written)
    with at("closing"):
        for name in written.closing:
            position.table.closing |= cards_of_type(position.notation.building_type(name))
    with at("last_chance"):
        require(written.closing or not written.last_chance, "name the type as `closing`")
        position.last_chance = _in_order(position, written.last_chance)
    if written.last_call is not None:
        with at("last_call"):
            require(written.last_round is None, "it is over once the last_round begins")
            _set_ending(position, Ending.LAST_CALL, written.last_call)
    if written.last_round is not None:
        with at("last_round"):
            is_bare = all(seat.owned == seat.empty for seat in position.table.seats)
            require(is_bare, "it follows the final harvest, so all fields are empty")
            _set_ending(position, Ending.LAST_ROUND, written.last_round)


def _set_drawer(position: Position, written: PositionFile) -> None:
    require(written.phase == 4, "cards are drawn in phase 4")
    seat = position.seat(written.active if written.drawer is None else written.drawer)
    require(seat.index in position.to_draw(), "only the active seat draws")
    position.drawer, position.has_drawn = seat.index, written.drawn is not None
    if written.drawn is not None:
        require(has_ability(seat, Ability.ORDER_DRAW), "drawn cards are ordered only by the 3 Bank")
        require(written.drawn <= seat.hand_size, "more cards are drawn than its hand holds")
        position.note_draw(seat.index, written.drawn)


def _set_ending(position: Position, ending: int, seats: list[int]) -> None:
    is_cleared = not (position.game.to_plant or position.table.turned_up_count)
    require(is_cleared, "after the last turn no card is turned up or set aside")
    position.table.ending, position.last_round = ending, _in_order(position, seats)


def _in_order(position: Position, numbers: list[int]) -> list[int]:
    seats = {position.seat(number).index for number in numbers}
    return [seat for seat in position.clockwise() if seat in seats]
