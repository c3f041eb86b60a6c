"""Where does a strategy lose its thalers?

Hands each kind of decision alone to a judge, on the same deals, and then finds the costly habits,
with examples. --games counts the games with each kind handed over (12,000, or fewer if slow).
"""

from typing import Annotated, TypedDict

from highbohn_sim.analysis.results import Heading
from highbohn_sim.command.options import Against, Argument, Option, PlayOptions
from highbohn_sim.stats.estimates import Estimate


class Options(PlayOptions):
    command = "review"

    strategy: Annotated[str, Argument("The strategy to review.", "STRATEGY")]
    judge: Annotated[
        str | None, Option("Whose decisions to try in its place.", "STRATEGY", default="expert")
    ] = None
    against: Against = []


class Gain(TypedDict):
    gain: Estimate | None  # in margin
    win_gain: Estimate | None  # in win share


class Kind(TypedDict):
    kind: str


class HandOver(Gain, Kind):
    """The gain if the judge makes this kind of decision, and no other."""


class Example(TypedDict):
    position: str  # a file, from the run folder
    command: str  # replays the game
    step: int
    turn: int
    seat: int
    made: str  # the move that it made
    better: str
    cost: Estimate
    playouts: int  # of each of the two moves


class CostlyHabit(TypedDict):
    habit: str
    kind: str
    hook: str | None  # that makes such decisions
    text: str
    cost: Estimate | None  # in thalers a game
    turns: Estimate | None  # the turns of a game in which it shows
    cards: list[str]  # those that it concerns most often, if it is about buildings
    examples: list[Example]


class Situation(TypedDict):
    """Null stands for either."""

    own_turn: bool | None
    grown: bool | None  # whether the player has a field of the bean
    late: bool | None  # in the second half of the game


class QuoteFigure(Situation):
    figure: str  # "worth", "hand", "turned_up" or "margin"
    own: float  # the mean, in thalers, where a refusal counts as 3
    judge: float


class QuoteChange(Situation):
    figure: str
    add: float  # thalers
    gain: Estimate | None  # in margin, on top of the changes before it


class Figures(TypedDict):
    games: int  # with each kind handed over
    strategy: str
    judge: str
    against: list[str]
    decisions: list[HandOver]  # the largest gain first
    all_decisions: Gain
    habits: list[CostlyHabit]  # the costliest first
    unconfirmed: list[CostlyHabit]  # those that looked costly, but not clearly so on fresh deals
    quotes: list[QuoteFigure]
    quote_changes: list[QuoteChange]  # that were tried, and clearly gain
    failures: list[str]  # why a figure is missing


class Result(Heading, Figures):
    pass
