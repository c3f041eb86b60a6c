import re

import pytest

from highbohn_sim.game.events.sentences import Teller, narrate
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.table.steps import Stepper
from tests.game.engine.house_rules import extreme_rules, random_rules


def card(bean, pile="hand"):
    return {"bean": bean, "from": pile, "place": 1}


@pytest.mark.parametrize(
    ("give", "take", "sentence"),
    [
        ([card("red")], [card("soy")], "Seat 2 gives a red for seat 1's soy."),
        ([card("red", "turned_up")] * 2, [], "Seat 2 gives 2 turned-up red to seat 1."),
        ([], [card("soy", "store")], "Seat 1 gives a stored soy to seat 2."),
    ],
)
def test_deals_in_words(give, take, sentence):
    deal = {"event": "trade", "seat": 2, "partner": 1, "give": give, "take": take}
    assert list(Teller().tell([deal])) == [sentence]


def recorder(rules, *strategies):
    return Stepper(table_job(TableRules(rules, 5), 3, [load_strategy(name) for name in strategies]))


@pytest.mark.parametrize("strategy", ["basic", "balanced"])
def test_the_table_after_the_last_turn_comes_before_the_final_harvest(strategy):
    replay = recorder(load_rules(), strategy).record(1)
    turns = sum(event["event"] == "turn" for event in replay.events)
    assert len(replay.tables) == turns + 2
    planted = [
        any(crop for s in t["seats"] for crop in s["fields"].values()) for t in replay.tables
    ]
    assert planted[-2:] == [True, False]


@pytest.mark.parametrize(
    "rules",
    [load_rules("cognac"), *map(random_rules, range(4)), *extreme_rules()[::3]],
    ids=lambda rules: rules.name,
)
def test_any_game_is_told_in_80_columns_and_taking_tables_does_not_change_it(rules):
    games = recorder(rules, "random", "basic", "balanced")
    replay = games.record(2)
    assert replay.events == games.record(2, with_tables=False).events
    lines = list(narrate(replay, None, {}))
    assert max(map(len, lines)) <= 80
    for word, kind in ("harvests", "harvest"), ("buys the", "buy"):
        told = sum(bool(re.match(rf"  Seat \d {word}", line)) for line in lines)
        assert told == sum(event["event"] == kind for event in replay.events)
