"""The referee on the engine's games, whole and sabotaged."""

import json
import re
from pathlib import Path

import pytest

from highbohn_sim.game.rules import RULE_SETS, load_rules
from tests.referee.cards import BUILDINGS, printed
from tests.referee.games import (
    RULINGS,
    TABLES,
    catches,
    command_for,
    games_of,
    judge,
    judge_house_rules,
    rulings_of,
)
from tests.referee.referee import ABILITY_CARDS
from tests.referee.sabotage import SABOTAGES

COGNAC_FOR_FOUR = TABLES.index(("cognac", 4))
FOR_FIVE = 2  # a series of games under house rules


def test_games_at_every_table_and_under_every_ruling_break_no_rule():
    # Every other table plays by alternative rulings. A new table costs more than its games.
    chosen = [table + table % 2 * len(TABLES) for table in range(len(TABLES))]
    assert {ruling for series in chosen for ruling in rulings_of(series)} == RULINGS.keys()
    for series in chosen:
        assert judge(series, 12)[1] == []


def test_every_ability_makes_a_difference_and_breaks_no_rule():
    # Five players share all four cards of a type, and free cards are at work from the start.
    free = [f"buildings.{card}.price=0" for card in BUILDINGS]
    worth_having = [f"buildings.{card}.points=9" for card in BUILDINGS]
    uses, fouls = judge_house_rules(load_rules("cognac", free + worth_having), FOR_FIVE, 30)
    assert fouls == []
    assert [card for card in ABILITY_CARDS if not uses[card]] == []


@pytest.mark.parametrize("name", RULE_SETS)
def test_the_built_in_rules_are_the_printed_ones(name, highbohn):
    own, shown = json.loads(json.dumps(printed(name))), highbohn("rules", "show", name, "--json")
    unused = ["bonus", "supply"] * (not own["buildings"])
    for part in own.keys() - unused:
        assert shown.json[part] == own[part]


def test_games_of_lookahead_break_no_rule():
    for series in range(0, len(TABLES), 4):  # each rule set and each table size once
        assert judge(series, 1, ["lookahead", "balanced"])[1] == []


@pytest.fixture(scope="module")
def games():
    return list(games_of(COGNAC_FOR_FOUR, 60))


@pytest.mark.parametrize("name", SABOTAGES)
def test_the_referee_catches_each_sabotage(name, games):
    assert catches(SABOTAGES[name], ((game, None) for game in games))


def test_the_command_for_a_foul_shows_that_game(highbohn):
    *_, game = games_of(len(TABLES) + COGNAC_FOR_FOUR, 3)
    assert highbohn(*command_for(game).split()[1:], "--json").json["events"] == game["events"]


def test_the_referee_shares_no_code_with_the_engine():
    own = [path for path in Path(__file__).parent.glob("*.py") if not path.name.startswith("test_")]
    importers = [
        path.name
        for path in own
        if re.search("highbohn_sim|games import|house_rules", path.read_text())
    ]
    assert importers == ["games.py"]
