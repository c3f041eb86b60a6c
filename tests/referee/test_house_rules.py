"""The referee on games under random cards and seat rules, whole and sabotaged."""

import copy
from collections import Counter
from pathlib import Path

import pytest

from highbohn_sim.game.rules import RuleSet, load_rules
from tests.game.engine.house_rules import (
    ACTIONS,
    CONDITIONS,
    COUNTS,
    DOERS,
    actions_at,
    by_players,
    extreme_rules,
    random_rules,
)
from tests.referee.effect_sabotage import SABOTAGES
from tests.referee.games import catches, house_games_of, judge_house_rules
from tests.referee.referee import Foul, check_game

EXAMPLES = sorted((Path(__file__).parents[2] / "configs" / "rules").glob("*.toml"))
TARGETS = ("owner", "actor", "rivals", "leader")
CORNERS = Path(__file__).with_name("corners.toml")
# Why an action came to nothing, and other cases that the rules single out.
CASES = {
    "pay": ("empty purse", "only locked thalers"),
    "discard": ("empty hand", "only the front card"),
    "steal": ("empty hand", "only the front card", "behind the front card", "from itself"),
    "keep": (
        *("stew", "only guests", "tolled", "no discards", "last card", "shuffled"),
        *("final harvest", "no room for the front card", "no room for a bean set aside"),
    ),
    "draw": ("exhausted", "final"),
    "order_draw": ("settled card lost", "loose card lost"),
    "turn_start": ("no deck",),
    "leader": ("tie",),
    "bean": ("list",),
    "discount": ("min_price",),
}


def targets_of(do):
    return {"keep": TARGETS[:1], "steal": TARGETS[1:]}.get(do, TARGETS)


def effect_in_rotation(when, do, number):
    """The other parts of an effect take turns as `number` grows."""

    def pick(choices):
        return choices[number % len(choices)]

    effect, targets = {"when": when, "do": do}, targets_of(do)
    if do != "keep" and (CONDITIONS[when] or when.startswith("turn_")):
        effect["by"] = pick(DOERS)
    if effect.get("by", "owner") == "owner":
        targets = [target for target in targets if target != "actor"]
    effect["to"] = pick(targets)
    if per := pick((None, *COUNTS)):
        effect["per"] = per
    if when not in ("bought", "end"):
        effect |= {"limit": 2, "per_turn": 1}
    figures = {"bean": ["blue", "chili", "cognac"], "min_beans": 2, "min_thalers": 1}
    if do != "keep" and (condition := pick((None, *CONDITIONS[when]))):
        effect[condition] = figures[condition]
    return effect


def rules_in_rotation(shift):
    """Every action at every moment, on cards that five players all buy, most of them at once."""
    rules = load_rules("cognac").to_dict()
    pairs = [(when, do) for when in CONDITIONS for do in actions_at(when)]
    effects = [effect_in_rotation(*pair, number) for number, pair in enumerate(pairs, shift)]
    cards = list(rules["buildings"])
    rules["name"] = f"rotation{shift}"
    rules["buildings"] = {
        card: {"price": int("Jail" in card), "points": 50, "effects": effects[n :: len(cards)]}
        for n, card in enumerate(cards)
    }
    rules["game"]["exhaustions"] = by_players(2)
    return RuleSet.from_dict(rules)


@pytest.fixture(scope="module")
def games():
    # A series' number is its seed, and those with a remainder of 2 by 3 are for five players.
    series = [(load_rules(str(CORNERS)), 2, 12)]
    series += [(rules_in_rotation(shift), 2 + 3 * shift, 3) for shift in range(5)]
    series += [(random_rules(seed), seed, 3) for seed in range(32)]
    return [game for each in series for game in house_games_of(*each)]


def all_that_can_come_up():
    yield from (("kind", kind) for kind in ("harvest_toll", "stew_toll", "cash_bonus", "end_bonus"))
    for when, conditions in CONDITIONS.items():
        yield from ((when, word) for word in (*actions_at(when), *conditions))
        if conditions or when.startswith("turn_"):
            yield from ((when, word) for word in (*DOERS, "limit", "per_turn"))
    yield from ((do, per) for do in ACTIONS for per in (None, *COUNTS))
    for do in ACTIONS:
        yield from ((do, f"to {target}") for target in targets_of(do))
    # Each condition has also been the only thing to hold an effect back.
    yield from (
        ("unmet", word) for word in ("owner", "rival", "limit", "per_turn", *CONDITIONS["harvest"])
    )
    yield from ((part, case) for part, cases in CASES.items() for case in cases)


def test_random_rules_are_kept_and_every_part_of_an_effect_comes_up(games):
    seen = Counter()
    for game, rule_set in games:
        try:
            seen += check_game(game, rule_set)
        except Foul as foul:
            pytest.fail(f"{foul}\n  rules {game['rules']}, deal {game['deal']}")
    assert [part for part in all_that_can_come_up() if not seen[part]] == []


@pytest.mark.parametrize(("series", "rules"), list(enumerate(extreme_rules())))
def test_rules_at_the_limits_are_kept(series, rules):
    assert judge_house_rules(rules, series, 1)[1] == []


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_example_rules_are_kept(path):
    assert judge_house_rules(load_rules(str(path)), 1, 8)[1] == []


@pytest.mark.parametrize("name", SABOTAGES)
def test_the_referee_catches_each_sabotage(name, games):
    assert catches(SABOTAGES[name], games)


def without(key):
    return lambda effect: {name: value for name, value in effect.items() if name != key}


def swapped(key, old, new):
    return lambda effect: effect | {key: new} if effect.get(key) == old else effect


def first_bean_only(effect):
    return effect | {"bean": effect["bean"][0]} if isinstance(effect.get("bean"), list) else effect


KEYS = ("by", "bean", "min_beans", "min_thalers", "limit", "per_turn", "amount", "per", "every")
MISPRINTS = {f"no {key}": without(key) for key in (*KEYS, "min_price")} | {
    "first bean only": first_bean_only,
    "owner for actor": swapped("to", "actor", "owner"),
    "leader for rivals": swapped("to", "rivals", "leader"),
    "rivals for leader": swapped("to", "leader", "rivals"),
    "turn_start for turn_end": swapped("when", "turn_end", "turn_start"),
    "harvest for plant": swapped("when", "plant", "harvest"),
}


@pytest.mark.parametrize("name", MISPRINTS)
def test_the_referee_objects_if_its_cards_differ_from_those_that_the_game_obeyed(name, games):
    with pytest.raises(Foul):
        for game, rule_set in games:
            other = copy.deepcopy(rule_set)
            for card in other["buildings"].values():
                if "effects" in card:
                    card["effects"] = [
                        MISPRINTS[name](effect)
                        if "when" in effect or "min_price" in effect
                        else effect
                        for effect in card["effects"]
                    ]
            if other != rule_set:
                check_game(game, other)
