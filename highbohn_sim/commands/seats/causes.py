"""Splitting a seat's edge, from the same deals played with and without each cause."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from highbohn_sim.commands.seats.result import Cause, Split
from highbohn_sim.engine.game import WIN
from highbohn_sim.runner.batches.seats import SeatTally
from highbohn_sim.stats.blocks import contrast
from highbohn_sim.stats.estimates import SHARE_SPREAD, SPREAD, Estimate, Sums, exact, shifted


class Way(NamedTuple):
    """How the deals are played."""

    equal_turns: bool
    own_markets: bool


def weights_of(ways: Sequence[Way]) -> dict[Cause, dict[Way, float]]:
    """`ways` are as played, with equal turns, with own markets and with both. Some may be one.

    A cause is what its removal takes away, averaged over removing it first and second, so what the
    two do only together is shared between them.
    """
    table: dict[Cause, tuple[float, ...]] = {
        "extra_turns": (0.5, -0.5, 0.5, -0.5),
        "first_pick": (0.5, 0.5, -0.5, -0.5),
        "rest": (0, 0, 0, 1),
    }
    weights: dict[Cause, dict[Way, float]] = {}
    for cause, row in table.items():
        merged = dict.fromkeys(ways, 0.0)
        for way, weight in zip(ways, row, strict=True):
            merged[way] += weight
        weights[cause] = {way: weight for way, weight in merged.items() if weight}
    return weights


def split_edges(
    ways: Sequence[Way], blocks: Mapping[Way, Sequence[SeatTally]], players: int
) -> list[Split]:
    """Each way has the same blocks. A cause that the rules lack is exactly zero."""
    splits: list[Split] = []
    for seat in range(players):
        wins = {way: [each.seats[seat].win for each in blocks[way]] for way in ways}
        leads = {way: [each.seats[seat].lead for each in blocks[way]] for way in ways}
        split: Split = {"seat": seat + 1, "edge": {}, "lead": {}}
        for cause, weights in weights_of(ways).items():
            share = _weighed(wins, weights, WIN, SHARE_SPREAD)
            split["edge"][cause] = share and shifted(share, -sum(weights.values()) / players)
            split["lead"][cause] = _weighed(leads, weights, players - 1, SPREAD)
        splits.append(split)
    return splits


def _weighed(
    sums: Mapping[Way, Sequence[Sums]], weights: Mapping[Way, float], scale: float, spread: float
) -> Estimate | None:
    if not weights:
        return exact(0.0)
    return contrast([sums[way] for way in weights], list(weights.values()), scale, spread)
