"""What `highbohn simulate --json` prints."""

from highbohn_sim.commands.shared.figures import Seat, TableFigures
from highbohn_sim.commands.shared.results import Building, Entrant, Heading


class Figures(TableFigures):
    games: int
    deals: int
    table: list[str]
    lineup: list[Entrant]
    seats: list[Seat]
    buildings: list[Building]


class Result(Heading, Figures):
    pass
