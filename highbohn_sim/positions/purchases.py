"""The moves that anyone may make at any time: harvesting and buying."""

from highbohn_sim.compiled import has
from highbohn_sim.engine import harvest as harvests
from highbohn_sim.engine import market
from highbohn_sim.engine.answers import THIRD_FIELD
from highbohn_sim.engine.table import Ending, Seat
from highbohn_sim.files import fold
from highbohn_sim.positions.notation import obey, require
from highbohn_sim.positions.position import Position

IN_ORDER = "each player has one chance, from the active player clockwise"


def harvest(position: Position, seat: Seat, field: str) -> None:
    _use_last_chance(position, seat)
    obey(harvests.harvest(position.game, seat, position.notation.field(field)))


def buy(position: Position, seat: Seat, item: str, naming: str | None, paying: str | None) -> None:
    game, table, notation = position.game, position.table, position.notation
    card = THIRD_FIELD if fold(item) in ("thirdfield", "third") else notation.card(item)
    require(not paying or card == THIRD_FIELD, "a building is paid for in its type's own bean")
    if has(table.closing, card):
        require(seat.index in position.last_chance, f"at the named type {IN_ORDER}, but the namer")
        _use_last_chance(position, seat)
    else:
        end_last_chance(position)
        if table.ending >= Ending.LAST_CALL:
            require(seat.index in position.last_round, f"in the last buying round {IN_ORDER}")
            del position.last_round[: position.last_round.index(seat.index)]
    obey(market.buy(game, seat, card))
    if card == THIRD_FIELD:
        _pay(position, seat, paying)
    require(game.window.namer or not naming, "only a card like the 2 Distillery names a type")
    if game.window.namer:
        require(
            naming, f'this card names a type, as in "buy {notation.names.cards[card]} naming Farm"'
        )
        obey(market.name_type(game, seat, notation.building_type(naming or "")))
        position.last_chance = [other for other in position.clockwise() if other != seat.index]


def _pay(position: Position, seat: Seat, paying: str | None) -> None:
    owed = position.game.window.owed
    commonest_first = [bean for bean, count in enumerate(seat.thalers) for _ in range(count)]
    thalers = position.notation.beans(paying) if paying else commonest_first[:owed]
    require(len(thalers) == owed, f"the third field costs this seat {owed}, not {len(thalers)}")
    for bean in thalers:
        obey(market.pay(position.game, seat, bean))


def _use_last_chance(position: Position, seat: Seat) -> None:
    if seat.index in position.last_chance:
        del position.last_chance[: position.last_chance.index(seat.index)]
    else:
        end_last_chance(position)


def end_last_chance(position: Position) -> None:
    """A named type leaves the game as soon as play moves on."""
    if position.table.closing:
        market.close_types(position.game)
    position.last_chance = []
