"""The referee on games under random cards and seat rules, whole and sabotaged."""

import copy
from collections import Counter
from pathlib import Path

import pytest

from highbohn_sim.game.rules import load_rules
from tests.game.engine.house_rules import (
    ACTIONS,
    CONDITIONS,
    COUNTS,
    DOERS,
    actions_at,
    extreme_rules,
    random_rules,
)
from tests.referee.effect_sabotage import SABOTAGES
from tests.referee.games import catches, house_games_of, judge_house_rules
from tests.referee.referee import Foul, check_game

EXAMPLES = sorted((Path(__file__).parents[2] / "configs" / "rules").glob("*.toml"))


@pytest.fixture(scope="module")
def games():
    return [game for seed in range(80) for game in house_games_of(random_rules(seed), seed, 4)]


def all_that_can_come_up():
    yield from (("kind", kind) for kind in ("harvest_toll", "stew_toll", "cash_bonus", "end_bonus"))
    for when, conditions in CONDITIONS.items():
        yield from ((when, word) for word in (*actions_at(when), *conditions))
        if conditions or when == "turn_start":
            yield from ((when, word) for word in (*DOERS, "limit"))
    yield from ((do, per) for do in ACTIONS for per in (None, *COUNTS))
    # Each condition has also been the only thing to hold an effect back.
    yield from (("unmet", word) for word in ("owner", "rival", "limit", *CONDITIONS["harvest"]))
    yield from (("draw", "exhausted"), ("draw", "final"), ("turn_start", "no deck"))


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
    assert judge_house_rules(rules, series, 2)[1] == []


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_example_rules_are_kept(path):
    assert judge_house_rules(load_rules(str(path)), 1, 20)[1] == []


@pytest.mark.parametrize("name", SABOTAGES)
def test_the_referee_catches_each_sabotage(name, games):
    assert catches(SABOTAGES[name], games)


@pytest.mark.parametrize(
    "key", ["by", "bean", "min_beans", "min_thalers", "limit", "amount", "per", "every"]
)
def test_the_referee_objects_if_its_cards_lack_a_key_that_the_game_obeyed(key, games):
    with pytest.raises(Foul):
        for game, rule_set in games:
            other = copy.deepcopy(rule_set)
            for card in other["buildings"].values():
                for effect in (each for each in card.get("effects", ()) if "when" in each):
                    effect.pop(key, None)
            check_game(game, other)
