"""20.000 is twenty to some people and twenty thousand to others, so it is no count to type."""

import shlex
from pathlib import Path

import numpy as np
import pytest

import highbohn_sim as hb

BOTH = "could mean 20 or 20000"
STEP = '[[steps]]\ncommand = "tune"\nstrategy = "basic"\n'


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("study", STEP + "games = 20.000"),
        ("study", STEP + 'games = "20.000"'),
        ("study", STEP + "games = 20,000"),
        ("study", STEP + "generations = 20.000"),
        ("study", "seed = 20.000\n" + STEP),
        ("study", 'set = { "beans.blue.count" = 20.000 }\n' + STEP),
        ("rules check", "[beans.blue]\ncount = 20.000"),
        ("rules check", "[beans.blue]\nbeanometer = { 4 = 20.000 }"),
        ("rules check", "[game]\nexhaustions = 20.000"),
        ("position", "players = 20.000"),
        ("strategies show", 'extends = "lookahead"\nparams = { playouts = 20.000 }'),
        ("strategies show", '[[cards]]\nbuy = "Jail"\nmin_buildings = 20.000'),
    ],
)
def test_in_a_file(highbohn, command, text):
    Path("file.toml").write_text(text)
    outcome = highbohn(*command.split(), "file.toml")
    assert outcome.status == 2
    assert BOTH in outcome.err


@pytest.mark.parametrize(
    "line",
    [
        *(f"simulate --{flag} 20.000" for flag in ("games", "seed", "players", "jobs")),
        "simulate --seed 20,000",
        "simulate --set beans.blue.count=20.000",
        "simulate --set beans.blue.count=20,000",
        "simulate lookahead:playouts=20.000",
        "whatif --sweep beans.blue.count=18,20.000",
        "tune basic --generations 20.000",
        "replay --game 20.000",
        "position file.toml --advise --games 20.000",
        "strategies check basic --games 20.000",
    ],
)
def test_on_the_command_line(highbohn, line):
    outcome = highbohn(*shlex.split(line))
    assert outcome.status == 2
    assert BOTH in outcome.err


@pytest.mark.usefixtures("highbohn", "no_report")
def test_python_may_pass_a_whole_float():
    run = hb.simulate("basic", games=20.0, seed=5.0, players=3.0, jobs=1.0)
    assert run.reproduce == "highbohn simulate basic --players 3 --games 20 --seed 5"
    assert hb.resume(run, games=np.float64(40)).games == 40
    assert hb.Game(players=3.0, seed=5.0, deal=2.0, set={"game.hand": 4.0}).seed == 5
    with pytest.raises(hb.InputError, match=r"^games: must be a whole number"):
        hb.simulate("basic", games=20.5)
    with pytest.raises(hb.InputError, match=f"^games: 20.000 {BOTH}"):
        hb.simulate("basic", games="20.000")


@pytest.mark.usefixtures("highbohn", "no_report")
def test_what_has_one_reading_is_taken():
    step = '[[steps]]\ncommand = "balance"\ncards = "third field"\ntolerance = 1.500\n'
    Path("file.toml").write_text(step + "games = 2e1")
    options = hb.study("file.toml").data["steps"][0]["options"]
    assert (options["games"], options["tolerance"]) == (20, 1.5)
    assert hb.simulate("basic", games=1e3).games == 1000
