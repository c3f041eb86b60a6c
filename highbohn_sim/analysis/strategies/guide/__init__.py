"""Which rules of thumb should a person follow?

It finds up to twelve that make a beginner better, and writes them as a page to print, as Markdown
and as a strategy file. --games is for each figure that it reports.
"""

from typing import Annotated, Any, TypedDict

from pydantic import Field

from highbohn_sim.analysis.results import Heading
from highbohn_sim.command.options import Option, PlayOptions, Saves
from highbohn_sim.stats.estimates import Estimate


class Options(PlayOptions):
    command = "guide"
    saves = Saves("strategy file", "guide.toml")

    max_rules: Annotated[int, Option("The most rules to list.", "N"), Field(ge=1, le=12)] = 12


class MeasuredRule(TypedDict):
    text: str
    topic: str  # "trading", "planting", "harvesting" or "buying"
    entry: dict[str, Any]  # as a strategy file lists it
    gain: Estimate | None  # in margin against balanced, on top of the rules before it
    loss_without: Estimate | None  # if it alone is left out
    margin: Estimate | None  # of one who follows the list up to here
    example: str | None  # from a real game


class Standing(TypedDict):
    win_share: Estimate | None
    margin: Estimate | None


class Figures(TypedDict):
    games: int
    basics: dict[str, str]  # how a beginner plays, by topic
    beginner_margin: Estimate | None  # against balanced
    rules_of_thumb: list[MeasuredRule]  # in the order in which they were found
    against: dict[str, Standing]  # one follower at a table of this strategy


class Result(Heading, Figures):
    pass
