"""A rule set at one table size, read from the plain data that `rules show --json` prints."""

from dataclasses import dataclass, field
from typing import NamedTuple

TOLL = {"when": "harvest", "by": "anyone", "do": "take", "min_thalers": 1}
# The named abilities that are triggered effects, apart from `close_type`.
TRIGGERS = {
    "harvest_toll": TOLL,
    "stew_toll": TOLL,
    "cash_bonus": {"when": "end", "do": "score", "per": "thaler"},
    "end_bonus": {"when": "end", "do": "score"},
}


@dataclass(eq=False)
class Effect:
    """A key that the referee has never heard of is an error, so none can go unjudged."""

    card: str
    kind: str | None = None
    bean: str | None = None  # of a named ability
    beans: tuple[str, ...] = ()  # those that meet the `bean` condition
    beanometer: dict[int, int] = field(default_factory=dict)
    unprotected: bool = False
    thalers: int = 0
    cards: int = 0
    worth: int = 0
    min_price: int | None = None
    when: str | None = None
    by: str = "owner"
    min_beans: int = 0
    min_thalers: int = 0
    limit: int | None = None
    per_turn: int | None = None
    do: str | None = None
    to: str = "owner"
    amount: int = 1
    per: str | None = None
    every: int = 1

    @property
    def is_counted_last(self):
        """Whether it gives its own owner points at the end."""
        return (self.when, self.do, self.to) == ("end", "score", "owner")


class Card(NamedTuple):
    type: str
    bean: str
    price: int
    points: int
    effects: list[Effect]


def numbered(table):
    """JSON turns the keys of a table of numbers into text."""
    return {int(key): value for key, value in table.items()}


def pays(steps, count):
    """The highest step reached pays."""
    reached = [step for step in steps if step <= count]
    return steps[max(reached)] if reached else 0


def read_effect(card, written):
    effect = Effect(card, **TRIGGERS.get(written.get("kind"), {}) | written)
    effect.beanometer = numbered(effect.beanometer)
    if effect.bean:
        effect.beans = tuple(effect.bean) if isinstance(effect.bean, list) else (effect.bean,)
    if effect.kind == "end_bonus":
        effect.amount = effect.thalers
    return effect


def read_card(name, written, types):
    its_type, price = name.split(" ", 1)[1], written["price"]
    listed = written["effects"] if "effects" in written else [written["ability"]]
    effects = [read_effect(name, each) for each in listed if each.get("kind") != "none"]
    return Card(its_type, types[its_type]["bean"], price, written.get("points", price), effects)


class Rules:
    def __init__(self, data, players):
        def by_seat(figure):
            return figure[:players] if isinstance(figure, list) else [figure] * players

        game, rulings = data["game"], data["rulings"]
        self.players = players
        self.deck = {name: bean["count"] for name, bean in data["beans"].items()}
        self.beanometers = {
            name: numbered(bean["beanometer"]) for name, bean in data["beans"].items()
        }
        self.cards = {
            name: read_card(name, card, data["types"]) for name, card in data["buildings"].items()
        }
        self.types = {
            name: {card for card in self.cards if self.cards[card].type == name}
            for name in data["types"]
        }
        self.bonus = numbered(data["bonus"])
        self.supply = numbered(data["supply"])[players]
        self.hands = by_seat(game["hand"])
        self.handicaps = by_seat(game.get("handicap") or 0)
        self.plant, self.turn_up, self.draw = game["plant"], game["turn_up"], game["draw"]
        self.exhaustions = numbered(game["exhaustions"])[players]
        self.equal_turns = game.get("equal_turns", False)
        self.everyone_draws = game.get("draw_by") == "everyone"
        self.third_field_price = data["third_field"]["price"]
        self.third_field_from_start = data["third_field"]["from_start"]
        self.one_field_per_kind = rulings["one_field_per_kind"]
        self.tie_break = rulings["tie_break"]
        self.mixed_field_pays = rulings["mixed_field_pays"]
        self.field_names = self._name_the_fields()

    def _name_the_fields(self):
        """For each type that has a card with a field, that field's name."""
        names = {}
        for name, cards in self.types.items():
            if any(e.kind == "extra_field" for card in cards for e in self.cards[card].effects):
                words = name.lower().split()
                taken = words[-1] in ("first", "second", "third", "store", *names.values())
                names[name] = "-".join(words) if taken else words[-1]
        return names

    def commonest_first(self, beans):
        """Among kinds with equally many cards, the one that the rules list first leads."""
        listed = list(self.deck)
        return sorted(beans, key=lambda bean: (-self.deck[bean], listed.index(bean)))
