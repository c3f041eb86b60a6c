"""The features of both networks. Each block is a small table, of which single cells are active."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS, MAX_TYPES, TABLE_SIZES
from highbohn_sim.game.rules.tables import MAX_CARDS, Ability, Action, When

CONTEXTS = 6  # each has rows of its own: stretches of the game, or kinds of figure in a quote
MAX_ACTIVE = 4096

Block = tuple[int, int, int, int, int]  # where it starts, and the length of each axis

# A block's first axis may run over these. Weights follow their names into other rules.
NAMED_AXES = {"beans": MAX_KINDS, "types": MAX_TYPES, "cards": MAX_CARDS}


@dataclass(frozen=True)
class Place:
    start: int
    size: int
    axis: str | None


class Layout:
    """A network's blocks, each given as its name and its axes."""

    def __init__(self, blocks: Iterable[Sequence[Any]] = ()) -> None:
        self.places: dict[str, Place] = {}
        self.size = 0
        self.blocks: list[list[Any]] = []
        for block in blocks:
            self.block(*block)

    def block(self, name: str, first: str | int, *rest: int) -> Block:
        a, b, c, d, *_ = NAMED_AXES[first] if isinstance(first, str) else first, *rest, 1, 1, 1
        start, size = self.size, math.prod((a, b, c, d))
        self.places[name] = Place(start, size, first if isinstance(first, str) else None)
        self.blocks.append([name, first, *rest])
        self.size += size
        return start, a, b, c, d

    def by_name(self, figures: NDArray[Any]) -> Iterator[tuple[str, NDArray[Any]]]:
        """Of one figure for each feature: views of the blocks with a named axis, a row a name."""
        for place in self.places.values():
            if place.axis:
                block = figures[place.start : place.start + place.size]
                yield place.axis, block.reshape(NAMED_AXES[place.axis], -1)


# The value of a position. A field's "need" is the beans that it lacks to pay more, or 0 if full.
VALUE = Layout()
GAME = VALUE.block("players, has buildings, has many kinds", len(TABLE_SIZES), 2, 2)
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

# Cards that it must read, by the level of what they are expected to yield.
LEVELS = 11
YIELD = VALUE.block("own effect: moment, yield", len(When), LEVELS)
DEED = VALUE.block("own effect: ability or action, yield", len(Ability) + len(Action), LEVELS)
RIVAL_YIELD = VALUE.block("rival's effect: moment, yield", len(When), LEVELS)
PROMISE = VALUE.block("card on offer: yield, thalers missing", LEVELS, 5)
FIELD_PROMISE = VALUE.block(
    "field: yield of its card, thalers missing after it, need", LEVELS, 3, 4
)

# The figures of a quote, and the answer to a deal. A "partner" is whoever wants a bean most.
MARKUP = Layout()
FITS, PLACES = 8, 3  # the kinds of place that a bean may have: all of them, and roughly
TABLE = MARKUP.block("players, has buildings, has many kinds", len(TABLE_SIZES), 2, 2)
TIME = MARKUP.block("turns left, turns to mine", 12, MAX_PLAYERS)
TALKS = MARKUP.block("set aside by me, by others, my hand size", 3, 3, 7)
PAYMENT = MARKUP.block("my cards that a partner grows, my best gain from a turned-up card", 4, 6)
MANNERS = MARKUP.block("rivals who have vetoed, turns played", 4, 6)
SUPPLY = MARKUP.block(
    "turned up: grown by me, by a rival, by nobody; the active's cards", 3, 3, 3, 5
)
OWN_ROOM = MARKUP.block("my room, lone beans, first misfit in hand, stews", 5, 3, 4, 2)
OWN_CARD = MARKUP.block("own card", "cards")

BEAN = MARKUP.block("bean, grown by me", "beans", 2)
GROWERS = MARKUP.block("rival growers, grown by the active, turned up, set aside by me", 3, 2, 3, 2)
PARTNER_FIELD = MARKUP.block("partner's need, pay, hand size", 6, 4, 4)
CONTEST = MARKUP.block("the keenest other grower's need, pay, hand size", 6, 3, 4)
DUMPING = MARKUP.block("bean, grown by a partner, the active's loss from clearing", "beans", 2, 4)
COPIES = MARKUP.block("copies in hand, unseen", 4, 6)
ROOM_COST = MARKUP.block("turned up without a field, this is one, loss from clearing", 3, 2, 5)
RANK = MARKUP.block("the partner's lead", 9)
OWN_FIELD = MARKUP.block("bean, size of my field, buys a card", "beans", 11, 2)
OWN_NEED = MARKUP.block("my need, pay, what its thalers would buy, copies at hand", 5, 4, 4, 3)
FIT = MARKUP.block("fit; need and pay of the field to clear, or is lone; room", FITS, 5, 5, 3)
QUEUE = MARKUP.block("fit, its first place in hand, first misfit, turns to mine", PLACES, 5, 4, 3)
OUTLOOK = MARKUP.block("fit, turns left, need, unseen", PLACES, 7, 5, 3)
COIN = MARKUP.block("yield of its card, thalers that I lack, is grown by a rival", LEVELS, 4, 2)
PLACE = MARKUP.block("place in hand, turns to mine, is good", 7, MAX_PLAYERS, 2)
NEIGHBOURS = MARKUP.block("place in hand, fit, copies before it, the next card", 6, PLACES, 2, 4)
REACH = MARKUP.block("place in hand, own turns left, is wanted", 8, 5, 2)

PARTNER = MARKUP.block("partner: turned up that it grows, has an empty field, hand size", 3, 2, 7)
CUSTOMER = MARKUP.block("partner: my cards that it grows, set aside, has vetoed", 4, 3, 2)
DEAL = MARKUP.block("deal: cards given, cards got, my vetoes, turned up left", 3, 3, 3, 3)
SURPLUS = MARKUP.block("deal: what my quote says that I gain", 16)
GIVEN = MARKUP.block("card given: its place, fit, partner's need, other growers", 5, PLACES, 6, 2)
GOT = MARKUP.block("card got: fit, need, is turned up, is like the other", FITS, 5, 2, 2)
HUNCH = MARKUP.block("deal: what my guesses say that I gain", 41)

# These need the value network, so a quote has them only if it is appraised.
GAIN = MARKUP.block("my gain", 33)
HOPE = MARKUP.block("deal: what more deals may add", 9)
HARM = MARKUP.block("the partner's gain", 10)
STAKES = MARKUP.block("my gain, other growers, grown by the active, turned up", 8, 3, 2, 2)

LAYOUTS = {"value": VALUE, "markup": MARKUP}
MAX_FEATURES = max(VALUE.size, MARKUP.size)
