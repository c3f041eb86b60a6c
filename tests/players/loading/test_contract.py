"""One contract for every strategy, and proof that each of its checks can fail."""

from pathlib import Path

import pytest

import highbohn_sim as hb
from highbohn_sim.game.rules import RULE_SETS
from highbohn_sim.players.loading.loader import BUILT_IN, user_strategies

EXAMPLES = user_strategies(Path(__file__).parents[3] / "strategies")
STRATEGIES = [*BUILT_IN, *EXAMPLES]
TABLES = [(rules, players) for rules in RULE_SETS for players in (3, 4, 5)]
ONE_TABLE = "--rules", "highbohn", "--players", 4, "--games", 8


@pytest.mark.parametrize("name", STRATEGIES, ids=lambda name: Path(name).stem)
@pytest.mark.slow_unless("balanced", "basic", "random", "jailer", "shrewd")
def test_it_keeps_the_contract(name):
    """Each takes the next of the nine tables."""
    rules, players = TABLES[STRATEGIES.index(name) % len(TABLES)]
    assert len(hb.check_strategy(str(name), rules=rules, players=players, games=20).tables) == 1


def test_the_command_says_what_it_tried(highbohn):
    data = highbohn("strategies", "check", "basic", "--players", 3, "--games", 6, "--json").json
    assert [table["rules"] for table in data["tables"]] == ["highbohn", "cognac", "bohnanza"]
    assert (data["games"], data["slow_games"]) == (18, 3)


@pytest.mark.parametrize("option", [("--players", 6), ("--games", 0), ("--rules", "hibohn")])
def test_a_bad_option_is_bad_input(highbohn, option):
    assert highbohn("strategies", "check", "basic", *option).status == 2


SPY = """
from highbohn_sim.compiled import Record, copy, scratch
class Two(Record):
    me: Player
    neighbour: Player
"""
READS_NEIGHBOUR = """
if me.seat + 1 == table.players:
    return False
two = scratch(Two)
copy(two, me)
return two.neighbour.hand.cards[0] > 2
"""


@pytest.mark.parametrize(
    ("body", "top", "cause"),
    [
        ("return 2", "", "hook plant_more answered illegally"),
        ("wipe(me.hand)\nreturn False", "from highbohn_sim.compiled import wipe", "changed the"),
        ("return NOW % 2 == 0", "import time\nNOW = time.time_ns()", "constants differ"),
        ("return np.random.rand() < 0.5", "import numpy as np", "does not follow the run's seed"),
        ("return draw() < 0.5", "draw = __import__('random').random", "gave different games"),
        ("return table.turn * 2**62 * 4 > 0", "", "otherwise compiled than as plain Python"),
        (READS_NEIGHBOUR, SPY, "hook plant_more answers otherwise when the hidden cards change"),
    ],
)
def test_a_broken_promise_fails_the_check(plug_in, highbohn, body, top, cause):
    file = plug_in(body, f"EXTENDS = 'basic'\n{top}", hook="plant_more")
    run = highbohn("strategies", "check", file, *ONE_TABLE)
    assert (run.status, run.out) == (2, "")
    assert "mine.py" in run.err
    assert cause in run.err


@pytest.mark.slow
def test_a_fault_at_one_table_alone_is_found(plug_in, highbohn):
    body = "return 77 if table.players == 5 and not table.rules.types else WAIT"
    run = highbohn("strategies", "check", plug_in(body, "EXTENDS = 'basic'"), "--games", 5)
    assert run.status == 2
    assert "--players 5 --rules bohnanza" in run.err
