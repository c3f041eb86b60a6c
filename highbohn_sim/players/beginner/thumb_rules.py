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
    "trading": f"Count points. A bean that you get counts {GROWN} if you grow that kind, or have "
    f"traded for it this turn. Any other is a new kind, and counts {NEW}. Giving a kind that you "
    f"grow costs what getting it counts. Giving a new kind costs {SPARE}, whatever it counts. "
    "Count each card by itself. Agree only if you get more than you give.",
    "planting": "Plant a bean with its kind, or else on the first field that takes it. Plant a "
    "second card if it needs no harvest. After trading, first plant the kinds that you grow.",
    "harvesting": "Harvest only when you need the room. Then clear the field that wastes the "
    "fewest beans, which are those beyond its last thaler. If that is a tie, clear the larger. A "
    "building's field for one bean stays. Sparing goes first, unless it would spare all.",
    "buying": "Buy the dearest building that you can pay for, or else the third field.",
}

UP, DOWN, BOTH = (1, 2, 4), (-1, -2, -4), (-2, -1, 1, 2)
FAR_UP, FAR_DOWN = (2, 4, 6), (-2, -4, -6)
RARE, LAST_CARDS = (10, 14, 16), (12, 20)


Figures = Sequence[int]


class Kind(NamedTuple):
    topic: str
    sentence: str
    points: Figures = ()
    counts: Figures = ()
    also: Figures = ()  # the points of its second half


def _trading(sentence: str, points: Figures = (), counts: Figures = (), also: Figures = ()) -> Kind:
    return Kind("trading", sentence, points, counts, also)


def _gets(what: str, points: Figures, counts: Figures = (), also: Figures = ()) -> Kind:
    return _trading(f"Count {{points}} for {what}.", points, counts, also)


def _wants(when: str) -> Kind:
    return Kind("trading", f"{when}, take {{plain}} off what any deal brings you.", (1, 2, 3))


def _spare(which: str, counts: Figures = ()) -> Kind:
    return Kind("harvesting", f"When you need room, spare {which}, if another can go.", (), counts)


class Rule(Codes):
    """The code in this folder plays each by its name."""

    kind: Kind

    def __new__(cls, *kind: object) -> Self:
        rule = int.__new__(cls, code := len(cls.__members__))
        rule._value_, rule.kind = code, Kind(*kind)  # type: ignore[arg-type]
        return rule

    CROPS = _gets(
        "a bean that you grow, and {also} if it earns you a thaler at once", (1, 2), also=(1, 3)
    )
    RARE_BEANS = _gets(
        "a bean with at most {count} cards in the game. As a new kind, it costs {also} to give",
        (1, 3), RARE, (2, 4),
    )  # fmt: skip
    VERY_RARE = _gets("a bean of a kind with at most {count} cards in the game", UP, (8, 10, 12))
    TWO_SHORT = _gets("a bean if its field is exactly two beans short of its next thaler", UP)
    FULL_FIELD = _gets("a bean whose field already pays its most", FAR_DOWN)
    LASTING_CROP = _gets("a bean that you grow and also hold in your hand", UP)
    BUILDING_BEAN = _gets("a bean whose thalers could still buy you a building", UP)
    WELCOME = _gets(
        "a new kind that is among {front} of your hand, and {also} for a new kind if an empty "
        "field is still free for it", (4, 6), (1, 2, 3), (2, 4),
    )  # fmt: skip
    OWN_TURN = _gets(
        "any bean on your own turn, and {also} for a new kind that lies turned up then",
        (1, 3), also=(1, 3),
    )  # fmt: skip
    ANY_NEW_KIND = _gets("any new kind", (1, 2, 3))
    RIPE_FIELD = _gets("a new kind if you could harvest a field without wasting a bean", FAR_UP)
    HELD_TWICE = _gets("a new kind if you hold two or more of it", FAR_UP)
    NOBODY_GROWS = _gets("a new kind that no rival grows", UP)
    LONE_BEAN = _gets("a new kind if one of your fields holds a single bean", DOWN)

    TURNED_UP = _trading(
        "A turned-up card costs {points} if no field is free for it, and {also} if you hold its "
        "kind.", (-1, -3), also=(1, 2),
    )  # fmt: skip
    HAND_CARDS = _trading(
        "Any card from your hand costs {points}, and {also} again if it lies behind {front}.",
        (1, 2), (1, 2), (1, 2),
    )  # fmt: skip
    FRONT_BURDEN = _trading("Your first hand card costs {points} if no field is free for it.", DOWN)
    CROP_IN_HAND = _trading("A hand card of a kind that you grow costs {points}.", BOTH)
    PAIR_IN_HAND = _trading("A hand card costs {points} if you hold another of its kind.", UP)
    SELL_DEARLY = _trading(
        "On a rival's turn, each card costs {points}, and {also} again if that rival grows it.",
        (1, 2), also=(1, 2),
    )  # fmt: skip
    RIVAL_EARNS = _trading(
        "On a rival's turn, a card costs {points} if it earns that rival a thaler at once.", UP
    )
    SOUGHT_AFTER = _trading("On your own turn, a card costs {points} if any rival grows it.", BOTH)
    THE_END = _trading(
        "Once the last deck has under {count} cards, any hand card costs {points}, and a bean that "
        "earns no thaler at once counts {also}.", (-2, -4), LAST_CARDS, (-2, -4),
    )  # fmt: skip

    RIVALS_TURN = _wants("On a rival's turn")
    BIG_BUILDER = _wants("With a rival who has more buildings than you")
    NO_SAME_BEAN = _trading("Refuse a deal that has the same kind on both sides.")
    NO_TWO_NEW = _trading("Refuse a deal that brings you two different new kinds.")
    TWO_FOR_ONE = _trading("Give two cards only for a bean that earns you a thaler at once.")
    NO_GIFTS = _trading("On a rival's turn, never give a card for nothing.")

    SECOND_IF_GROWN = Kind(
        "planting",
        "Never use an empty field for your second card, unless it is a building's for that bean.",
    )
    SHIELD = Kind(
        "planting", "Keep your second card back if the one behind it is of another kind, which you "
        "do not grow."
    )  # fmt: skip
    SECOND_IF_PAIR = Kind(
        "planting",
        "If the next two cards of your hand are alike, plant one, whatever else this page says.",
    )
    SECOND_IF_RIPE = Kind(
        "planting", "Make room for your second card if the field to clear wastes no bean and pays "
        "{thalers}.", (), (2, 3, 4),
    )  # fmt: skip
    BEST_LAST = Kind("planting", "Of several new kinds, plant last the one that you have most of.")
    SAVE_FIELDS = Kind(
        "planting", "Plant on a building's field for that bean, or join a stew or a host, before "
        "you use an empty field, and start a stew last."
    )  # fmt: skip
    BANKS = Kind(
        "planting", "With a Bank, bring a bean that you grow to the front of your hand, and bury a "
        "top card that nobody grows."
    )  # fmt: skip

    SPARE_HELD = _spare("a field whose kind is among {front} of your hand", (2, 4, 6))
    SPARE_BOTH = Kind(
        "harvesting", "When you need room, spare a field whose kind is among {front} of your hand, "
        "and else one that is a bean short of a thaler.", (), (2, 3, 5),
    )  # fmt: skip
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
    DEAR_AT_FIRST = Kind(
        "buying", "In the first pass of the deck, buy no building under price {count}.", (), (2, 3)
    )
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
    def figures(self) -> dict[str, Figures]:
        """By their keys in a strategy file."""
        return {"points": self.kind.points, "also": self.kind.also, "count": self.kind.counts}

    @property
    def takes_cards(self) -> bool:
        return "{cards}" in self.kind.sentence


class RuleOfThumb(Model):
    """One of a strategy file's `[[rules]]`."""

    rule: str
    points: Annotated[int, Field(ge=-99, le=99)] | None = None
    also: Annotated[int, Field(ge=-99, le=99)] | None = None
    count: Annotated[int, Field(ge=1, le=999)] | None = None
    cards: Annotated[list[str], Field(min_length=1, max_length=60)] | None = None

    @property
    def code(self) -> Rule:
        by_word = {rule.word: rule for rule in Rule}
        return by_word[match_name(self.rule, by_word, "rule")]

    def checked(self) -> "RuleOfThumb":
        """With its name as the manual spells it."""
        code = self.code
        for key, is_wanted in (code.figures | {"cards": code.takes_cards}).items():
            if bool(is_wanted) != (getattr(self, key) is not None):
                raise InputError(f'"{code.word}" {"needs" if is_wanted else "takes no"} {key}.')
        return self.model_copy(update={"rule": code.word})

    @property
    def sentence(self) -> str:
        points, count, cards = self.points or 0, self.count or 0, self.cards or []
        text = self.code.kind.sentence.format(
            points=_more(points),
            also=_more(self.also or 0),
            plain=points,
            count=count,
            beans=counted(count, "bean"),
            thalers=f"{count} or more",
            front="the first card" if count == 1 else f"the first {count} cards",
            cards=f"the {listed(cards, len(cards))}",
        )
        text = text.replace("is among the first card ", "is the first card ")
        return text.replace("while it is", "while one is") if cards[1:] else text


def _more(points: int) -> str:
    return f"{abs(points)} {'less' if points < 0 else 'more'}"
