"""The limits that a fair card keeps within."""

from dataclasses import asdict, dataclass, replace
from typing import cast

from highbohn_sim.commands.balance.result import StatedLimits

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
