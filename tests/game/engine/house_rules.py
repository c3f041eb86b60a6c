"""Legal rule sets that nobody would design: random ones, and those at the limits."""

import random

from highbohn_sim.game.rules import RuleSet, limits, load_rules
from highbohn_sim.game.rules.effects import KINDS

# By moment, the conditions that it can have.
CONDITIONS = {
    "bought": (),
    "turn_start": (),
    "harvest": ("bean", "min_beans", "min_thalers"),
    "trade": ("bean",),
    "gift": ("bean",),
    "purchase": ("bean", "min_thalers"),
    "reshuffle": (),
    "end": (),
    "plant": ("bean",),
    "turn_end": (),
}
DOERS = ("owner", "rival", "anyone")
ACTIONS = ("score", "take", "draw", "pay", "discard", "steal", "keep")
COUNTS = ("building", "field", "thaler", "hand_card")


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
        "discount": {"thalers": 1 + few % 2} | ({"min_price": few - 3} if few > 3 else {}),
    }
    return {"kind": kind, **figures.get(kind, {})}


def actions_at(when):
    barred = {"reshuffle": "take", "end": "draw"}.get(when)
    return [do for do in ACTIONS if do != barred and (do != "keep" or when == "harvest")]


def triggered(chance, beans):
    when = chance.choice(list(CONDITIONS))
    effect = {"when": when, "do": chance.choice(actions_at(when))}
    if effect["do"] != "keep":
        targets = ["rivals", "leader"]
        if CONDITIONS[when] or when.startswith("turn_"):
            effect["by"] = chance.choice(DOERS)
            targets += ["actor"] * (effect["by"] != "owner")
        if effect["do"] == "steal" or chance.random() < 0.4:
            effect["to"] = chance.choice(targets)
    figures = {
        "bean": chance.choice([chance.choice(beans), chance.sample(beans, min(len(beans), 2))]),
        "min_beans": chance.randint(2, 4),
        "min_thalers": chance.randint(1, 2),
    }
    effect |= {key: figures[key] for key in CONDITIONS[when] if chance.random() < 0.3}
    if chance.random() < 0.4:
        effect["amount"] = chance.choice([-2, -1, 3] if effect["do"] == "score" else [2, 3])
    if chance.random() < 0.3:
        effect |= {"per": chance.choice(COUNTS), "every": chance.randint(1, 3)}
    # Without a limit, most sets would drain the deck within a few turns.
    if when not in ("bought", "end") and chance.random() < (
        0.3 if effect["do"] == "score" else 0.7
    ):
        effect["limit"] = chance.randint(1, 4)
    if when not in ("bought", "end") and chance.random() < 0.25:
        effect["per_turn"] = chance.randint(1, 2)
    return effect


def effects(chance, beans, kinds, count):
    """A card has each named ability once at most."""
    kinds, listed = [kind for kind in kinds if kind != "none"], []
    for _ in range(count):
        if chance.random() < 0.6:
            listed.append(triggered(chance, beans))
            continue
        listed.append(named := ability(chance, beans, kinds))
        kinds.remove(named["kind"])
        if named["kind"].endswith("_toll") and chance.random() < 0.5:
            named["limit"] = chance.randint(1, 3)
    return listed


def market(chance, beans, types, prices, sizes=None):
    """`sizes` are the numbers of effects that a card may have, if not a single ability.

    Only some types may add fields or stores, which keeps within the limits.
    """
    names, cards = [f"Type{number}" for number in range(types)], {}
    for number, name in enumerate(names):
        barred = ["store"] * (number >= 6) + ["extra_field"] * (number >= 9)
        barred += ["extra_turn_up"] * (number >= 3)
        kinds = [kind for kind in KINDS if kind not in barred]
        for rank in range(1, limits.RANKS + 1):
            if types == limits.MAX_TYPES or chance.random() < 0.9:
                card = cards[f"{rank} {name}"] = {"price": chance.choice(prices)}
                if sizes:
                    card["effects"] = effects(chance, beans, kinds, chance.choice(sizes))
                    card["points"] = card["price"] + chance.choice([-3, 0, 0, 2])
                else:
                    card["ability"] = ability(chance, beans, kinds)
    return {"types": {name: {"bean": chance.choice(beans)} for name in names}, "buildings": cards}


def seat_rules(chance, largest_hand):
    rules = {
        "hand": [chance.randint(0, largest_hand) for _ in range(limits.MAX_PLAYERS)],
        "handicap": [chance.randint(0, 8) / 2 for _ in range(limits.MAX_PLAYERS)],
        "equal_turns": True,
        "draw_by": "everyone",
    }
    return {key: rule for key, rule in rules.items() if chance.random() < 0.5}


def by_players(figure):
    return dict.fromkeys((3, 4, 5), figure)


def random_rules(seed):
    """One set in four has neither lists of effects nor seat rules."""
    chance = random.Random(seed)
    counts = [chance.randint(1, 24) for _ in range(chance.randint(1, limits.MAX_KINDS))]
    beans = {
        f"kind{n}": {"count": c, "beanometer": beanometer(chance)} for n, c in enumerate(counts)
    }
    sizes = range(5) if seed % 4 else None
    largest_hand = min(8, (sum(counts) - 1) // 5)
    return RuleSet.from_dict(
        {
            "name": f"random{seed}",
            "beans": beans,
            **market(chance, list(beans), chance.randint(0, limits.MAX_TYPES), range(5), sizes),
            "bonus": {chance.randint(1, 15): chance.randint(0, 9) for _ in range(4)},
            "supply": by_players(chance.randint(1, 4)),
            "game": {
                "hand": chance.randint(0, largest_hand),
                "plant": chance.randint(1, 4),
                "turn_up": chance.randint(1, limits.MAX_TURN_UP),
                "draw": chance.randint(1, limits.MAX_DRAW),
                "exhaustions": by_players(chance.randint(1, 4)),
                **(seat_rules(chance, largest_hand) if sizes else {}),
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


def full_of_effects():
    """Every card of the largest market is cheap and has as many effects as it may."""
    chance, rules = random.Random(0), at_the_limits(8, equal_turns=True, draw=1).to_dict()
    beans, most = list(rules["beans"]), limits.MAX_EFFECTS
    rules |= {"name": "effects", **market(chance, beans, limits.MAX_TYPES, [0, 1], [most])}
    rules["game"] |= {"draw_by": "everyone", "handicap": [-50, 50, 0.5, 49.5, -0.5]}
    return RuleSet.from_dict(rules)


def extreme_rules():
    one_card = ["game.hand=0", "beans.blue.count=1"]
    one_card += [f"beans.{bean}.count=0" for bean in load_rules().beans if bean != "blue"]
    return [
        at_the_limits(limits.MAX_KINDS),
        at_the_limits(1),
        at_the_limits(2, plant=1, turn_up=1),  # the hands grow as large as they can
        load_rules("highbohn", one_card),
        full_of_effects(),
        load_rules("highbohn", [*one_card, "game.equal_turns=true", "game.draw_by=everyone"]),
    ]
