"""A game's table as plain data, in the notation of position files."""

from typing import Any

from highbohn_sim.compiled import bits
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.player import Player
from highbohn_sim.engine.scoring import in_points, score, with_handicap
from highbohn_sim.engine.table import Decision, Ending, Seat, Table
from highbohn_sim.engine.thalers import cash
from highbohn_sim.positions.effects import write_buildings, write_uses
from highbohn_sim.positions.notation import FROM_STORE, Notation
from highbohn_sim.rules.tables import NONE

View = dict[str, Any]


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
        "used": write_uses(table, seat, notation),
        "cash": cash(seat),
        "handicap": in_points(with_handicap(seat, 0)),
        "score": in_points(with_handicap(seat, score(table, seat))),
    }
