"""From the engine's log to the events of docs/events.md."""

import copy
from collections.abc import Iterable
from typing import Any

from highbohn_sim.game.engine.events import EventKind, Planting
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.scoring import in_points
from highbohn_sim.game.engine.table import Ending
from highbohn_sim.game.engine.trading import IN_HAND, IN_STORE
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE

Event = dict[str, Any]
Note = tuple[int, int, int, int, int]

PLANTINGS = [planting.name.lower() for planting in Planting]
_TAKERS = [f"_{kind.name.lower()}" for kind in EventKind]


class Transcript:
    """Each method takes the notes of its name. Some add to an event that is already there."""

    def __init__(self, names: Names) -> None:
        self.events: list[Event] = []
        self._names, self._beans = names, names.beans
        self._open: Event = {}  # the last event that later notes add to

    def copy(self) -> "Transcript":
        """Only the open event can still change, so the others are shared."""
        other = Transcript(self._names)
        other._open = copy.deepcopy(self._open)
        other.events = [other._open if event is self._open else event for event in self.events]
        return other

    def take(self, notes: Iterable[Note]) -> None:
        for kind, seat, first, second, third in notes:
            getattr(self, _TAKERS[kind])(seat + 1, first, second, third)

    def take_scores(self, game: Game) -> None:
        seats = range(game.table.players)
        for index in seats:
            result, seat = game.results[index], game.table.seats[index]
            parts = {"cash": result.cash, "tipi": result.tipi, "buildings": seat.building_points}
            parts |= {"bonus": result.bonus, "extra": result.extra}
            halves = {"handicap": result.halves - 2 * result.score, "score": result.halves}
            totals = {key: in_points(figure) for key, figure in halves.items()}
            self._add("score", seat=index + 1, **parts, **totals, hand=seat.hand_size)
        self._add("winners", seats=[index + 1 for index in seats if game.results[index].win])

    def _add(self, event: str, **keys: Any) -> Event:
        self.events.append({"event": event, **keys})
        return self.events[-1]

    def _shuffle(self, *_: int) -> None:
        self._open = self._add("shuffle", deck=[])

    def _deck_card(self, seat: int, bean: int, *_: int) -> None:
        self._open["deck"].append(self._beans[bean])

    def _deal(self, seat: int, bean: int, *_: int) -> None:
        if self._open.get("seat") != seat:
            self._open = self._add("deal", seat=seat, cards=[])
        self._open["cards"].append(self._beans[bean])

    def _turn(self, seat: int, *_: int) -> None:
        self._add("turn", seat=seat)

    def _peek(self, seat: int, bean: int, buried: int, _: int) -> None:
        self._add("peek", seat=seat, bean=self._beans[bean], buried=bool(buried))

    def _reorder(self, seat: int, source: int, target: int, _: int) -> None:
        self._add("reorder", seat=seat, **{"from": source + 1, "to": target + 1})

    def _phase(self, seat: int, phase: int, *_: int) -> None:
        self._add("phase", phase=phase)

    def _plant(self, seat: int, bean: int, field: int, how: int) -> None:
        name = "store" if how == Planting.STORE else self._names.fields[field]
        self._add("plant", seat=seat, bean=self._beans[bean], field=name)["as"] = PLANTINGS[how]

    def _turn_up(self, seat: int, bean: int, *_: int) -> None:
        self._add("turn_up", seat=seat, bean=self._beans[bean])

    def _trade(self, seat: int, partner: int, *_: int) -> None:
        self._open = self._add("trade", seat=seat, partner=partner + 1, give=[], take=[])

    def _hand_over(self, seat: int, bean: int, source: int, _: int) -> None:
        if source >= IN_HAND:
            pile, place = "hand", source - IN_HAND
        else:
            pile, place = (
                ("store", source - IN_STORE) if source >= IN_STORE else ("turned_up", source)
            )
        lot = self._open["give" if seat == self._open["seat"] else "take"]
        # The engine hands the rearmost card over first, so each place is that before the deal.
        lot.insert(0, {"bean": self._beans[bean], "from": pile, "place": place + 1})

    def _veto(self, seat: int, *_: int) -> None:
        self._add("veto", seat=seat)

    def _draw(self, seat: int, bean: int, card: int, _: int) -> None:
        cause = {} if card == NONE else {"card": self._names.cards[card]}
        self._add("draw", seat=seat, bean=self._beans[bean], **cause)

    def _points(self, seat: int, card: int, points: int, _: int) -> None:
        self._add("points", seat=seat, card=self._names.cards[card], points=points)

    def _take(self, seat: int, card: int, bean: int, _: int) -> None:
        self._add("take", seat=seat, card=self._names.cards[card], bean=self._beans[bean])

    def _order_draw(self, seat: int, *_: int) -> None:
        self._open = self._add("order_draw", seat=seat, cards=[])

    def _ordered_card(self, seat: int, bean: int, *_: int) -> None:
        self._open["cards"].append(self._beans[bean])

    def _exhausted(self, seat: int, count: int, final: int, _: int) -> None:
        self._add("exhausted", count=count, final=bool(final))

    def _harvest(self, seat: int, field: int, beans: int, locked: int) -> None:
        name = self._names.fields[field]
        self._open = self._add(
            "harvest", seat=seat, field=name, beans=beans, thalers={}, locked=bool(locked)
        )

    def _yield(self, seat: int, bean: int, thalers: int, _: int) -> None:
        self._open["thalers"][self._beans[bean]] = thalers

    def _toll(self, seat: int, payer: int, card: int, bean: int) -> None:
        toll = self._add("toll", seat=seat, **{"from": payer + 1}, card=self._names.cards[card])
        toll.update(bean=self._beans[bean], locked=self._open["locked"])

    def _buy(self, seat: int, card: int, price: int, _: int) -> None:
        self._add("buy", seat=seat, card=self._names.cards[card], price=price)

    def _third_field(self, seat: int, *_: int) -> None:
        self._open = self._add("third_field", seat=seat, paid={})

    def _pay(self, seat: int, bean: int, *_: int) -> None:
        paid, name = self._open["paid"], self._beans[bean]
        paid[name] = paid.get(name, 0) + 1

    def _name_type(self, seat: int, building_type: int, *_: int) -> None:
        self._add("name_type", seat=seat, type=self._names.types[building_type])

    def _close_type(self, seat: int, building_type: int, *_: int) -> None:
        self._add("close_type", type=self._names.types[building_type])

    def _ability(self, seat: int, card: int, *_: int) -> None:
        self._add("ability", seat=seat, card=self._names.cards[card])

    def _ending(self, seat: int, ending: int, *_: int) -> None:
        self._add("ending", stage=Ending(ending).name.lower())

    def _final_harvest(self, *_: int) -> None:
        self._add("ending", stage="final_harvest")
