"""A table in words, within 80 columns."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from highbohn_sim.positions.view import View

WIDTH = 80
_GLUE = "\0"  # stands for a space at which no line may break


def wrap(text: str, first: str = "", rest: str | None = None) -> list[str]:
    rest = " " * len(first) if rest is None else rest
    return textwrap.wrap(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def listing(label: str, items: Iterable[str], separator: str = ",") -> list[str]:
    """Lines that break between the items. None if there are no items."""
    text = f"{separator} ".join(item.replace(" ", _GLUE) for item in items)
    return [line.replace(_GLUE, " ") for line in wrap(text, label)]


def counted(counts: Mapping[str, int]) -> list[str]:
    return [f"{count} {bean}" for bean, count in counts.items()]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)


def joined(words: Sequence[object]) -> str:
    """As in "red, soy and blue"."""
    *most, last = map(str, words)
    return f"{', '.join(most)} and {last}" if most else last


def tell_winners(seats: Sequence[int]) -> str:
    return f"Seats {joined(seats)} share the win." if seats[1:] else f"Seat {seats[0]} wins."


def seat_lines(view: View, indent: str = "") -> Iterator[str]:
    for number, seat in enumerate(view["seats"], 1):
        locked = [f"{seat['locked']} locked"] if seat["locked"] else []
        fields = [f"{name}: {crop or 'empty'}" for name, crop in seat["fields"].items()]
        rows = {
            "fields": [field.replace(": stew:", ": stew of") for field in fields],
            "hand": seat["hand"] or ["empty"],
            "aside": seat["aside"],
            "store": seat["store"],
            "thalers": counted(seat["thalers"]) + locked,
            "owns": seat["buildings"],
            "used": [f"{card}: {_times(uses)}" for card, uses in seat["used"].items()],
            "points": _points(seat),
        }
        for label, items in rows.items():
            head = f"Seat {number}" if label == "fields" else ""
            separator = ";" if label in ("fields", "used") else ","
            yield from listing(f"{indent}{head:8}{label:9}", items, separator)


def _times(uses: int | list[int]) -> str:
    return plural(uses, "time") if isinstance(uses, int) else f"{joined(uses)} times"


def _points(seat: View) -> list[str]:
    parts = {"from effects": seat["extra"], "handicap": seat["handicap"]}
    return [f"{points:+} {source}" for source, points in parts.items() if points]


def position_lines(view: View) -> Iterator[str]:
    if view["over"]:
        yield f"The game is over. {tell_winners(view['winners'])}"
    else:
        exhausted = plural(view["exhausted"], "exhaustion")
        yield f"Seat {view['active']} is active, in phase {view['phase']}, after {exhausted}."
        if view["final_round"]:
            yield f"This is the final round, which ends with seat {view['players']}'s turn."
    yield ""
    yield from seat_lines(view)
    yield ""
    seats = enumerate(view["seats"], 1)
    rows = {
        "Scores": [f"seat {number}: {seat['score']}" for number, seat in seats],
        "Turned up": view["turned_up"],
        "Deck": [plural(len(view["deck"]), "card")],
        "Discards": counted(view["discard"]),
        "For sale": view["for_sale"],
    }
    for label, items in rows.items():
        yield from listing(f"{label:11}", items)
