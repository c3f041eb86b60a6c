"""Advice on purchases, as text."""

from collections.abc import Iterator
from typing import Any


def advice_lines(advice: dict[str, Any]) -> Iterator[str]:
    options = advice["options"]
    width = max(len(option["buy"]) for option in options) + 2
    yield ""
    playouts = f"{advice['playouts']:,} playout" + "s" * (advice["playouts"] > 1)
    yield f"Purchases for seat {advice['seat']}, after {playouts} of each"
    yield f"  {'Buy':{width}}{'Win share':25}{'Points over nothing':25}Score"
    for option in options:
        share = _interval(option["win_share"], ".1f", "%")
        change = "" if option["buy"] == "nothing" else _interval(option["win_share_change"], "+.1f")
        yield f"  {option['buy']:{width}}{share:25}{change:25}{option['score']['value']:5.1f}"
    yield ""
    if len(options) == 1:
        yield "The seat can pay for nothing now. To weigh a harvest, add it to the moves."
    yield f"Brackets hold 95% intervals. Every seat plays on as {advice['strategy']}, and the cards"
    yield "that this seat cannot see are dealt afresh each time."


def _interval(estimate: dict[str, float], style: str, unit: str = "") -> str:
    value, low, high = (format(100 * estimate[key], style) for key in ("value", "low", "high"))
    return f"{value:>5}{unit} ({low} to {high})"
