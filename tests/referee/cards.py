"""The figures printed on the cards, typed in apart from the engine's own rules files."""

from dataclasses import dataclass
from typing import NamedTuple


class Bean(NamedTuple):
    cards: int
    beanometer: dict[int, int]
    buys: str


class Building(NamedTuple):
    price: int
    type: str
    bean: str


BEANS = {
    "garden": Bean(6, {2: 2, 3: 3}, "Gold mine"),
    "red": Bean(8, {2: 1, 3: 2, 4: 3, 5: 4}, "Tipi"),
    "black-eyed": Bean(10, {2: 1, 4: 2, 5: 3, 6: 4}, "Bank"),
    "soy": Bean(12, {2: 1, 4: 2, 6: 3, 7: 4}, "Farm"),
    "green": Bean(14, {3: 1, 5: 2, 6: 3, 7: 4}, "Saloon"),
    "stink": Bean(16, {3: 1, 5: 2, 7: 3, 8: 4}, "General Store"),
    "chili": Bean(18, {3: 1, 6: 2, 8: 3, 9: 4}, "Blacksmith"),
    "blue": Bean(20, {4: 1, 6: 2, 8: 3, 10: 4}, "Jail"),
    "cognac": Bean(22, {5: 1, 7: 2, 9: 3, 10: 4}, "Distillery"),
}
BUILDINGS = {
    f"{price} {bean.buys}": Building(price, bean.buys, name)
    for name, bean in BEANS.items()
    for price in (1, 2, 3, 4)
}
TYPES = {bean.buys: {f"{price} {bean.buys}" for price in (1, 2, 3, 4)} for bean in BEANS.values()}
ABILITY_CARDS = tuple(card for card, building in BUILDINGS.items() if building.price > 1)

BUILDING_BEANOMETERS = {
    "3 Gold mine": ("garden", {1: 1, 2: 2, 3: 3}),
    "3 Blacksmith": ("chili", {3: 1, 5: 2, 6: 3, 7: 4}),
    "2 Jail": ("blue", {3: 1, 5: 2, 7: 3, 9: 4}),
    "3 Jail": ("blue", {4: 2, 6: 3, 8: 4, 10: 5}),
    "4 Distillery": ("cognac", {3: 1, 5: 2, 7: 3, 8: 4}),
}
STEW_BEANOMETERS = {
    "3 Saloon": {3: 1, 6: 2, 7: 3, 8: 4},
    "4 Saloon": {3: 1, 5: 2, 6: 3, 7: 4, 8: 5},
}
STORE_SIZES = {"2 General Store": 1, "3 General Store": 2, "4 General Store": 3}
TIPI_CASH_PER_THALER = {"2 Tipi": 8, "3 Tipi": 6, "4 Tipi": 5}
# The field's name, and the only bean that it takes.
BUILDING_FIELDS = {
    "4 Gold mine": ("mine", None),
    "2 Saloon": ("saloon", "green"),
    "2 Blacksmith": ("blacksmith", "chili"),
}
FIELD_BUILDINGS = {name: card for card, (name, _) in BUILDING_FIELDS.items()}
SOY_HOSTS = {name for name, bean in BEANS.items() if bean.cards >= 14}

BONUS_BY_BUILDINGS = (0, 0, 0, 0, 1, 2, 3, 5, 8, 8)
SUPPLY_BY_PLAYERS = {3: 2, 4: 3, 5: 4}
STARTING_HAND = 5
CARDS_TURNED_UP = 2
CARDS_DRAWN = 3


@dataclass(frozen=True)
class Rules:
    """A rule set, a table size and the rulings that have an alternative."""

    name: str = "highbohn"
    players: int = 4
    one_field_per_kind: bool = True
    tie_break: str = "cards_in_hand"
    mixed_field_pays: str = "host"
    third_field_price: int = 3
    third_field_from_start: bool = False

    def __post_init__(self):
        for value, known in (
            (self.name, ("highbohn", "cognac", "bohnanza")),
            (self.players, (3, 4, 5)),
            (self.tie_break, ("cards_in_hand", "shared", "later_seat")),
            (self.mixed_field_pays, ("host", "guest")),
        ):
            if value not in known:
                raise ValueError(f"the referee knows {known}, not {value!r}")

    def deck(self):
        return {
            name: bean.cards
            for name, bean in BEANS.items()
            if name != "cognac" or self.name == "cognac"
        }

    def buildings(self):
        beans = () if self.name == "bohnanza" else self.deck()
        return {card for card, building in BUILDINGS.items() if building.bean in beans}

    def exhaustions(self):
        return 4 if self.players == 5 and self.name != "bohnanza" else 3


def pays(beanometer, beans):
    """The highest step reached pays."""
    return max((thalers for step, thalers in beanometer.items() if beans >= step), default=0)
