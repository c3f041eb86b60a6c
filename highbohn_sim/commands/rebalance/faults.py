"""How far a card is from the fair range, and whether an edition is still the same game."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from highbohn_sim.commands.balance.limits import Limits
from highbohn_sim.commands.balance.result import Judgement
from highbohn_sim.commands.balance.verdicts import BAD, FAIR
from highbohn_sim.commands.rebalance.levers import STRONGER, WEAKER
from highbohn_sim.commands.shared.figures import GameFigures
from highbohn_sim.stats.estimates import Estimate

AIM = 0.2  # thalers inside every limit, since a card at the edge often fails on fresh deals
EDGE = 0.05  # so near to a limit, a verdict is a toss of a coin
FAULT = 0.5  # what being over a limit counts, beside the distance
SHARE = 4  # thalers that a whole share of the games counts as
KEPT_REACH = 0.5  # by an edited card


class Room(NamedTuple):
    thalers: float  # to the nearest limit; negative beyond it
    way: int  # in which the card would get more

    @property
    def fault(self) -> float:
        beyond = min(max((EDGE - self.thalers) / (2 * EDGE), 0), 1)
        return max(AIM - self.thalers, 0) + FAULT * beyond


def room_of(card: Judgement, has_text: bool, limits: Limits) -> Room:
    """From the estimates alone, so it ranks candidates long before their verdicts are sure."""
    reach = Room(SHARE * _over(card["reach"], limits.min_reach), STRONGER)
    if reach.thalers < 0:
        return reach
    chance, is_seldom = card["chance"], card["seldom_bought"]
    gains = [chance["gain"]] if is_seldom else [card["purchase"]["margin"]]
    gains.append(card["last_round"]["purchase"]["margin"])
    stakes = [card["stake"], *([chance["stake"]] if is_seldom else [])]
    text = chance["text"] if is_seldom else card["ability"]["margin"]
    wanted = SHARE * _over(card["pick_rate"], limits.min_pick_rate)
    if is_seldom:
        wanted = max(wanted, _over(chance["gain"], limits.min_text))
    return min(
        reach,
        Room(wanted, STRONGER),
        Room(_over(text, limits.min_text) if has_text else math.inf, STRONGER),
        Room(-EDGE if card["beaten_by"] else math.inf, STRONGER),
        *(Room(limits.max_stake - stake["value"], WEAKER) for stake in stakes if stake),
        # A gain may rest on a handful of purchases, so only what is sure of it counts.
        *(Room(limits.max_gain + AIM - gain["low"], WEAKER) for gain in gains if gain),
    )


def _over(figure: Estimate | None, limit: float) -> float:
    return figure["value"] - limit if figure else math.inf


def needs_mending(card: Judgement, room: Room, with_edge: bool) -> bool:
    return card["verdict"] in BAD or (with_edge and card["verdict"] == FAIR and room.thalers < EDGE)


def keeps_reach(before: Judgement, after: Judgement) -> bool:
    old, new = before["reach"], after["reach"]
    return not (old and new) or new["value"] >= KEPT_REACH * old["value"]


def drifts(before: GameFigures, after: GameFigures) -> Iterator[tuple[str, float]]:
    """The change in each figure that makes the game recognisable, as a share of what it was."""
    for name in "turns", "trades", "score":
        old, new = before[name], after[name]
        if old and new and old["value"]:
            yield name, (new["value"] - old["value"]) / abs(old["value"])
