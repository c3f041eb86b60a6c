"""The table as the page draws it. Beans and cards go by their numbers, and seats from 1."""

from typing import Any

from highbohn_sim.compiled import bits, has
from highbohn_sim.engine.fields import meter_of, payout
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.scoring import in_points, score, with_handicap
from highbohn_sim.engine.table import Ending, Field, Seat, Table
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.build import Names
from highbohn_sim.rules.tables import NONE, type_of

Parts = dict[str, Any]


def box_of(rule_set: RuleSet, names: Names) -> Parts:
    """The beans and the buildings that the game is played with."""
    return {
        "beans": names.beans,
        "types": [
            {"name": name, "bean": names.beans.index(rule_set.types[name].bean)}
            for name in names.types
        ],
        "cards": [
            {
                "name": name,
                "type": type_of(card),
                "rank": rule_set.rank_and_type(name)[0],
                "price": rule_set.buildings[name].price,
                "text": rule_set.describe(name),
                "is_blank": rule_set.buildings[name].is_blank,
            }
            for card, name in names.cards.items()
        ],
    }


class Changes:
    """Follows a game. A report holds many pages, so only a seat that has changed is read again."""

    def __init__(self, game: Game, names: Names) -> None:
        self._game, self._names, table = game, names, game.table
        self._seats = [(table.seats[n], game.players[n].hand) for n in range(table.players)]
        self._places = {card: place for place, card in enumerate(names.cards)}
        self._parts: Parts = {}
        self._seen: dict[object, object] = {}
        self._crops: dict[object, Parts] = {}

    def since_last(self, **more: object) -> Parts:
        """The parts of the table that differ from the last call's. `more` are further parts."""
        table = self._game.table
        parts, planter = self._middle(self._game) | more, table.planter
        for index, (seat, hand) in enumerate(self._seats):
            held = [table.bean] if index == planter and table.bean != NONE else []
            if self._is_new(index, (seat.raw.tobytes(), hand.raw.tobytes(), held)):
                own = self._seat(table, seat, held)
                own["hand"] = hand.cards.array[: hand.size].tolist()
                parts |= {f"{index + 1} {key}": value for key, value in own.items()}
        changes = {key: part for key, part in parts.items() if self._parts.get(key, ...) != part}
        self._parts |= changes
        return changes

    def _is_new(self, key: object, state: object) -> bool:
        is_new, self._seen[key] = self._seen.get(key) != state, state
        return is_new

    def _middle(self, game: Game) -> Parts:
        table = game.table
        seats = range(table.players) if table.ending == Ending.OVER else ()
        parts = {
            "turn": table.turn,
            "phase": table.phase,
            "deck": table.deck_size,
            "exhausted": table.exhausted,
            "discards": sum(table.discard.array.tolist()),
            "turned_up": table.turned_up.array[: table.turned_up_count].tolist(),
            "winners": [seat + 1 for seat in seats if game.results[seat].win],
        }
        if self._is_new("market", table.for_sale):
            parts["for_sale"] = [self._places[card] for card in bits(table.for_sale)]
        return parts

    def _seat(self, table: Table, seat: Seat, held: list[int]) -> Parts:
        aside = [bean for bean in bits(seat.aside_beans) for _ in range(seat.aside[bean])]
        parts = {
            "to_plant": held + aside,
            "store": seat.store.array[: seat.stored].tolist(),
            "thalers": [[bean, n] for bean, n in enumerate(seat.thalers.array.tolist()) if n],
            "locked": seat.locked,
            "buildings": [self._places[seat.bought[n]] for n in range(seat.building_count)],
            "points": in_points(with_handicap(seat, score(table, seat))),
        }
        farm = seat.fields.raw.tobytes(), seat.owned, seat.buildings
        if self._is_new((seat.index, "fields"), farm):
            parts["fields"] = [self._field(table, seat, field) for field in bits(seat.owned)]
        return parts

    def _field(self, table: Table, seat: Seat, field: int) -> Parts:
        plot = seat.fields[field]
        key = seat.index, seat.buildings, field, plot.raw.tobytes()
        if key not in self._crops:
            beans = range(table.rules.kinds) if has(seat.reserved, field) else ()
            self._crops[key] = {
                "name": self._names.fields[field],
                "only": next((bean for bean in beans if has(seat.reserved_for[bean], field)), None),
                "is_stew": plot.stew != 0,
                "cards": _piles(plot),
                **(_pay(table, seat, plot) if plot.size else {}),
            }
        return self._crops[key]


def _piles(plot: Field) -> list[list[int]]:
    """Each is a bean and its count."""
    if plot.stew:
        return [[bean, 1] for bean in bits(plot.stew)]
    piles = [plot.bean, plot.size - plot.guests], [plot.guest, plot.guests]
    return [pile for pile in piles if pile[1]]


def _pay(table: Table, seat: Seat, plot: Field) -> Parts:
    """What the field pays now, and the next size that pays more, with its pay."""
    meter = meter_of(seat, plot)
    pays = payout(table, seat, meter, plot.size)
    sizes = range(plot.size + 1, table.rules.meters[meter].full + 1)
    larger = ([size, payout(table, seat, meter, size)] for size in sizes)
    return {"pays": pays, "next": next((each for each in larger if each[1] > pays), None)}
