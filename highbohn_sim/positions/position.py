"""A game that is moved by hand."""

from dataclasses import dataclass, field

from highbohn_sim.engine.game import Game
from highbohn_sim.engine.table import Seat, Table
from highbohn_sim.positions.notation import Notation, require


@dataclass
class Position:
    """The engine's game, and what the order of play would remember if it were running."""

    game: Game
    notation: Notation
    banks_used: set[int] = field(default_factory=set)  # abilities, in this turn
    # By seat: the places in its hand of the cards that it may still order.
    just_drawn: dict[int, range] = field(default_factory=dict)
    # The seats whose one chance has not passed, in order.
    last_round: list[int] = field(default_factory=list)
    last_chance: list[int] = field(default_factory=list)  # at a type that is closing
    source: str = "highbohn"  # what names its rules on a command line

    @property
    def table(self) -> Table:
        return self.game.table

    def seat(self, number: int) -> Seat:
        players = self.table.players
        require(1 <= number <= players, f"there is no seat {number} among {players} players")
        return self.table.seats[number - 1]

    def hand(self, seat: Seat) -> list[int]:
        return list(self.game.players[seat.index].hand.cards)[: seat.hand_size]

    def clockwise(self) -> list[int]:
        """The seats' indices, from the active one."""
        table = self.table
        return [(table.active + step) % table.players for step in range(table.players)]
