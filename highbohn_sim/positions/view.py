"""A game's table as plain data, in the notation of position files."""

from typing import Any

from highbohn_sim.compiled import bits
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.scoring import cash, score
from highbohn_sim.engine.table import Ending, Seat
from highbohn_sim.positions.notation import FROM_STORE, Notation

View = dict[str, Any]


def view_of(game: Game, notation: Notation) -> View:
    table, seats = game.table, range(game.table.players)
    return {
        "rules": notation.rule_set.name,
        "players": table.players,
        "active": table.active + 1,
        "phase": table.phase,
        "exhausted": table.exhausted,
        "planted": table.planted if table.phase == 1 else 0,
        "over": table.ending == Ending.OVER,
        "winners": [seat + 1 for seat in seats if game.results[seat].win],
        "for_sale": [notation.names.cards[card] for card in bits(table.for_sale)],
        "turned_up": notation.write_beans(list(table.turned_up)[: table.turned_up_count]),
        "deck": notation.write_beans(game.deck.array[: table.deck_size][::-1]),
        "discard": notation.write_counts(table.discard),
        "seats": [_view_of_seat(game, table.seats[seat], notation) for seat in seats],
    }


def _view_of_seat(game: Game, seat: Seat, notation: Notation) -> View:
    names, aside = notation.names, []
    for bean in bits(seat.aside_beans):
        name, from_store = names.beans[bean], seat.aside_from_store[bean]
        aside += [name + FROM_STORE] * from_store + [name] * (seat.aside[bean] - from_store)
    return {
        "hand": notation.write_beans(game.players[seat.index].hand.cards.array[: seat.hand_size]),
        "fields": {
            names.fields[field]: notation.write_crop(seat.fields[field])
            for field in bits(seat.owned)
        },
        "buildings": [names.cards[card] for card in bits(seat.buildings)],
        "thalers": notation.write_counts(seat.thalers),
        "locked": seat.locked,
        "store": notation.write_beans(list(seat.store)[: seat.stored]),
        "aside": aside,
        "cash": cash(seat),
        "score": score(game.table, seat),
    }
