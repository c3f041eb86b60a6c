"""What the commands make of their players: budgets, warnings and a word on their strength."""

import shlex
from pathlib import Path

import pytest

from highbohn_sim.analysis.reports import report_of
from highbohn_sim.players.loading.loader import BUILT_IN, load_strategy, strength_of
from highbohn_sim.simulation.budgets import usual_games

POSITION = Path(__file__).parents[2] / "configs/positions/what-to-buy.toml"
pytestmark = pytest.mark.usefixtures("no_report")


def run(highbohn, line):
    return highbohn(*shlex.split(line), "--games", 8, "--seed", 1, "--json").json


def test_the_slowest_player_sets_the_budget():
    recipes = [load_strategy(name) for name in ("balanced", "expert", "lookahead")]
    budgets = [usual_games("simulate", recipes[:count]) for count in (1, 2, 3)]
    assert budgets == [200_000, 20_000, 100]


@pytest.mark.parametrize(("playouts", "games"), [(0, 20_000), (40, 1000), (800, 50), (10**5, 8)])
def test_lookahead_gets_as_many_games_as_its_playouts_allow(playouts, games):
    assert usual_games("simulate", [load_strategy(f"lookahead:playouts={playouts}")]) == games


def test_advice_takes_a_strategy(highbohn):
    words = "position", POSITION, "--advise", "--seat", 2, "--games", 4, "--json"
    usual, other = highbohn(*words).json, highbohn(*words, "--strategy", "balanced").json
    assert (usual["advice"]["strategy"], other["advice"]["strategy"]) == ("expert", "balanced")
    assert other["advice"]["options"] != usual["advice"]["options"]
    assert highbohn("position", POSITION, "--strategy", "expert").status == 2


def test_a_broken_adviser_is_bad_input(highbohn):
    Path("bad.py").write_text("def plant_more(table, me, params, memory):\n    return 7\n")
    outcome = highbohn("position", POSITION, "--advise", "--games", 2, "--strategy", "bad.py")
    assert outcome.status == 2
    assert "bad.py" in outcome.err


def test_every_built_in_has_a_measured_strength():
    assert [name for name in BUILT_IN if strength_of(load_strategy(name)) is None] == []


def test_a_report_says_how_strong_its_players_are_and_which_are_unmeasured(highbohn):
    Path("mine.toml").write_text('extends = "basic"')
    data = run(highbohn, "simulate balanced mine.toml balanced:rent=0.2")
    sentence = report_of(data).players
    assert "balanced (middling); mine and balanced:rent=0.2 (of unmeasured strength)" in sentence
