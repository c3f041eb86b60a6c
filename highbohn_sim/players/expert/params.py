"""The expert's few parameters, and its two networks."""

from highbohn_sim import strategy
from highbohn_sim.learn.network import Network
from highbohn_sim.learn.shipped import nearest_weights
from highbohn_sim.loading.hook_sets import Context
from highbohn_sim.players.balanced.last_round import any_new_cards
from highbohn_sim.strategy import Rules, param


class Params(strategy.Params):
    value: Network
    greed: Network
    has_new_cards: bool
    rivalry: float = param(0.8, 0, 1.5, "weight of the rivals' mean score against its own")
    win_worth: float = param(2.0, 0, 20, "thalers that a sure win is worth on top")
    eagerness: float = param(0.0, -1, 1, "added to the worth of buying now")


def prepare(rules: Rules, params: Params, context: Context) -> None:
    params.has_new_cards = any_new_cards(rules)
    weights = context.recipe.weights or nearest_weights(context.rule_set, rules.players)
    weights.for_rules(context.rule_set).fill(params.value, params.greed)
