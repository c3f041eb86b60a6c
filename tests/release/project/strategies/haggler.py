"""Asks for a wider margin as the game goes on."""

from _figures import margin_at

from highbohn_sim import strategy
from highbohn_sim.strategy import as_parent, param, progress

EXTENDS = "basic"


class Params(strategy.Params):
    greed: float = param(0.3, 0.0, 1.0, "The margin that it asks for at the end.")


def quote(table, me, params, memory):
    as_parent(table, me)
    me.quote.margin[0] = margin_at(progress(table), params.greed)
