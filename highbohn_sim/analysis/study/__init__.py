"""Several analyses in one report.

With no file: balance, seats and tournament. Options given here override the file's.
"""

from typing import Annotated, Any, TypedDict

from pydantic import Field

from highbohn_sim.analysis.results import Heading
from highbohn_sim.command.options import (
    Argument,
    Numbers,
    Option,
    PlayOptions,
    Seed,
    Settings,
    Texts,
)
from highbohn_sim.files import Model, read_toml, validate
from highbohn_sim.files.paths import expand

MAX_STEPS = 200  # over all rule sets and table sizes
USUAL_STEPS = [  # without a file
    {"command": "balance"},
    {"command": "seats"},
    {"command": "tournament", "games": 120_000},
]


class Scope(Model):
    """What a study runs over. A step may name its own."""

    rules: Annotated[Texts, Field(min_length=1)] = ["highbohn"]
    players: Annotated[Numbers, Field(min_length=1)] = [4]


class StudyFile(Scope):
    title: Annotated[str, Field(max_length=200)] = "High Bohn study"
    seed: Seed | None = None
    set: Settings = []
    steps: Annotated[list[dict[str, Any]], Field(min_length=1, max_length=MAX_STEPS)]


def read_study(file: str | None) -> StudyFile:
    if file is None:
        return validate(StudyFile, {"steps": USUAL_STEPS}, "study")
    return validate(StudyFile, read_toml(expand(file)), file)


class Options(PlayOptions):
    command = "study"

    file: Annotated[str | None, Argument("A study file.", "FILE")] = None
    players: Annotated[int | None, Option("Only this table size.", "N")] = None  # type: ignore[assignment]
    rules: Annotated[str | None, Option("Only these rules.", "NAME|FILE")] = None  # type: ignore[assignment]
    seat_tolerance: Annotated[
        float | None,
        Option("For every step that judges the seats.", "POINTS", default="each step's own"),
        Field(ge=0, le=100),
    ] = None

    @classmethod
    def usual_seed(cls, given: dict[str, Any]) -> int | None:
        return read_study(cls.parse(given).file).seed


class Figures(TypedDict):
    games: int
    title: str
    steps: list[Heading]  # each is its own command's result, less `version` and `strategies`


class Result(Heading, Figures):
    pass
