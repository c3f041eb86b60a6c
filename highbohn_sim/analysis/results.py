"""The parts that several commands' results are made of.

A new key is declared here and filled in describing.py. Stored runs that lack it get a null.
"""

from typing import Any, Literal, NotRequired, TypedDict, cast, get_args

from highbohn_sim.stats.estimates import Estimate

ScorePart = Literal["cash", "buildings", "bonus", "tipi", "extra", "handicap"]
# Those that play decides. The handicap cancels out of a duel.
SCORE_PARTS: tuple[ScorePart, ...] = get_args(ScorePart)[:-1]


class StrategyUsed(TypedDict):
    name: str
    idea: str
    params: dict[str, float]
    source_hash: str
    strength: float | None  # its win share against three balanced, if that is known


class Heading(TypedDict):
    """What every result holds, from the moment that its run starts."""

    version: str
    command: str
    seed: int
    players: int
    games: int
    partial: bool
    reproduce: str
    options: dict[str, Any]
    rules: dict[str, Any]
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
    outscores: Estimate | None
    standing: str
    trades: Estimate | None
    gifts: Estimate | None


class ScoreCount(TypedDict):
    score: float
    games: int


class TypicalGame(TypedDict):
    score: float
    command: str


class Habits(TypedDict):
    score_counts: list[int]  # of 0, 1, 2 and so on; empty if such a list cannot hold the scores
    scores: list[ScoreCount]  # each that occurred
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
    parts: dict[ScorePart, Estimate | None]
    trades: Estimate | None
    gifts: Estimate | None
    third_field: Estimate | None
    portrait: Habits


class Building(TypedDict):
    card: str
    type: str
    rank: int
    price: int
    has_ability: bool
    text: str
    afford_rate: Estimate | None
    buy_rate: Estimate | None
    bought_at: Estimate | None
    buys_by_tenth: list[float]
    uses_per_game: float
    uses_when_owned: Estimate | None
    win_share_when_owned: Estimate | None
    score_when_owned: Estimate | None


class Contender(Standing):
    margin: Estimate | None  # its score less the mean of the others'


class Duel(TypedDict):
    """Differences are the first contender's figure less the second's."""

    contenders: list[Contender]
    difference: Estimate | None
    score_difference: Estimate | None
    margin_difference: Estimate | None
    parts_difference: dict[ScorePart, Estimate | None]


class JudgedDuel(Duel):
    verdict: str
    against: list[str]


class Generation(TypedDict):
    """One round of a search for better parameters."""

    generation: int
    games: int
    opponents: int
    win_share: float
    best_win_share: float
    margin: float  # the candidates' mean


class Stretch(TypedDict):
    """Some rounds of training games against the opponents, in which the learner also explores."""

    games: int  # played by the end of it
    win_share: Estimate | None
    margin: Estimate | None
    vetoes: float | None  # in a game
