"""What `study` can be asked."""

from typing import Annotated, Any

from pydantic import Field

from highbohn_sim.commands.shared.options import (
    Argument,
    Option,
    PlayOptions,
)
from highbohn_sim.commands.study.file import read_study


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
