"""A game's events, read one at a time."""

from tests.referee.fouls import Foul, Illegal, require_equal

KEYS = {
    "shuffle": {"deck"},
    "deal": {"seat", "cards"},
    "turn": {"seat"},
    "peek": {"seat", "bean", "buried"},
    "reorder": {"seat", "from", "to"},
    "phase": {"phase"},
    "plant": {"seat", "bean", "field", "as"},
    "turn_up": {"seat", "bean"},
    "trade": {"seat", "partner", "give", "take"},
    "veto": {"seat", "partner", "give", "take"},
    "draw": {"seat", "bean"},
    "points": {"seat", "card", "points"},
    "take": {"seat", "card", "bean"},
    "pay": {"seat", "card", "bean"},
    "discard": {"seat", "card", "bean"},
    "steal": {"seat", "from", "card", "bean", "place"},
    "keep": {"seat", "card", "bean", "field"},
    "order_draw": {"seat", "cards"},
    "exhausted": {"count", "final"},
    "harvest": {"seat", "field", "beans", "thalers", "locked"},
    "toll": {"seat", "from", "card", "bean", "locked"},
    "buy": {"seat", "card", "price"},
    "third_field": {"seat", "paid"},
    "name_type": {"seat", "type"},
    "close_type": {"type"},
    "ending": {"stage"},
    "score": {"seat", "cash", "tipi", "buildings", "bonus", "extra", "handicap", "score", "hand"},
    "winners": {"seats"},
}


class Events:
    """Leaves out the `ability` events: the referee judges for itself what made a difference."""

    def __init__(self, events):
        self._unread = (
            (number, event)
            for number, event in enumerate(events, 1)
            if event.get("event") != "ability"
        )
        self._end = (len(events) + 1, None)
        self._judged = self._end
        self._advance()

    def _advance(self):
        self._next = next(self._unread, self._end)
        event = self._next[1]
        self.coming = None if event is None else event.get("event", "")

    def is_next(self, kind, **values):
        return self.coming == kind and values.items() <= self._next[1].items()

    def take(self, kind, **due):
        """The next event, which must be of this kind and have these values."""
        self._judged = self._next
        event = self._next[1]
        if self.coming != kind:
            raise Illegal(f"the event due here is {kind} {due or ''}".rstrip())
        if not event.keys() >= KEYS[kind]:
            raise Illegal(f"the event lacks {sorted(KEYS[kind] - event.keys())}")
        for key, value in due.items():
            if event.get(key) != value:
                require_equal(event.get(key), value, f"{kind}: {key}")
        self._advance()
        return event

    def finish(self):
        if self.coming is not None:
            self._judged = self._next
            raise Illegal("nothing follows the winners")

    def foul(self, rule):
        """Blames the event last taken."""
        return Foul(*self._judged, rule)
