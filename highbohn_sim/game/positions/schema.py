"""What a position file may hold."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from highbohn_sim.files import Model, find_name
from highbohn_sim.game.rules import limits

MAX_EXTRA = MAX_TURN = 1_000_000
Cards = Annotated[int, Field(ge=0, le=limits.MAX_DECK)]


class _WithPiles(Model):
    @model_validator(mode="before")
    @classmethod
    def _read_sizes(cls, data: Any) -> Any:
        """`hand = 5` is short for `hand_size = 5`, and likewise for the deck."""
        if not isinstance(data, dict):
            return data
        piles = [pile for pile in ("hand", "deck") if pile in cls.model_fields]
        return {
            f"{key}_size"
            if type(value) is int and find_name(key, piles) and f"{key}_size" not in data
            else key: value
            for key, value in data.items()
        }


class SeatFile(_WithPiles):
    hand: list[str] = Field(default_factory=list)
    hand_size: Cards | None = None
    fields: dict[str, str] = Field(default_factory=dict)
    buildings: list[str] = Field(default_factory=list)
    thalers: dict[str, Cards] = Field(default_factory=dict)
    locked: Cards = 0
    store: list[str] = Field(default_factory=list)
    aside: list[str] = Field(default_factory=list)
    extra: int = Field(0, ge=-MAX_EXTRA, le=MAX_EXTRA)
    used: dict[str, int | list[int]] = Field(default_factory=dict)
    # These follow from the rest. They are accepted, and checked, because `--json` prints them.
    cash: int | None = None
    handicap: float | None = None
    score: float | None = None


class PositionFile(_WithPiles):
    rules: str = "highbohn"
    set: list[str] = Field(default_factory=list)
    players: int | None = Field(None, ge=limits.MIN_PLAYERS, le=limits.MAX_PLAYERS)
    active: int = Field(1, ge=1)
    turn: int | None = Field(None, ge=1, le=MAX_TURN)
    phase: int = Field(1, ge=0, le=4)
    exhausted: int = Field(0, ge=0, le=limits.MAX_DECK)
    final_round: bool | None = None
    planted: int = Field(0, ge=0)
    turned_up: list[str] = Field(default_factory=list)
    deck: list[str] | None = None
    deck_size: Cards | None = None
    full_deck: Cards | None = None
    discard: dict[str, Cards] | None = None
    closed: list[str] = Field(default_factory=list)
    for_sale: list[str] | None = None
    # What is under way.
    banks_done: list[str] = Field(default_factory=list)
    drawer: int | None = None
    drawn: Cards | None = None
    closing: list[str] = Field(default_factory=list)
    last_chance: list[int] = Field(default_factory=list)
    last_call: list[int] | None = None
    last_round: list[int] | None = None
    moves: list[str] = Field(default_factory=list)
    seats: list[SeatFile] = Field(default_factory=list)
