"""Declaring a strategy's parameters."""

import inspect
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from highbohn_sim.game.engine import player


@dataclass(frozen=True)
class Param:
    default: float
    low: float
    high: float
    meaning: str = ""
    whole: bool = False
    tuned: bool = True


@dataclass(frozen=True)
class Named:
    what: Literal["bean", "card", "type"]
    name: str


def param(default: float, low: float, high: float, meaning: str = "", *, tuned: bool = True) -> Any:
    """A number that files may set and `tune` may search, between `low` and `high`."""
    if not low <= default <= high:
        raise ValueError(f"the default {default} is not between {low} and {high}")
    return Param(default, low, high, meaning, tuned=tuned and low < high)


def bean(name: str) -> Any:
    """The index of this bean in the rules being played, or NONE if they lack it."""
    return Named("bean", name)


def card(name: str) -> Any:
    """The index of this building card in the rules being played, or NONE if they lack it."""
    return Named("card", name)


def building_type(name: str) -> Any:
    """The index of this building type in the rules being played, or NONE if they lack it."""
    return Named("type", name)


class Params(player.Params):
    """Subclass this, and give each field a `param`, a `bean`, a `card` or a plain number.

    Fields without any of these are for `prepare` to fill.
    """

    declared: ClassVar[dict[str, Param]] = {}
    named: ClassVar[dict[str, Named]] = {}

    def __init_subclass__(cls) -> None:
        cls.declared, cls.named = dict(cls.declared), dict(cls.named)
        annotations = inspect.get_annotations(cls, eval_str=True)
        for name, given in vars(cls).items():
            if isinstance(given, int | float) and not name.startswith("_"):
                given = Param(given, -float("inf"), float("inf"), tuned=False)
            if isinstance(given, Param | Named) and name not in annotations:
                raise TypeError(f"the parameter {name} needs a type, as in `{name}: float = ...`")
            if name in annotations and isinstance(given, str | tuple | list | dict):
                raise TypeError(
                    f"{name} must be a number, a param(...), a bean(...) or a card(...)"
                )
            if isinstance(given, Named) and annotations[name] is not int:
                raise TypeError(f"{name} is an index, so write `{name}: int = ...`")
            if isinstance(given, Param):
                whole = annotations[name] is not float
                if whole and not isinstance(given.default, int):
                    raise TypeError(f"{name} is no whole number, so write `{name}: float = ...`")
                cls.declared[name] = Param(**{**vars(given), "whole": whole})
            elif isinstance(given, Named):
                cls.named[name] = given
        super().__init_subclass__()
