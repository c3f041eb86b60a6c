"""Plays like someone in a first game, and follows any rules of thumb that a file lists."""

from highbohn_sim.players.beginner.buying import buy, harvest, pay
from highbohn_sim.players.beginner.fields import make_room, next_bean, plant_more
from highbohn_sim.players.beginner.params import Params, prepare
from highbohn_sim.players.beginner.trading import accept, quote

__all__ = [
    "Params", "accept", "buy", "harvest", "make_room", "next_bean", "pay", "plant_more", "prepare",
    "quote",
]  # fmt: skip
