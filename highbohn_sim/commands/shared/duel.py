"""Two contenders in the same seat on the same deals."""

from collections.abc import Sequence

from highbohn_sim.commands.shared.results import SCORE_PARTS, Duel
from highbohn_sim.commands.shared.scores import score_floor
from highbohn_sim.commands.shared.wins import (
    share_change,
    share_change_at_any_look,
    win_share,
    win_share_at_any_look,
)
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batches.duel import DuelTally
from highbohn_sim.runner.job import TableRules
from highbohn_sim.stats.estimates import Estimate, at_any_look, mean, within


def verdict_on(difference: Estimate | None, tolerance: float) -> str:
    if difference is None:
        return "undecided"
    if difference["low"] > tolerance:
        return "better"
    if difference["high"] < -tolerance:
        return "worse"
    is_within = -tolerance <= difference["low"] and difference["high"] <= tolerance
    return "equivalent" if is_within else "undecided"


def describe_duel(
    tally: DuelTally, names: Sequence[str], table_rules: TableRules, stops_early: bool = False
) -> Duel:
    """A run that stops early does so when its figures look clear, which biases all of them."""
    parts, players = tally.parts_difference, table_rules.players
    thalers = at_any_look if stops_early else mean
    wins = win_share_at_any_look if stops_early else win_share
    change = share_change_at_any_look if stops_early else share_change
    return {
        "contenders": [
            {
                "strategy": name,
                "win_share": wins(effect.win),
                "score": within(thalers(effect.score), score_floor(table_rules.rule_set)),
                "margin": thalers(effect.lead, players - 1),
            }
            for name, effect in zip(names, tally.contenders, strict=True)
        ],
        "difference": change(tally.difference.win),
        "score_difference": thalers(tally.difference.score),
        "margin_difference": thalers(tally.difference.lead, players - 1),
        "parts_difference": {part: thalers(getattr(parts, part)) for part in SCORE_PARTS},
    }


def fill_seats(opponents: list[Recipe], players: int) -> list[Recipe]:
    """The last one fills the remaining seats. With too many, each deal draws some."""
    return opponents + opponents[-1:] * (players - 1 - len(opponents))
