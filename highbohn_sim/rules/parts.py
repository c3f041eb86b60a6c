"""The tables of a rules file."""

from typing import Literal

from pydantic import Field

from highbohn_sim.files import Model
from highbohn_sim.rules import limits
from highbohn_sim.rules.abilities import Ability
from highbohn_sim.rules.figures import Beanometer, Exhaustions, Thalers


class Bean(Model):
    count: int = Field(ge=1, le=limits.MAX_DECK)
    beanometer: Beanometer


class BuildingType(Model):
    bean: str  # The kind of thaler that buys it.


class Building(Model):
    price: Thalers
    ability: Ability


class Game(Model):
    hand: int = Field(ge=0, le=limits.MAX_HAND)
    plant: int = Field(ge=1, le=limits.MAX_PLANT)
    turn_up: int = Field(ge=1, le=limits.MAX_TURN_UP)
    draw: int = Field(ge=1, le=limits.MAX_DRAW)
    exhaustions: Exhaustions  # By number of players.


class ThirdField(Model):
    price: Thalers
    from_start: bool


class Rulings(Model):
    one_field_per_kind: bool
    tie_break: Literal["cards_in_hand", "shared", "later_seat"]
    mixed_field_pays: Literal["host", "guest"]


class Trading(Model):
    favours: Literal["active", "partner", "both"]
    gifts: bool
    deal_size: int = Field(ge=1, le=2)  # 2 allows two for one.
    max_deals: int = Field(ge=0, le=limits.MAX_DEALS)  # Proposed in one turn.
