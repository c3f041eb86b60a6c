"""Strategy files in TOML: a parent, parameters, and cards to buy or avoid."""

from typing import Annotated, Any, Literal

from pydantic import Field

from highbohn_sim.files import Model

MAX_WISHES = 64

Stage = Literal["early", "middle", "late"]


class Wish(Model):
    """A line of the list: a card, a type or "third field". It holds while all its conditions do."""

    buy: str | None = None
    avoid: str | None = None
    stage: Stage | Annotated[list[Stage], Field(min_length=1)] | None = None
    min_buildings: Annotated[int, Field(ge=0, le=99)] = 0
    max_buildings: Annotated[int, Field(ge=0, le=99)] = 99
    owning: str | None = None


class StrategyFile(Model):
    extends: str = "balanced"
    idea: str | None = None
    weights: str | None = None  # a path from this file
    params: dict[str, Any] = Field(default_factory=dict)  # checked against their declarations
    cards: Annotated[list[Wish], Field(max_length=MAX_WISHES)] = Field(default_factory=list)
