"""A list of rules of thumb, as compiled code reads it."""

from collections.abc import Iterable
from typing import Any

from highbohn_sim import strategy
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.players.beginner.thumb_rules import Rule, RuleOfThumb
from highbohn_sim.players.loading.hook_sets import Context
from highbohn_sim.players.loading.recipe import Recipe, index_of
from highbohn_sim.strategy import Row, Rules, row, set_of

RULES = len(Rule)


class Params(strategy.Params):
    listed: int  # how many rules it follows
    order: Row[int] = row(RULES)  # as they are listed
    # By rule, and 0 for one that is not listed.
    follows: Row[bool] = row(RULES)
    points: Row[int] = row(RULES)
    also: Row[int] = row(RULES)
    count: Row[int] = row(RULES)
    cards: Row[int] = row(RULES, dtype=int)


def prepare(rules: Rules, params: Params, context: Context) -> None:
    follow(params, context.recipe, context.layer.data or (), context.rule_set)


def follow(
    params: Params, recipe: Recipe, lines: Iterable[dict[str, Any]], rule_set: RuleSet
) -> Params:
    for place, line in enumerate(lines):
        code, source = RuleOfThumb(**line).code, f"{recipe.name}: rules.{place + 1}"
        params.listed, params.order[place], params.follows[code] = place + 1, code, True
        params.points[code], params.count[code] = line["points"] or 0, line["count"] or 0
        params.also[code] = line["also"] or 0
        for name in line["cards"] or ():
            params.cards[code] |= set_of(index_of("card", name, rule_set, source))
    return params
