"""The kinds of rule of thumb: each one's sentence, and the figures that are worth trying in it."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, Self

from pydantic import Field

from highbohn_sim.compiled import Codes
from highbohn_sim.errors import InputError
from highbohn_sim.files import Model, match_name
from highbohn_sim.words import counted, listed

# A beginner's points, as `BASICS` gives them.
GROWN, NEW, SPARE = 4, -4, 2

BASICS = {
    "trading": f"Count points. A bean that you get counts {GROWN} if you grow that kind or have "
    f"already traded for it this turn. Any other is a new kind, and counts {NEW}. A card that you "
    f"give costs {SPARE} if it is a new kind to you, and else what getting it would count. Count "
    "each card by itself. Agree only if you get more points than you give.",
    "planting": "Plant a second card if it fits a field as it stands. After trading, first plant "
    "the kinds that you grow.",
    "harvesting": "Harvest only when you need the room. Then clear the field that wastes the "
    "fewest beans, which are those beyond its last thaler. If that is a tie, clear the larger.",
    "buying": "Buy the dearest building that you can pay for, or else the third field.",
}

UP, DOWN, BOTH = (1, 2, 4), (-1, -2, -4), (-2, -1, 1, 2)
FAR_UP, FAR_DOWN = (2, 4, 6), (-2, -4, -6)
RARE, FRONT, LAST_CARDS = (10, 14), (1, 2, 4), (10, 20)


class Kind(NamedTuple):
    topic: str
    sentence: str
    points: Sequence[int] = ()
    counts: Sequence[int] = ()


def _gets(what: str, points: Sequence[int], counts: Sequence[int] = ()) -> Kind:
    return Kind("trading", f"Count {{points}} for {what}.", points, counts)


def _gives(what: str, points: Sequence[int], counts: Sequence[int] = (), when: str = "") -> Kind:
    return Kind("trading", f"{what} costs {{points}}{when}.", points, counts)


def _wants(when: str) -> Kind:
    return Kind("trading", f"{when}, take {{plain}} off what any deal brings you.", (1, 2, 3))


def _spare(which: str, counts: Sequence[int] = ()) -> Kind:
    return Kind("harvesting", f"When you need room, spare {which}, if another can go.", (), counts)


_LATE = "once the last deck has under {count} cards"


class Rule(Codes):
    """The code in this folder plays each by its name."""

    kind: Kind

    def __new__(cls, *kind: object) -> Self:
        rule = int.__new__(cls, code := len(cls.__members__))
        rule._value_, rule.kind = code, Kind(*kind)  # type: ignore[arg-type]
        return rule

    EARNS_A_THALER = _gets("a bean that earns you a thaler at once", UP)
    TWO_SHORT = _gets("a bean if its field is exactly two beans short of its next thaler", UP)
    FULL_FIELD = _gets("a bean whose field already pays its most", FAR_DOWN)
    RARE_BEAN = _gets("a bean of a kind that has at most {count} cards in the game", UP, RARE)
    RARE_CROP = _gets("a bean that you grow, if the game has at most {count} of it", UP, RARE)
    ANY_CROP = _gets("any bean that you grow", BOTH)
    LASTING_CROP = _gets("a bean that you grow and also hold in your hand", UP)
    BUILDING_BEAN = _gets("a bean whose thalers could still buy you a building", UP)
    IDLE_AT_THE_END = _gets(f"a bean that earns no thaler at once, {_LATE}", DOWN, LAST_CARDS)
    ANY_NEW_KIND = _gets("any new kind", (1, 2, 3))
    FREE_FIELD = _gets("a new kind if an empty field is still free for it", (3, 5, 7))
    RIPE_FIELD = _gets("a new kind if you could harvest a field without wasting a bean", FAR_UP)
    SMALL_FIELD = _gets("a new kind if you could harvest a field of up to {beans}", FAR_UP, (1, 2))
    COMING_SOON = _gets("a new kind if it is among {front} of your hand", FAR_UP, FRONT)
    HELD_TWICE = _gets("a new kind if you hold two or more of it", FAR_UP)
    TURNED_UP_TOO = _gets("a new kind that lies turned up on your own turn", FAR_UP)
    ANOTHER_NEW = _gets("a new kind if you have already traded for another new kind", DOWN)
    LONE_BEAN = _gets("a new kind if one of your fields holds a single bean", BOTH)
    ON_OWN_TURN = _gets("any bean that you get on your own turn", BOTH)
    NOBODY_GROWS = _gets("a new kind that no rival grows", UP)

    TURNED_UP = _gives("A turned-up card of a new kind", (-1, -3, -5))
    HOMELESS = _gives("A turned-up card", (-2, -3, -5), when=" if no field is free for it")
    TURNED_UP_PAIR = _gives("A turned-up card", UP, when=" if its kind is turned up twice")
    TURNED_UP_HELD = _gives("A turned-up card", UP, when=" if you also hold its kind")
    FRONT_BURDEN = _gives("Among {front} of your hand, a new kind", DOWN, FRONT)
    FRONT_HOMELESS = _gives("Your hand's first card", DOWN, when=" if no field is free for it")
    HAND_CARD = _gives("Any card from your hand", BOTH)
    BACK_OF_HAND = _gives("Behind {front} of your hand, any card", BOTH, (2, 4))
    CROP_IN_HAND = _gives("A hand card of a kind that you grow", BOTH)
    PAIR_IN_HAND = _gives("A hand card", UP, when=" if you hold another of its kind")
    RARE_CARD = _gives("A new kind with at most {count} cards in the game", UP, RARE, " to give")
    SELL_DEARLY = _gives("On a rival's turn, each card", UP)
    RIVAL_GROWS = _gives("On a rival's turn, a card", UP, when=" if that rival grows it")
    RIVAL_EARNS = _gives("On a rival's turn, a card", UP, when=" if it earns that rival a thaler")
    SOUGHT_AFTER = _gives("On your own turn, a card", UP, when=" if any rival grows it")
    HAND_AT_THE_END = _gives("Any card from your hand", DOWN, LAST_CARDS, f" {_LATE}")

    RIVALS_TURN = _wants("On a rival's turn")
    OWN_TURN = _wants("On your own turn")
    BIG_BUILDER = _wants("With a rival who has more buildings than you")
    NO_SAME_BEAN = Kind("trading", "Refuse a deal that has the same kind on both sides.")
    NO_TWO_NEW = Kind("trading", "Refuse a deal that brings you two different new kinds.")
    NO_GIFTS = Kind("trading", "On a rival's turn, never give a card for nothing.")

    SECOND_IF_GROWN = Kind("planting", "Never start a new field with your second card.")
    SHIELD = Kind("planting", "Keep your second card back if you do not grow the one behind it.")
    SECOND_IF_PAIR = Kind(
        "planting",
        "If the next two cards of your hand are alike, plant one even if a field must go.",
    )
    SECOND_IF_RIPE = Kind(
        "planting", "Clear a field for your second card if that wastes no bean and pays {thalers}.",
        (), (2, 3, 4),
    )  # fmt: skip
    BEST_LAST = Kind("planting", "Of several new kinds, plant last the one that you have most of.")

    SPARE_HELD = _spare("a field whose kind is among {front} of your hand", (2, 4, 6))
    SPARE_CLOSE = _spare("a field that is one bean short of a thaler")
    SPARE_RARE = _spare("a field of a kind with at most {count} cards in the game", RARE)
    SPARE_LONELY = _spare("a field of a kind that no rival grows")
    SPARE_LARGE = _spare("a field of {beans} or more", (2, 3, 5))
    SPARE_UNFINISHED = _spare("a field that could still pay more")
    HARVEST_FULL = Kind("harvesting", "Harvest a field as soon as it pays its most.")
    HARVEST_TO_BUY = Kind(
        "harvesting", "Harvest a field that wastes no bean if that buys you a building of price "
        "{count} or more.", (), (1, 2, 3, 4),
    )  # fmt: skip

    THIRD_FIELD_EARLY = Kind("buying", "Buy the third field only in the first pass of the deck.")
    NO_THIRD_FIELD = Kind("buying", "Never buy the third field.")
    THIRD_FIELD_FIRST = Kind(
        "buying", "In the first pass of the deck, buy no building until you have the third field."
    )
    SPEND_IDLE = Kind(
        "buying", "Pay for the third field with thalers that can no longer buy you a building."
    )
    DEAR_AT_FIRST = Kind(
        "buying", "In the first pass of the deck, buy no building under price {count}.", (), (2, 3)
    )
    WAIT_AT_FIRST = Kind(
        "buying", "In the first pass of the deck, wait for {cards}: while it is for sale, buy no "
        "other of its type.",
    )  # fmt: skip
    WAIT_LONG = Kind(
        "buying", "Until the last pass of the deck, wait for {cards}: while it is for sale, buy no "
        "other of its type.",
    )  # fmt: skip
    PASS_OVER = Kind("buying", "Until the game's last turn, pass over {cards}.")

    @property
    def word(self) -> str:
        """As a strategy file names it."""
        return self.name.lower().replace("_", " ")

    @property
    def takes_cards(self) -> bool:
        return "{cards}" in self.kind.sentence


class RuleOfThumb(Model):
    """One of a strategy file's `[[rules]]`."""

    rule: str
    points: Annotated[int, Field(ge=-99, le=99)] | None = None
    count: Annotated[int, Field(ge=1, le=999)] | None = None
    cards: Annotated[list[str], Field(min_length=1, max_length=60)] | None = None

    @property
    def code(self) -> Rule:
        by_word = {rule.word: rule for rule in Rule}
        return by_word[match_name(self.rule, by_word, "rule")]

    def checked(self) -> "RuleOfThumb":
        """With its name as the manual spells it."""
        code = self.code
        wanted = {"points": code.kind.points, "count": code.kind.counts, "cards": code.takes_cards}
        for key, is_wanted in wanted.items():
            if bool(is_wanted) != (getattr(self, key) is not None):
                raise InputError(f'"{code.word}" {"needs" if is_wanted else "takes no"} {key}.')
        return self.model_copy(update={"rule": code.word})

    @property
    def sentence(self) -> str:
        points, count, cards = self.points or 0, self.count or 0, self.cards or []
        text = self.code.kind.sentence.format(
            points=f"{abs(points)} {'less' if points < 0 else 'more'}",
            plain=points,
            count=count,
            beans=counted(count, "bean"),
            thalers=f"{count} or more",
            front="the first card" if count == 1 else f"the first {count} cards",
            cards=f"the {listed(cards, len(cards))}",
        )
        text = text.replace("Among the first card ", "As the first card ")
        text = text.replace("is among the first card ", "is the first card ")
        return text.replace("while it is", "while one is") if cards[1:] else text
