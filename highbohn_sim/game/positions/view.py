"""A game's table as plain data in the notation of position files, and in words."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from highbohn_sim.compiled import bits
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.points import score, with_handicap
from highbohn_sim.game.engine.scoring import in_points
from highbohn_sim.game.engine.table import Decision, Ending, Seat, Table
from highbohn_sim.game.engine.thalers import cash
from highbohn_sim.game.positions.notation import (
    FROM_STORE,
    USES,
    Notation,
    write_buildings,
    write_uses,
)
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.words import counted, listed

View = dict[str, Any]

WIDTH = 80
_GLUE = "\0"  # stands for a space at which no line may break


def view_of(game: Game, notation: Notation) -> View:
    """With the hands and the deck."""
    table, view = game.table, _public_view(game.table, notation)
    seats = zip(view["seats"], game.players, strict=False)
    return view | {
        "winners": [seat + 1 for seat in range(table.players) if game.results[seat].win],
        "deck": notation.write_beans(game.deck.array[: table.deck_size][::-1]),
        "seats": [{"hand": _hand(player, notation)} | seat for seat, player in seats],
    }


def seat_view(table: Table, me: Player, notation: Notation) -> View:
    """What one player knows. It is made from what a hook gets, so it can hold no secret."""
    view, beans = _public_view(table, notation), notation.names.beans
    for shown, seat in zip(view["seats"], table.seats, strict=False):
        shown["hand_size"] = seat.hand_size
    view["seats"][me.seat]["hand"] = _hand(me, notation)
    asked = table.decision if table.decider == me.seat and not view["over"] else NONE
    return view | {
        "seat": me.seat + 1,
        "turn": table.turn,
        "deck_size": table.deck_size,
        "planting": None if table.bean == NONE else beans[table.bean],
        "top_card": beans[me.top_card] if asked == Decision.BURY else None,
        "offer": _offer(me, notation) if asked == Decision.ACCEPT else None,
    }


def _hand(player: Player, notation: Notation) -> list[str]:
    return notation.write_beans(player.hand.cards.array[: player.hand.size])


def _offer(me: Player, notation: Notation) -> View:
    gives, gets = (
        notation.write_beans(bean for bean in lot if bean != NONE)
        for lot in (me.offer.gives, me.offer.gets)
    )
    return {"partner": me.offer.partner + 1, "gives": gives, "gets": gets}


def _public_view(table: Table, notation: Notation) -> View:
    return {
        "rules": notation.rule_set.name,
        "players": table.players,
        "active": table.active + 1,
        "phase": table.phase,
        "exhausted": table.exhausted,
        "final_round": table.last_turn > 0,
        "planted": table.planted if table.phase == 1 else 0,
        "over": table.ending == Ending.OVER,
        "for_sale": [notation.names.cards[card] for card in bits(table.for_sale)],
        "turned_up": notation.write_beans(list(table.turned_up)[: table.turned_up_count]),
        "discard": notation.write_counts(table.discard),
        "seats": [_seat(table, table.seats[seat], notation) for seat in range(table.players)],
    }


def _seat(table: Table, seat: Seat, notation: Notation) -> View:
    names, aside = notation.names, []
    for bean in bits(seat.aside_beans):
        name, from_store = names.beans[bean], seat.aside_from_store[bean]
        aside += [name + FROM_STORE] * from_store + [name] * (seat.aside[bean] - from_store)
    return {
        "fields": {
            names.fields[field]: notation.write_crop(seat.fields[field])
            for field in bits(seat.owned)
        },
        "buildings": write_buildings(seat, notation),
        "thalers": notation.write_counts(seat.thalers),
        "locked": seat.locked,
        "store": notation.write_beans(list(seat.store)[: seat.stored]),
        "aside": aside,
        "extra": seat.extra,
        **{key: write_uses(table, seat, notation, key) for key in USES},
        "cash": cash(seat),
        "handicap": in_points(with_handicap(seat, 0)),
        "score": in_points(with_handicap(seat, score(table, seat))),
    }


def wrap(text: str, first: str = "", rest: str | None = None) -> list[str]:
    rest = " " * len(first) if rest is None else rest
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def listing(label: str, items: Iterable[str], separator: str = ",") -> list[str]:
    """Lines that break between the items. None if there are no items."""
    room = WIDTH - len(label) - len(separator)  # a longer item breaks between its words
    text = f"{separator} ".join(i.replace(" ", _GLUE) if len(i) <= room else i for i in items)
    return [line.replace(_GLUE, " ") for line in wrap(text, label)]


def with_counts(counts: Mapping[str, int]) -> list[str]:
    """As in ["2 red", "1 soy"]."""
    return [f"{count} {bean}" for bean, count in counts.items()]


def tell_winners(seats: Sequence[int]) -> str:
    return f"Seats {listed(seats)} share the win." if seats[1:] else f"Seat {seats[0]} wins."


def seat_lines(view: View, indent: str = "") -> Iterator[str]:
    for number, seat in enumerate(view["seats"], 1):
        locked = [f"{seat['locked']} locked"] if seat["locked"] else []
        fields = [f"{name}: {crop or 'empty'}" for name, crop in seat["fields"].items()]
        rows = {
            "fields": [field.replace(": stew:", ": stew of") for field in fields],
            "hand": seat["hand"] or ["empty"],
            "aside": seat["aside"],
            "store": seat["store"],
            "thalers": with_counts(seat["thalers"]) + locked,
            "owns": seat["buildings"],
            "used": [f"{card}: {_times(uses)}" for card, uses in seat["used"].items()],
            "points": _points(seat),
        }
        for label, items in rows.items():
            head = f"Seat {number}" if label == "fields" else ""
            separator = ";" if label in ("fields", "used") else ","
            yield from listing(f"{indent}{head:8}{label:9}", items, separator)


def _times(uses: int | list[int]) -> str:
    return counted(uses, "time") if isinstance(uses, int) else f"{listed(uses)} times"


def _points(seat: View) -> list[str]:
    parts = {"from effects": seat["extra"], "handicap": seat["handicap"]}
    return [f"{points:+} {source}" for source, points in parts.items() if points]


def position_lines(view: View) -> Iterator[str]:
    if view["over"]:
        yield f"The game is over. {tell_winners(view['winners'])}"
    else:
        exhausted = counted(view["exhausted"], "exhaustion")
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
        "Deck": [counted(len(view["deck"]), "card")],
        "Discards": with_counts(view["discard"]),
        "For sale": view["for_sale"],
    }
    for label, items in rows.items():
        yield from listing(f"{label:11}", items)
