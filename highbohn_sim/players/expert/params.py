"""The expert's parameters, its networks, and the noise that it tries out while it trains."""

import numpy as np

from highbohn_sim import strategy
from highbohn_sim.compiled import Record, Row, link, row
from highbohn_sim.players.expert.network import Network
from highbohn_sim.players.expert.weights import nearest_weights
from highbohn_sim.players.loading.hook_sets import Context
from highbohn_sim.strategy import Rules, param

MAX_TRIALS, TRIAL_FEATURES = 1024, 16


class Trial(Record):
    """One figure of a quote, asked a little higher or lower than usual."""

    context: int
    subject: int  # what a deal must touch for it to matter, as in `Exploration.touched`
    noise: float
    count: int
    active: Row[int] = row(TRIAL_FEATURES, dtype=np.int16)


class Exploration(Record):
    """The noise that the expert tries out in one trading phase, and what came of it."""

    key: int  # decides the noise on each figure in this trading phase
    noise: float  # its size, with the opposite sign when the phase is played again
    epsilon: float  # the chance of a purchase at random, or of none
    vetoes: int
    touched: int  # the set of subjects that its deals have touched
    count: int
    trials: Row[Trial] = row(MAX_TRIALS)


class Memory(strategy.Memory):
    turn: int
    vetoes: int  # in that turn
    is_training: bool
    exploration: Exploration = link()


class Params(strategy.Params):
    value: Network
    markup: Network
    rivalry: float = param(0.8, 0, 1.5, "weight of the rivals' mean score against its own")
    win_worth: float = param(2.0, 0, 20, "thalers that a sure win is worth on top")
    eagerness: float = param(0.0, -1, 1, "added to the worth of buying now")


def prepare(rules: Rules, params: Params, context: Context) -> None:
    weights = context.recipe.weights or nearest_weights(context.rule_set, rules.players)
    weights.for_rules(context.rule_set).fill(params.value, params.markup)
