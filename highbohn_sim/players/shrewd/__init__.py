"""Trades by rules of thumb taken from the expert, and judges each deal as a whole before it agrees.

docs/rules-of-thumb.md gives the rules in words. It plants and buys by the code of `balanced`.
"""

from highbohn_sim.players.shrewd.bargaining import Memory, quote
from highbohn_sim.players.shrewd.params import Params
from highbohn_sim.players.shrewd.vetoes import accept

EXTENDS = "balanced"
# These and its own figures come from a search against `balanced` that charged for each veto.
# `tune` does not, and may drift to bidding high and then vetoing.
PARAMS = {
    "rivalry": 0.16, "counting": 0.5, "rent": 0.03, "rent_fades": 18.6, "hazard": 0.24,
    "coin": 0.58, "empty_field": 0.69, "upheaval": 0.23, "bulk": 0.03, "ripeness": 0.08,
    "exposure": 0.14, "room_turned_up": 0.32, "stew_rate": 0.65, "poor_stew_rate": 0.05,
    "toll_liking": 0.06, "store_resale": 0.25, "store_space": 0.27, "plant_or_sell": 0.07,
    "settled": 0.34, "margin_active": 0.02, "margin_passive": 0.79, "late_margin": 0.3,
    "bid_passive": 1.33, "outbid": 0.68, "keep_good": 0.93, "keep_fades": 0.73, "urgency": 0.93,
    "urgency_waits": 0.81, "urgency_fades": 0.49, "card_worth": 0.43, "last_cards": 0.46,
    "asking": 0.48, "resale_active": 1.14, "resale_turned_up": 0.64, "late_resale": 0.63,
    "dump": 0.71, "building": 1.95, "slow_start": 0.17, "third_field": 3.5, "beanometer": 1.78,
    "harvest_toll": 7.4, "stew": 7.6, "store": 2.5,
}  # fmt: skip

__all__ = ["Memory", "Params", "accept", "quote"]
