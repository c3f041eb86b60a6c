"""Legal rule sets that nobody would design: random ones, and those at the limits."""

import random

from highbohn_sim.rules import ABILITY_KINDS, RuleSet, limits, load_rules


def beanometer(chance):
    steps, thalers = {}, 0
    for beans in sorted(chance.sample(range(1, 10), chance.randint(1, 4))):
        steps[beans] = thalers = chance.randint(thalers, beans)
    return steps


def ability(chance, beans, kinds):
    kind, bean, few = chance.choice(kinds), chance.choice(beans), chance.randint(1, 6)
    figures = {
        "third_field_price": {"thalers": few - 1},
        "beanometer": {"bean": bean, "beanometer": beanometer(chance), "unprotected": few > 3},
        "extra_field": {"bean": bean} if few > 3 else {},
        "cash_bonus": {"every": few},
        "guest": {"bean": bean, "cards": 2 * few},
        "plant_limit": {"cards": few},
        "harvest_bonus": {"worth": chance.randint(1, 3), "thalers": few - 1},
        "stew": {"beanometer": beanometer(chance)},
        "store": {"cards": 1 + few % 2},
        "harvest_toll": {"bean": bean},
        "end_bonus": {"thalers": few},
        "extra_draw": {"cards": 1 + few % 3},
        "extra_turn_up": {"cards": 1},
        "discount": {"thalers": 1 + few % 2},
    }
    return {"kind": kind, **figures.get(kind, {})}


def market(chance, beans, types, prices):
    """Only some types may add fields or stores, which keeps within the limits."""
    names, cards = [f"Type{number}" for number in range(types)], {}
    for number, name in enumerate(names):
        barred = ["store"] * (number >= 6) + ["extra_field"] * (number >= 9)
        barred += ["extra_turn_up"] * (number >= 3)
        kinds = [kind for kind in ABILITY_KINDS if kind not in barred]
        for rank in range(1, limits.RANKS + 1):
            if types == limits.MAX_TYPES or chance.random() < 0.9:
                price = chance.choice(prices)
                cards[f"{rank} {name}"] = {"price": price, "ability": ability(chance, beans, kinds)}
    return {"types": {name: {"bean": chance.choice(beans)} for name in names}, "buildings": cards}


def by_players(figure):
    return dict.fromkeys((3, 4, 5), figure)


def random_rules(seed):
    chance = random.Random(seed)
    counts = [chance.randint(1, 24) for _ in range(chance.randint(1, limits.MAX_KINDS))]
    beans = {
        f"kind{n}": {"count": c, "beanometer": beanometer(chance)} for n, c in enumerate(counts)
    }
    return RuleSet.from_dict(
        {
            "name": f"random{seed}",
            "beans": beans,
            **market(chance, list(beans), chance.randint(0, limits.MAX_TYPES), range(5)),
            "bonus": {chance.randint(1, 15): chance.randint(0, 9) for _ in range(4)},
            "supply": by_players(chance.randint(1, 4)),
            "game": {
                "hand": chance.randint(0, min(8, (sum(counts) - 1) // 5)),
                "plant": chance.randint(1, 4),
                "turn_up": chance.randint(1, limits.MAX_TURN_UP),
                "draw": chance.randint(1, limits.MAX_DRAW),
                "exhaustions": by_players(chance.randint(1, 4)),
            },
            "third_field": {"price": chance.randint(0, 4), "from_start": chance.random() < 0.2},
            "rulings": {
                "one_field_per_kind": chance.random() < 0.5,
                "tie_break": chance.choice(["cards_in_hand", "shared", "later_seat"]),
                "mixed_field_pays": chance.choice(["host", "guest"]),
            },
            "trading": {
                "favours": chance.choice(["active", "partner", "both"]),
                "gifts": chance.random() < 0.7,
                "deal_size": chance.randint(1, 2),
                "max_deals": chance.choice([0, 2, 12, limits.MAX_DEALS]),
            },
        }
    )


def at_the_limits(kinds, **game):
    """The largest deck and market, with every field and store to be had for nothing."""
    chance, rules = random.Random(kinds), load_rules().to_dict()
    meter = {beans: beans for beans in range(1, limits.MAX_STEP + 1)}
    beans = {
        f"kind{n}": {"count": limits.MAX_DECK // kinds, "beanometer": meter} for n in range(kinds)
    }
    rules |= {"name": f"limits{kinds}", "beans": beans, "supply": by_players(4)}
    rules |= market(chance, list(beans), limits.MAX_TYPES, [0, 0, limits.MAX_THALERS])
    for number in range(9):
        for rank in 1, 2, 3, 4:
            rules["buildings"][f"{rank} Type{number}"]["price"] = 0
        rules["buildings"][f"1 Type{number}"]["ability"] = {"kind": "extra_field"}
        if number < 6:
            rules["buildings"][f"2 Type{number}"]["ability"] = {"kind": "store", "cards": 2}
    rules["bonus"] = {limits.MAX_TYPES: limits.MAX_THALERS}
    rules["trading"]["max_deals"] = limits.MAX_DEALS
    rules["game"] = {
        "hand": limits.MAX_HAND,
        "plant": limits.MAX_PLANT,
        "turn_up": limits.MAX_TURN_UP,
        "draw": limits.MAX_DRAW,
        "exhaustions": by_players(limits.MAX_EXHAUSTIONS),
    } | game
    return RuleSet.from_dict(rules)


def extreme_rules():
    one_card = ["game.hand=0", "beans.blue.count=1"]
    one_card += [f"beans.{bean}.count=0" for bean in load_rules().beans if bean != "blue"]
    return [
        at_the_limits(limits.MAX_KINDS),
        at_the_limits(1),
        at_the_limits(2, plant=1, turn_up=1),  # the hands grow as large as they can
        load_rules("highbohn", one_card),
    ]
