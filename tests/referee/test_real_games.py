"""The referee on the engine's games, whole and sabotaged."""

import copy
import re
from collections import Counter
from pathlib import Path

import pytest

from tests.referee.games import TABLES, command_for, games_of, judge
from tests.referee.referee import ABILITY_CARDS, Foul, check_game
from tests.referee.sabotage import SABOTAGES

COGNAC_FOR_FOUR = TABLES.index(("cognac", 4))


def test_thousands_of_games_break_no_rule_and_use_every_ability():
    uses = Counter()
    for series in range(4 * len(TABLES)):
        used, fouls = judge(series, 80)
        assert not fouls, "\n".join(fouls[:3])
        uses += used
    assert [card for card in ABILITY_CARDS if not uses[card]] == []


def test_games_of_lookahead_break_no_rule():
    for series in range(len(TABLES)):
        assert judge(series, 1, ["lookahead", "balanced"])[1] == []


@pytest.fixture(scope="module")
def games():
    return list(games_of(COGNAC_FOR_FOUR, 150))


@pytest.mark.parametrize("name", SABOTAGES)
def test_the_referee_catches_each_sabotage(name, games):
    caught = 0
    for game in games:
        broken = game | {"events": [copy.copy(event) for event in game["events"]]}
        if SABOTAGES[name](broken):
            with pytest.raises(Foul):
                check_game(broken)
            caught += 1
            if caught == 10:
                break
    assert caught


def test_the_command_for_a_foul_shows_that_game(highbohn):
    *_, game = games_of(len(TABLES) + COGNAC_FOR_FOUR, 3)
    assert highbohn(*command_for(game).split()[1:], "--json").json["events"] == game["events"]


def test_the_referee_shares_no_code_with_the_engine():
    own = [path for path in Path(__file__).parent.glob("*.py") if not path.name.startswith("test_")]
    importers = [
        path.name for path in own if re.search("highbohn_sim|games import", path.read_text())
    ]
    assert importers == ["games.py"]
