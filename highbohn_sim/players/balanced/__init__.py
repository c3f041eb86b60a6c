"""Counts cards, values each field by its likely final size, bargains, and buys with a plan.

Every figure is in thalers, and comes from the rule tables and the parameters.
"""

from highbohn_sim.players.balanced.appraisal import quote
from highbohn_sim.players.balanced.buying import buy, harvest, name_type, pay
from highbohn_sim.players.balanced.params import Params
from highbohn_sim.players.balanced.planting import (
    bury,
    make_room,
    next_bean,
    order_draw,
    place,
    plant_more,
    reorder,
)
from highbohn_sim.players.balanced.preparing import prepare
from highbohn_sim.players.balanced.prospects import Memory

_TAKES_OBVIOUS_FIELDS = True

__all__ = [
    "Memory",
    "Params",
    "bury",
    "buy",
    "harvest",
    "make_room",
    "name_type",
    "next_bean",
    "order_draw",
    "pay",
    "place",
    "plant_more",
    "prepare",
    "quote",
    "reorder",
]
