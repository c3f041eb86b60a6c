"""Trades by rules of thumb taken from the expert, and judges each deal as a whole before it agrees.

docs/rules-of-thumb.md gives the rules in words. It plants and buys by the code of `balanced`.
"""

from highbohn_sim.players.shrewd.bargaining import Memory, quote
from highbohn_sim.players.shrewd.params import Params
from highbohn_sim.players.shrewd.vetoes import accept

EXTENDS = "balanced"
PARAMS = {
    "rivalry": 0.1, "rent": 0.06, "rent_fades": 17.9, "hazard": 0.24, "coin": 0.49,
    "empty_field": 0.52, "upheaval": 0.04, "bulk": 0.0, "ripeness": -0.01, "exposure": 0.24,
    "crowding": 0.06, "room_turned_up": 0.39, "poor_stew_rate": 0.05, "store_resale": 0.5,
    "store_space": 0.37, "plant_or_sell": 0.19, "settled": 0.35, "margin_passive": 0.87,
    "late_envy": 0.01, "late_margin": 0.29, "bid_active": 1.64, "bid_passive": 1.06,
    "outbid": 0.65, "keep_good": 0.87, "keep_fades": 0.68, "urgency": 1.06, "urgency_waits": 0.84,
    "last_cards": 0.35, "promise": 0.45, "asking": 0.5, "resale_active": 1.21,
    "resale_turned_up": 0.67, "late_resale": 0.59, "dump": 0.83, "building": 1.82,
    "slow_start": 0.18, "third_field": 3.4, "beanometer": 2.5, "stew": 7.5, "store": 2.7,
}  # fmt: skip

__all__ = ["Memory", "Params", "accept", "quote"]
