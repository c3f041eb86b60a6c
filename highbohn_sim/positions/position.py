"""A game that is moved by hand."""

from collections import Counter
from dataclasses import dataclass, field

from highbohn_sim.compiled import copy
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.table import Seat, Table
from highbohn_sim.positions.notation import Notation, require
from highbohn_sim.rules.tables import Ability

BANKS = {"bury": Ability.PEEK, "move": Ability.REORDER}  # by the verb of their move


def copy_of(game: Game) -> Game:
    other = Game()
    copy(other, game)
    other.table.rules = game.table.rules  # which keeps them alive
    return other


@dataclass
class Position:
    """The engine's game, and what the order of play would remember if it were running."""

    game: Game
    notation: Notation
    banks_used: set[int] = field(default_factory=set)  # abilities, in this turn
    # By seat: the places in its hand of the cards that it may still order.
    just_drawn: dict[int, range] = field(default_factory=dict)
    drawer: int | None = None  # in phase 4, if drawing has begun
    has_drawn: bool = False  # that seat
    # The seats whose one chance has not passed, in order.
    last_round: list[int] = field(default_factory=list)  # or in the last call before it
    last_chance: list[int] = field(default_factory=list)  # at a type that is closing
    # What the file left to chance. By seat: how many cards at the front of its hand were named.
    named: dict[int, int] = field(default_factory=dict)
    guessed_discards: Counter[int] = field(default_factory=Counter)
    guessed_at: int = 0  # exhaustions
    gaps: list[str] = field(default_factory=list)  # warnings of what a real game would have
    source: str = "highbohn"  # what names its rules on a command line
    settings: tuple[str, ...] = ()  # the file's own changes to them

    @property
    def table(self) -> Table:
        return self.game.table

    def seat(self, number: int) -> Seat:
        players = self.table.players
        require(1 <= number <= players, f"there is no seat {number} among {players} players")
        return self.table.seats[number - 1]

    def hand(self, seat: Seat) -> list[int]:
        return list(self.game.players[seat.index].hand.cards)[: seat.hand_size]

    def named_hand(self, seat: Seat) -> list[int]:
        return self.hand(seat)[: self.named.get(seat.index)]

    def note_taken(self, seat: Seat, cards: int) -> None:
        """These have left its named hand."""
        if seat.index in self.named:
            self.named[seat.index] -= cards

    def unknown_discards(self) -> Counter[int]:
        if self.table.exhausted != self.guessed_at:
            return Counter()
        return self.guessed_discards & Counter(dict(enumerate(self.table.discard)))

    def note_draw(self, seat: int, cards: int) -> None:
        size = self.table.seats[seat].hand_size
        self.just_drawn[seat] = range(size - cards, size)

    def clockwise(self) -> list[int]:
        """The seats' indices, from the active one."""
        table = self.table
        return [(table.active + step) % table.players for step in range(table.players)]

    def to_draw(self) -> list[int]:
        """The seats that have yet to draw in this turn, in order."""
        seats = self.clockwise() if self.table.rules.everyone_draws else [self.table.active]
        return seats if self.drawer is None else seats[seats.index(self.drawer) + self.has_drawn :]
