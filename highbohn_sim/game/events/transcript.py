"""From the engine's log to the events of docs/events.md."""

import copy
from collections.abc import Callable, Iterable
from typing import Any

from highbohn_sim.game.engine.events import LOT, EventKind, Planting
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.scoring import in_points
from highbohn_sim.game.engine.table import Ending
from highbohn_sim.game.engine.trading import IN_HAND, IN_STORE
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.game.rules.tables import NONE

Event = dict[str, Any]
Note = tuple[int, int, int, int, int]

PLANTINGS = [planting.name.lower() for planting in Planting]
# The notes that are a whole event each, with the keys of their seat and their figures.
_KEYS: dict[int, tuple[str | None, ...]] = {
    EventKind.TURN: ("seat",),
    EventKind.PEEK: ("seat", "bean", "buried"),
    EventKind.REORDER: ("seat", "from", "to"),
    EventKind.PHASE: (None, "phase"),
    EventKind.TURN_UP: ("seat", "bean"),
    EventKind.POINTS: ("seat", "card", "points"),
    EventKind.TAKE: ("seat", "card", "bean"),
    EventKind.FORFEIT: ("seat", "card", "bean"),
    EventKind.DISCARD: ("seat", "card", "bean"),
    EventKind.KEEP: ("seat", "card", "bean", "field"),
    EventKind.EXHAUSTED: (None, "count", "final"),
    EventKind.BUY: ("seat", "card", "price"),
    EventKind.NAME_TYPE: ("seat", "type"),
    EventKind.CLOSE_TYPE: (None, "type"),
    EventKind.ABILITY: ("seat", "card"),
    EventKind.ENDING: (None, "stage"),
}
# By event: the key of the cards that only its seats see.
_SECRETS = {
    "shuffle": ["deck"], "deal": ["cards"], "peek": ["bean"], "draw": ["bean"],
    "order_draw": ["cards"], "steal": ["bean"], "veto": ["give", "take"],
}  # fmt: skip
_KINDS = ["pay" if kind == EventKind.FORFEIT else kind.name.lower() for kind in EventKind]


class Transcript:
    """Turns notes into events. A kind of note that is not in `_KEYS` has a method of its name."""

    def __init__(self, names: Names) -> None:
        self.events: list[Event] = []
        self._names, self._beans = names, names.beans
        self._open: Event = {}  # the last event that later notes add to
        self._readers: dict[str, Callable[[int], object]] = {
            **dict.fromkeys(("seat", "from", "to"), lambda index: index + 1),
            **dict.fromkeys(("buried", "final"), bool),
            "bean": names.beans.__getitem__,
            "card": names.cards.__getitem__,
            "field": names.fields.__getitem__,
            "type": names.types.__getitem__,
            "stage": lambda ending: Ending(ending).name.lower(),
        }

    def copy(self) -> "Transcript":
        """Only the open event can still change, so the others are shared."""
        other = Transcript(self._names)
        other._open = copy.deepcopy(self._open)
        other.events = [other._open if event is self._open else event for event in self.events]
        return other

    def hide_from(self, seat: int) -> None:
        """Put None in place of each card that this seat, counted from 1, has not seen."""
        for place, event in enumerate(self.events):
            knowers = event.get("seat"), event.get("from"), event.get("partner")
            if event["event"] in _SECRETS and seat not in knowers:
                self.events[place] = event | {
                    key: [None] * len(event[key]) if isinstance(event[key], list) else None
                    for key in _SECRETS[event["event"]]
                }

    def take(self, notes: Iterable[Note]) -> None:
        for kind, seat, *figures in notes:
            if kind in _KEYS:
                keyed = zip(_KEYS[kind], (seat, *figures), strict=False)
                read = {key: self._readers.get(key, int)(x) for key, x in keyed if key}
                self._add(_KINDS[kind], **read)
            else:
                getattr(self, f"_{_KINDS[kind]}")(seat + 1, *figures)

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

    def _plant(self, seat: int, bean: int, field: int, how: int) -> None:
        name = "store" if how == Planting.STORE else self._names.fields[field]
        self._add("plant", seat=seat, bean=self._beans[bean], field=name)["as"] = PLANTINGS[how]

    def _trade(self, seat: int, partner: int, *_: int) -> None:
        self._open = self._add("trade", seat=seat, partner=partner + 1, give=[], take=[])

    def _veto(self, seat: int, partner: int, *lots: int) -> None:
        give, take = ([self._beans[n - 1] for n in divmod(lot, LOT)[::-1] if n] for lot in lots)
        self._add("veto", seat=seat, partner=partner + 1, give=give, take=take)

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

    def _draw(self, seat: int, bean: int, card: int, _: int) -> None:
        cause = {} if card == NONE else {"card": self._names.cards[card]}
        self._add("draw", seat=seat, bean=self._beans[bean], **cause)

    def _steal(self, seat: int, card: int, bean: int, source: int) -> None:
        place, victim = divmod(source, MAX_PLAYERS)
        theft = self._add("steal", seat=seat, **{"from": victim + 1}, card=self._names.cards[card])
        theft.update(bean=self._beans[bean], place=place + 1)

    def _order_draw(self, seat: int, *_: int) -> None:
        self._open = self._add("order_draw", seat=seat, cards=[])

    def _ordered_card(self, seat: int, bean: int, *_: int) -> None:
        self._open["cards"].append(self._beans[bean])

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

    def _third_field(self, seat: int, *_: int) -> None:
        self._open = self._add("third_field", seat=seat, paid={})

    def _pay(self, seat: int, bean: int, *_: int) -> None:
        paid, name = self._open["paid"], self._beans[bean]
        paid[name] = paid.get(name, 0) + 1

    def _final_harvest(self, *_: int) -> None:
        self._add("ending", stage="final_harvest")
