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


@pytest.mark.parametrize(
    "line",
    [
        "simulate expert",
        "compare expert balanced",
        "seats expert",
        "tune expert --generations 1 --save mine.toml",
        "simulate expert --rules renamed.toml",
    ],
)
def test_the_expert_plays_the_printed_game_without_a_word(highbohn, line):
    Path("renamed.toml").write_text('extends = "highbohn"')
    data = run(highbohn, line)
    assert data["games"]
    assert not [each for each in data.get("warnings", []) if "weights" in each]


@pytest.mark.slow
def test_under_other_rules_it_names_its_weights_and_a_command_that_ends_the_warning(highbohn):
    rules = "--set game.draw=2"
    (warning,) = run(highbohn, f"simulate expert {rules}")["warnings"]
    assert "weights for highbohn with 4 players" in warning
    assert "warnings" not in run(highbohn, warning.partition(": highbohn ")[2])
    assert "warnings" not in run(highbohn, f"simulate adapted.toml {rules}")
    (warning,) = run(highbohn, f"simulate adapted.toml {rules} --players 3")["warnings"]
    assert f"train --from adapted.toml --players 3 {rules}" in warning


def test_a_sweep_gets_one_warning(highbohn):
    line = "whatif --strategy expert --sweep game.draw=1,2"
    (warning,) = (each for each in run(highbohn, line)["warnings"] if "weights" in each)
    assert "1 other such table" in warning


def test_advice_takes_a_strategy(highbohn):
    words = "position", POSITION, "--advise", "--seat", 2, "--games", 4, "--json"
    usual, other = highbohn(*words).json, highbohn(*words, "--strategy", "balanced").json
    assert (usual["advice"]["strategy"], other["advice"]["strategy"]) == ("expert", "balanced")
    assert other["advice"]["options"] != usual["advice"]["options"]
    changed = highbohn(*words, "--strategy", "expert", "--set", "third_field.price=1")
    assert "train --from expert" in changed.err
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
    sentence = dict(report_of(data).assumptions)["Their strength"]
    assert "balanced wins 25%." in sentence
    assert "of mine and balanced:rent=0.2 is unmeasured" in sentence
