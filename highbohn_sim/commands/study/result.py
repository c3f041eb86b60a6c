"""What `highbohn study --json` prints."""

from typing import TypedDict

from highbohn_sim.commands.shared.results import Heading


class Figures(TypedDict):
    games: int
    title: str
    steps: list[Heading]  # each is its own command's result, less `version` and `strategies`


class Result(Heading, Figures):
    pass
