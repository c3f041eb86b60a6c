"""The figures printed on the cards, typed in apart from the engine's own rules files."""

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


def beanometer(bean, steps):
    return {"kind": "beanometer", "bean": bean, "beanometer": steps}


ABILITIES = {
    "2 Gold mine": {"kind": "third_field_price", "thalers": 1},
    "3 Gold mine": beanometer("garden", {1: 1, 2: 2, 3: 3}) | {"unprotected": True},
    "4 Gold mine": {"kind": "extra_field"},
    "2 Tipi": {"kind": "cash_bonus", "every": 8},
    "3 Tipi": {"kind": "cash_bonus", "every": 6},
    "4 Tipi": {"kind": "cash_bonus", "every": 5},
    "2 Bank": {"kind": "peek"},
    "3 Bank": {"kind": "order_draw"},
    "4 Bank": {"kind": "reorder"},
    "2 Farm": {"kind": "guest", "bean": "soy", "cards": 14},
    "3 Farm": {"kind": "plant_limit", "cards": 3},
    "4 Farm": {"kind": "harvest_bonus", "worth": 4, "thalers": 5},
    "2 Saloon": {"kind": "extra_field", "bean": "green"},
    "3 Saloon": {"kind": "stew", "beanometer": {3: 1, 6: 2, 7: 3, 8: 4}},
    "4 Saloon": {"kind": "stew", "beanometer": {3: 1, 5: 2, 6: 3, 7: 4, 8: 5}},
    "2 General Store": {"kind": "store", "cards": 1},
    "3 General Store": {"kind": "store", "cards": 2},
    "4 General Store": {"kind": "store", "cards": 3},
    "2 Blacksmith": {"kind": "extra_field", "bean": "chili"},
    "3 Blacksmith": beanometer("chili", {3: 1, 5: 2, 6: 3, 7: 4}),
    "4 Blacksmith": {"kind": "no_protection"},
    "2 Jail": beanometer("blue", {3: 1, 5: 2, 7: 3, 9: 4}),
    "3 Jail": beanometer("blue", {4: 2, 6: 3, 8: 4, 10: 5}),
    "4 Jail": {"kind": "harvest_toll", "bean": "blue"},
    "2 Distillery": {"kind": "close_type"},
    "3 Distillery": {"kind": "stew_toll"},
    "4 Distillery": beanometer("cognac", {3: 1, 5: 2, 7: 3, 8: 4}),
}
SETS = {
    "highbohn": {"cognac beans": False, "buildings": True},
    "cognac": {"cognac beans": True, "buildings": True},
    "bohnanza": {"cognac beans": False, "buildings": False},
}


def printed(
    name,
    one_field_per_kind=True,
    tie_break="cards_in_hand",
    mixed_field_pays="host",
    third_field_price=3,
    third_field_from_start=False,
):
    """A printed rule set, with any alternative rulings, in the shape of `rules show --json`."""
    box = SETS[name]
    beans = {kind: bean for kind, bean in BEANS.items() if kind != "cognac" or box["cognac beans"]}
    types = {bean.buys: {"bean": kind} for kind, bean in beans.items() if box["buildings"]}
    return {
        "beans": {
            kind: {"count": bean.cards, "beanometer": bean.beanometer}
            for kind, bean in beans.items()
        },
        "types": types,
        "buildings": {
            card: {"price": building.price, "ability": ABILITIES.get(card, {"kind": "none"})}
            for card, building in BUILDINGS.items()
            if building.type in types
        },
        "bonus": {4: 1, 5: 2, 6: 3, 7: 5, 8: 8},
        "supply": {3: 2, 4: 3, 5: 4},
        "game": {
            "hand": 5,
            "plant": 2,
            "turn_up": 2,
            "draw": 3,
            "exhaustions": {3: 3, 4: 3, 5: 4 if box["buildings"] else 3},
            "handicap": [],
            "equal_turns": False,
            "draw_by": "active",
        },
        "third_field": {"price": third_field_price, "from_start": third_field_from_start},
        "rulings": {
            "one_field_per_kind": one_field_per_kind,
            "tie_break": tie_break,
            "mixed_field_pays": mixed_field_pays,
        },
    }
