"""The features of both networks. Each block is a small table, of which single cells are active."""

import hashlib
import math
from dataclasses import dataclass

from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS, MAX_TYPES
from highbohn_sim.game.rules.tables import MAX_CARDS

CONTEXTS = 6  # each has rows of its own: stretches of the game, or kinds of figure in a quote
MAX_ACTIVE = 1024

Block = tuple[int, int, int, int, int]  # where it starts, and the length of each axis

# A block's first axis may run over these. Weights follow their names into other rules.
NAMED_AXES = {"beans": MAX_KINDS, "types": MAX_TYPES, "cards": MAX_CARDS}


@dataclass(frozen=True)
class Place:
    start: int
    size: int
    axis: str | None


class Layout:
    def __init__(self) -> None:
        self.places: dict[str, Place] = {}
        self.size = 0
        self._shapes: list[object] = []

    def block(self, name: str, first: str | int, *rest: int) -> Block:
        a, b, c, d, *_ = NAMED_AXES[first] if isinstance(first, str) else first, *rest, 1, 1, 1
        start, size = self.size, math.prod((a, b, c, d))
        self.places[name] = Place(start, size, first if isinstance(first, str) else None)
        self._shapes.append((name, first, rest))
        self.size += size
        return start, a, b, c, d

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self._shapes).encode()).hexdigest()


# The value of a position. A field's "need" is the beans that it lacks to pay more, or 0 if full.
VALUE = Layout()
STAGE = VALUE.block("stage, turns since mine", 3, MAX_PLAYERS)
TURNS_LEFT = VALUE.block("turns left", 40)
OWN_TURNS_LEFT = VALUE.block("own turns left, stage", 8, 3)
NEXT_SHUFFLE = VALUE.block("turns to the next shuffle, passes left", 10, 3)
UNSEEN = VALUE.block("bean, unseen", "beans", 8)
DISCARDED = VALUE.block("bean, discards", "beans", 4)
LEAD = VALUE.block("lead over the best, and the second best", 2, 21)

FIELD = VALUE.block("field: bean, size", "beans", 12)
FIELD_RIVALS = VALUE.block("field: bean, rival growers, buys a card", "beans", 3, 2)
FIELD_SUPPLY = VALUE.block("field: need, pay, unseen", 5, 5, 6)
FIELD_HAND = VALUE.block("field: need, pay, cards in hand", 5, 5, 4)
FIELD_THREAT = VALUE.block("field: need, pay, first misfit in hand, is harvestable", 5, 5, 5, 2)
FIELD_BUYS = VALUE.block("field: bean, the card it pays for now, and soon, need", "beans", 5, 2, 3)
LONE = VALUE.block("lone bean, is protected, rival growers, in hand", "beans", 2, 2, 3)
MISFIT = VALUE.block("first misfit in hand, loss from clearing, turns to mine, misfits", 5, 5, 3, 4)
STEW = VALUE.block("stew: size", 10)
ROOM = VALUE.block("fields: empty, lone, larger", 3, 3, 4)
HAND_SIZE = VALUE.block("hand: size", 12)
HAND_BEAN = VALUE.block("hand: bean, place", "beans", 6)
HAND_FIT = VALUE.block("hand: place, fit, cards since its like, rival growers", 7, 3, 3, 2)
HAND_USE = VALUE.block("hand: bean, grown, grown by a rival", "beans", 2, 2)
STORED = VALUE.block("store: bean, grown by a rival", "beans", 2)

BUILDINGS = VALUE.block("buildings", 11)
CASH = VALUE.block("spendable thalers, has the third field", 12, 2)
CARD = VALUE.block("own card", "cards")
ABILITY = VALUE.block("own ability", 24)
TRIGGER = VALUE.block("own trigger: when, by, action, is a loss", 9, 3, 3, 2)
ON_OFFER = VALUE.block("type, cards on offer", "types", 16)
SAVINGS = VALUE.block("type, thalers, cheapest on offer", "types", 5, 4)
JUST_AFFORDED = VALUE.block("a card that a harvest has just brought within reach", "cards")

RIVAL_FIELD = VALUE.block("rival's field: bean, size", "beans", 10)
RIVAL_NEED = VALUE.block("rival's field: need, pay, buys a card", 5, 5, 2)
RIVAL_STEW = VALUE.block("rival's stew: size", 10)
RIVAL_ROOM = VALUE.block("rival's fields: empty, lone, larger", 3, 3, 4)
RIVAL_HAND = VALUE.block("rival's place, hand size", MAX_PLAYERS - 1, 9)
RIVAL_BUILDINGS = VALUE.block("rival's buildings", 11)
RIVAL_CARD = VALUE.block("rival's card", "cards")
RIVAL_SAVINGS = VALUE.block("rival's bean, thalers towards a card", "beans", 3)

# How much more to ask in a quote than the values alone would. A "partner" is whoever wants it most.
MARKUP = Layout()
GAIN = MARKUP.block("my gain", 33)
HARM = MARKUP.block("the partner's gain", 10)
BEAN = MARKUP.block("bean, grown by me", "beans", 2)
GROWERS = MARKUP.block("rival growers, grown by the active, turned up, set aside by me", 3, 2, 3, 2)
PARTNER_FIELD = MARKUP.block("partner's need, pay, hand size", 6, 4, 4)
CONTEST = MARKUP.block("the keenest other grower's need, pay, hand size", 6, 3, 4)
STAKES = MARKUP.block("my gain, other growers, grown by the active, turned up", 8, 3, 2, 2)
DUMPING = MARKUP.block("bean, grown by a partner, the active's loss from clearing", "beans", 2, 4)
CONTEST = MARKUP.block("the keenest other grower's need, pay, hand size", 6, 3, 4)
STAKES = MARKUP.block("my gain, other growers, grown by the active, turned up", 8, 3, 2, 2)
DUMPING = MARKUP.block("bean, grown by a partner, the active's loss from clearing", "beans", 2, 4)
PLACE = MARKUP.block("place in hand, turns to mine, is good", 7, MAX_PLAYERS, 2)
COPIES = MARKUP.block("copies in hand, unseen", 4, 6)
TIME = MARKUP.block("turns left, turns to mine", 12, MAX_PLAYERS)
TALKS = MARKUP.block("set aside by me, by others, my hand size", 3, 3, 7)
ROOM_COST = MARKUP.block("turned up without a field, this is one, loss from clearing", 3, 2, 5)
PAYMENT = MARKUP.block("my cards that a partner grows, my best gain from a turned-up card", 4, 6)
RANK = MARKUP.block("the partner's lead", 9)
PARTNER = MARKUP.block("partner: turned up that it grows, has an empty field, hand size", 3, 2, 7)
DEAL = MARKUP.block("deal: cards given, cards got, my vetoes, turned up left", 3, 3, 3, 3)
HOPE = MARKUP.block("deal: what more deals may add", 9)

MAX_FEATURES = max(VALUE.size, MARKUP.size)
