"""Cards that a designer might think of, drawn at random from the whole language of effects."""

import random
from typing import Any, NamedTuple

from pydantic import ValidationError

from highbohn_sim.game.rules import RuleSet, load_rules
from highbohn_sim.game.rules.effects import ACTIONS, COUNTS, MOMENTS, Trigger

# The moments that come so often that a designer would keep the amount small.
FREQUENT = "turn_start", "turn_end", "plant", "harvest", "trade"


class NewCard(NamedTuple):
    name: str  # of the printed card whose place it takes
    rules: RuleSet


def random_card(seed: int, number: int) -> NewCard:
    """The printed rules, with one card of one or two effects in place of a printed one."""
    chance, printed = random.Random(f"{seed} {number}"), load_rules()
    name = chance.choice(list(printed.buildings))
    effects = [_effect(chance, list(printed.beans)) for _ in range(chance.choice([1, 1, 1, 2]))]
    # A drawback comes with points to make up for it.
    drawbacks = sum(
        "when" in each and not Trigger.model_validate(each).helps_owner for each in effects
    )
    points = printed.buildings[name].price + drawbacks * chance.randint(1, 5)
    rules = printed.to_dict()
    rules["buildings"][name] = {"price": printed.buildings[name].price, "points": points}
    rules["buildings"][name]["effects"] = effects
    return NewCard(name, RuleSet.from_dict(rules))


def _effect(chance: random.Random, beans: list[str]) -> dict[str, Any]:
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
        effect = _trigger(chance, beans)
        try:
            Trigger.model_validate(effect)
        except ValidationError:  # such as drawing at the end
            continue
        return effect


def _trigger(chance: random.Random, beans: list[str]) -> dict[str, Any]:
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
    if not moment.comes_once and chance.random() < (0.45 if is_frequent else 0.2):
        effect["limit"] = chance.randint(2, 6)
    if moment.conditions and chance.random() < 0.25:
        effect["per_turn"] = 1
    return effect
