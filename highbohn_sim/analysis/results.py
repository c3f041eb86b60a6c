"""The parts that several commands' results are made of.

A new key is declared here and filled in describing.py. Stored runs that lack it get a null.
"""

import functools
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NotRequired, TypedDict, cast, get_args, get_type_hints

from highbohn_sim.report.words import FINE_MEAN, MEAN, PERCENT, Unit
from highbohn_sim.stats.estimates import Estimate

ScorePart = Literal["cash", "buildings", "bonus", "tipi", "extra", "handicap"]
# Those that play decides. The handicap cancels out of a duel.
SCORE_PARTS: tuple[ScorePart, ...] = get_args(ScorePart)[:-1]


class StrategyUsed(TypedDict):
    name: str
    idea: str
    params: dict[str, float]
    source_hash: str
    strength: float | None  # its win share against three balanced, if it is an unchanged built-in


class Heading(TypedDict):
    """What every result holds, from the moment that its run starts."""

    version: str
    command: str
    seed: int
    players: int
    games: int  # those that were played
    partial: bool  # whether the run was interrupted
    reproduce: str  # a command line that gives these results again
    options: dict[str, Any]
    rules: dict[str, Any]  # the whole rule set
    strategies: list[StrategyUsed]
    warnings: NotRequired[list[str]]  # only if there are any


def steps_of(result: Heading) -> list[Heading]:
    """A study's steps, or else the result itself."""
    return cast("list[Heading]", result.get("steps")) or [result]


class Purchases(TypedDict):
    card: str
    rate: float
    bought_at: float | None  # the share of the game that had gone


class Crop(TypedDict):
    bean: str
    thalers: Estimate | None


class Rival(TypedDict):
    """For one such rival in one game."""

    strategy: str
    outscores: Estimate | None  # the share of games in which it scores more than that rival
    standing: str  # "ahead", "behind" or "unclear"
    trades: Estimate | None
    gifts: Estimate | None


class ScoreCount(TypedDict):
    score: float
    games: int


class TypicalGame(TypedDict):
    score: float
    command: str


class Habits(TypedDict):
    score_counts: list[int]  # games with a score of 0, 1, 2 and so on; empty if it cannot hold them
    scores: list[ScoreCount]  # each score that occurred
    buys: list[Purchases]
    grows: list[Crop]
    rivals: list[Rival]
    typical_win: TypicalGame | None
    typical_loss: TypicalGame | None


def games_with_score(habits: Habits) -> dict[float, int]:
    if habits["score_counts"]:
        return dict(enumerate(habits["score_counts"]))
    return {each["score"]: each["games"] for each in habits["scores"]}


class Standing(TypedDict):
    strategy: str
    win_share: Estimate | None
    score: Estimate | None


class Entrant(Standing):
    """A strategy at a table."""

    seats_played: int
    parts: dict[ScorePart, Estimate | None]  # the parts of its score
    trades: Estimate | None
    gifts: Estimate | None
    third_field: Estimate | None  # the share of games in which it buys one
    portrait: Habits


class Building(TypedDict):
    card: str
    name: str  # its own name, or else `card`
    type: str
    rank: int
    price: int
    has_ability: bool
    text: str  # its ability in words
    afford_rate: Estimate | None  # the share of games in which anyone could buy it
    buy_rate: Estimate | None  # the share of games in which anyone did
    bought_at: Estimate | None  # the share of the game that had passed by then
    buys_by_tenth: list[float]  # by tenth of the game, and then in the last buying round
    uses_per_game: float
    uses_when_owned: Estimate | None
    win_share_when_owned: Estimate | None  # describes its owners, and is not what the card caused
    score_when_owned: Estimate | None


class Contender(Standing):
    margin: Estimate | None


class Duel(TypedDict):
    """Differences are the first contender's figure less the second's."""

    contenders: list[Contender]
    difference: Estimate | None  # in win share, the first contender's less the second's
    score_difference: Estimate | None
    margin_difference: Estimate | None
    parts_difference: dict[ScorePart, Estimate | None]


class JudgedDuel(Duel):
    verdict: str  # "better", "worse" or "undecided", and in compare also "equivalent"
    against: list[str]


# An amount is never negative, a mean may be, and a share lies between 0 and 1.
Kind = Literal["amount", "mean", "share", "win share"]


@dataclass(frozen=True)
class Statistic:
    label: str
    unit: Unit
    kind: Kind = "amount"
    total: str = ""  # the field of `TableTally`, if it is not named like the key
    is_shown_first: bool = False


Figure = Estimate | None
SeatVerdict = Literal["ahead", "behind", "fair", "undecided"]


class GameFigures(TypedDict):
    """Means for one game.

    To add one, declare it here, and count it in a field of the same name of `TableTally`, in
    simulation/games.py. JSON, CSV, the terminal and the page follow from the declaration.
    """

    turns: Annotated[Figure, Statistic("Turns", MEAN, is_shown_first=True)]
    trades: Annotated[Figure, Statistic("Trades", MEAN)]
    gifts: Annotated[Figure, Statistic("Gifts", MEAN)]
    third_fields: Annotated[Figure, Statistic("Third fields bought", FINE_MEAN)]
    score: Annotated[
        Figure, Statistic("Score of a player, in thalers", MEAN, "mean", is_shown_first=True)
    ]


class Seat(TypedDict):
    seat: int
    win_share: Estimate | None
    score: Estimate | None
    edge: Estimate | None  # its win share less a fair share
    is_unfair: bool  # whether it is ahead or behind
    verdict: SeatVerdict


class Health(TypedDict):
    """How fair and how close the game is."""

    seats: list[Seat]
    seat_tolerance: float  # as a share
    halfway_leader_wins: Annotated[
        Figure, Statistic("The halfway leader wins", PERCENT, "win share")
    ]
    winning_margin: Annotated[
        Figure, Statistic("The winner's lead, in thalers", MEAN, is_shown_first=True)
    ]
    tied_scores: Annotated[
        Figure, Statistic("The top scores are tied", PERCENT, "share", "tied_score")
    ]
    shared_wins: Annotated[Figure, Statistic("The win is shared", PERCENT, "share", "shared_win")]


class TableFigures(TypedDict):
    game: GameFigures
    health: Health


@functools.cache
def statistics_of(section: type) -> dict[str, Statistic]:
    """The statistics that `GameFigures` or `Health` declares, by their keys."""
    return {
        key: found
        for key, hint in get_type_hints(section, include_extras=True).items()
        for found in get_args(hint)
        if isinstance(found, Statistic)
    }
