"""Advice, as text."""

from collections.abc import Iterator
from typing import Any

from highbohn_sim.positions.text import plural, wrap

_NOTHING = {
    "buying": "buy nothing",
    "harvesting": "harvest nothing",
    "planting": "plant no more",
    "trading": "turn it down",
}
_NO_CHOICE = {
    "buying": "The seat can pay for nothing now. To weigh a harvest, add --about harvesting.",
    "harvesting": "The seat has no field that it may harvest.",
    "planting": "There is only one way to plant this card.",
}


def advice_lines(advice: dict[str, Any]) -> Iterator[str]:
    about = advice["about"]
    names = [
        _NOTHING[about] if each["do"] == "nothing" else each["do"] for each in advice["options"]
    ]
    yield ""
    yield from wrap(f"Seat {advice['seat']}, on {about}. {_verdict(advice, names)}")
    yield ""
    yield f"    {'Win share':23}{'Against the first':23}{'In thalers':22}Playouts"
    for place, (name, option) in enumerate(zip(names, advice["options"], strict=True)):
        yield from wrap(name + " (ruled out)" * option["ruled_out"], "  ")
        share, lead = _interval(option["win_share"], 100, ".1f", "%"), option["against_best"]
        wins = _interval(lead["win_share"], 100, "+.1f") if place else ""
        thalers = _interval(lead["thalers"], 1, "+.1f") if place else ""
        yield f"    {share:22} {wins:22} {thalers:22} {option['playouts']:7,}"
    yield ""
    yield from wrap(
        f"Brackets hold 95% intervals. Every seat plays on as {advice['strategy']}, and the cards "
        "that this seat cannot see are dealt afresh each time. Thalers count the seat's lead over "
        "the mean of the others."
    )


def _verdict(advice: dict[str, Any], names: list[str]) -> str:
    if len(names) == 1:
        return _NO_CHOICE[advice["about"]]
    if advice["decided"]:
        return f"Best: {names[0]}."
    rivals = plural(sum(not each["ruled_out"] for each in advice["options"]) - 1, "other option")
    return f"Ahead: {names[0]}. But {rivals} could be as good, which more --games may settle."


def _interval(estimate: dict[str, float], scale: int, style: str, unit: str = "") -> str:
    value, low, high = (format(scale * estimate[key], style) for key in ("value", "low", "high"))
    return f"{value}{unit} ({low} to {high})"
