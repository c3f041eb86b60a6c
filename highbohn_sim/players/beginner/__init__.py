"""Plays like someone in a first game, and follows any rules of thumb that a file lists."""

from highbohn_sim.players.beginner.banks import bury, order_draw, reorder
from highbohn_sim.players.beginner.buying import buy, harvest
from highbohn_sim.players.beginner.fields import make_room, next_bean, place, plant_more
from highbohn_sim.players.beginner.params import Params, prepare
from highbohn_sim.players.beginner.trading import accept, quote

__all__ = [
    "Params", "accept", "bury", "buy", "harvest", "make_room", "next_bean", "order_draw",
    "place", "plant_more", "prepare", "quote", "reorder",
]  # fmt: skip
