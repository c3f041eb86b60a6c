"""Rules that a designer might think of, with cards drawn from the whole language of effects."""

import random
from typing import Any

from pydantic import ValidationError

from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.effects import ACTIONS, COUNTS, MOMENTS, Trigger
from highbohn_sim.game.rules.loading import printed_rules
from highbohn_sim.simulation.job import TableRules

GAMES = {"highbohn": 5, "cognac": 3, "bohnanza": 2}  # how often each comes up
CHANGED = 0.5  # the share of those with buildings
# The moments that come so often that a designer would keep the amount small.
FREQUENT = "turn_start", "turn_end", "plant", "harvest", "trade"
# The chance that such an effect has a limit. Without one, it often decides the game on its own.
LIMITED = 0.45, 0.8, 0.9, 1.0


def random_table(chance: random.Random) -> TableRules:
    """A built-in game at some table size, and now and then with other cards and prices."""
    name = chance.choices(list(GAMES), list(GAMES.values()))[0]
    rule_set, players = printed_rules(name), chance.choice([3, 3, 4, 5])
    if rule_set.buildings and chance.random() < CHANGED:
        cards = chance.sample(list(rule_set.buildings), chance.randint(2, 8))
        rule_set = with_random_cards(chance, rule_set, cards[1:], chance.choice(LIMITED))
        shifted = rule_set.buildings[cards[0]].price + chance.choice([-1, 1])
        third_field = chance.choice([2, 3, 3, 3, 4])
        settings = f'buildings."{cards[0]}".price={shifted}', f"third_field.price={third_field}"
        rule_set = rule_set.with_settings(settings)
    return TableRules(rule_set, players)


def with_random_cards(
    chance: random.Random, printed: RuleSet, cards: list[str], limited: float = LIMITED[0]
) -> RuleSet:
    """Each of these cards gets one or two random effects in place of its own."""
    rules = printed.to_dict()
    for name in cards:
        effects = [_effect(chance, printed, limited) for _ in range(chance.choice([1, 1, 1, 2]))]
        # A drawback comes with points to make up for it.
        drawbacks = sum(
            "when" in each and not Trigger.model_validate(each).helps_owner for each in effects
        )
        price = printed.buildings[name].price
        points = price + drawbacks * chance.randint(1, 5)
        rules["buildings"][name] = {"price": price, "points": points, "effects": effects}
    return RuleSet.from_dict(rules)


def _effect(chance: random.Random, printed: RuleSet, limited: float) -> dict[str, Any]:
    beans = list(printed.beans)
    if chance.random() < 0.1:
        return chance.choice(
            [
                {"kind": "discount", "thalers": chance.randint(1, 2)},
                {"kind": "discount", "thalers": chance.randint(1, 2), "min_price": 1},
                {"kind": "extra_draw", "cards": 1},
                {"kind": "extra_turn_up", "cards": 1},
                {"kind": "harvest_toll", "bean": chance.choice(beans), "limit": 3},
            ]
        )
    while True:
        effect = _trigger(chance, beans, limited)
        try:
            Trigger.model_validate(effect)
        except ValidationError:  # such as drawing at the end
            continue
        return effect


def _trigger(chance: random.Random, beans: list[str], limited: float) -> dict[str, Any]:
    do = chance.choice(["score", *ACTIONS])
    effect: dict[str, Any] = {"when": chance.choice(list(MOMENTS)), "do": do}
    effect["to"] = chance.choice(["owner"] * 4 + ["actor", "rivals", "leader"])
    effect["by"] = chance.choice(["owner", "owner", "rival", "anyone"])
    effect |= ACTIONS[do].needs
    moment = MOMENTS[effect["when"]]
    conditions = {
        "bean": chance.sample(beans, chance.randint(1, 3)),
        "min_beans": chance.randint(2, 5),
        "min_thalers": chance.randint(1, 3),
    }
    effect |= {key: conditions[key] for key in moment.conditions if chance.random() < 0.35}
    is_frequent = effect["when"] in FREQUENT
    effect["amount"] = chance.choice([1, 1, 1, 2] if is_frequent else [1, 2, 3])
    if do == "score" and chance.random() < 0.3:
        effect["amount"] *= -1
    if chance.random() < (0.1 if is_frequent else 0.3):
        effect |= {"per": chance.choice(list(COUNTS)), "every": chance.randint(2, 3)}
    if not moment.comes_once and chance.random() < (limited if is_frequent else 0.2):
        effect["limit"] = chance.randint(2, 6)
    if moment.conditions and chance.random() < 0.25:
        effect["per_turn"] = 1
    return effect
