"""The limits that a fair card keeps within, and the options of any command that judges cards."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Annotated, cast

from pydantic import Field

from highbohn_sim.analysis.cards.results import StatedLimits
from highbohn_sim.command.options import (
    Option,
    Player,
    PlayOptions,
)
from highbohn_sim.errors import InputError

if TYPE_CHECKING:  # which loads numba
    from highbohn_sim.players.loading.recipe import Recipe

COARSE = 3  # times the zones, which takes about a ninth of the games


@dataclass(frozen=True)
class Limits:
    max_stake: float = 1.2  # thalers
    max_gain: float = 2.5
    min_text: float = 0.3
    min_reach: float = 0.05  # shares
    min_pick_rate: float = 0.05
    # So near to a limit, both answers are right.
    zone: float = 0.1
    reach_zone: float = 0.01

    def coarse(self) -> "Limits":
        return replace(self, zone=COARSE * self.zone, reach_zone=COARSE * self.reach_zone)

    def stated(self) -> StatedLimits:
        return cast(StatedLimits, asdict(self))


_THALERS = Field(ge=0, le=1000)


class LimitOptions(PlayOptions):
    """The options of any command that judges cards."""

    strategy: Player = "built-in/balanced"
    max_stake: Annotated[
        float, Option("The most that may ride on a card in a game.", "THALERS"), _THALERS
    ] = Limits.max_stake
    max_gain: Annotated[
        float, Option("The most that buying a card may gain.", "THALERS"), _THALERS
    ] = Limits.max_gain
    min_text: Annotated[
        float, Option("The least that a card's ability must earn.", "THALERS"), _THALERS
    ] = Limits.min_text
    min_reach: Annotated[
        float,
        Option("The least share of games in which someone can buy a card.", "SHARE"),
        Field(ge=0, le=1),
    ] = Limits.min_reach

    @property
    def limits(self) -> Limits:
        return Limits(self.max_stake, self.max_gain, self.min_text, self.min_reach)


class JudgingOptions(LimitOptions):
    confirm: Annotated[
        str | None, Option("Judge the cards with this second player too.", "STRATEGY")
    ] = None

    def judges(self, load: "Callable[[str], Recipe]") -> "list[Recipe]":
        """The player that judges the cards, and the one that confirms, if there is one."""
        first, *second = map(load, [self.strategy, *filter(None, [self.confirm])])
        if second and second[0].key == first.key:
            raise InputError(
                f"--confirm needs a second player, and {first.name} is the first. "
                "Name another strategy."
            )
        return [first, *second]
