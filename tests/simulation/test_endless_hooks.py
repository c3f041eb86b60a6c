"""A hook that never answers is named, and a slow one is not."""

import os
from pathlib import Path

import pytest

from highbohn_sim.simulation import faults as watch
from tests.simulation.tools import ENDLESS, PROGRAM, process

# Its loop spends nearly all its time in the parent's hook, and changes its memory.
ASKING = """
from highbohn_sim import strategy
from highbohn_sim.strategy import as_parent

class Memory(strategy.Memory):
    tries: int

def make_room(table, me, params, memory):
    while as_parent(table, me) >= 0:
        memory.tries += 1
    return 0
"""
NAPPING = """
import time
from highbohn_sim.strategy import as_parent
EXTENDS = "basic"

def quote(table, me, params, memory):
    time.sleep(0.6 * (table.turn == 1 and me.seat == 0))
    as_parent(table, me)
"""
PASSING_ON = """
from highbohn_sim.strategy import as_parent
EXTENDS = "{}"

def make_room(table, me, params, memory):
    return as_parent(table, me)
"""


@pytest.fixture(autouse=True)
def _files(highbohn, monkeypatch):
    monkeypatch.setenv(watch.PATIENCE_VARIABLE, "0.2")
    Path("endless.py").write_text(ENDLESS)
    Path("asking.py").write_text(ASKING)
    Path("heir.py").write_text(PASSING_ON.format("asking.py"))


def refusal(line):
    """In a process of its own, which takes the stuck thread with it."""
    with process("-c", PROGRAM, *line.split(), "--seed", 1, env=os.environ) as started:
        err = started.communicate()[1]
    assert started.returncode == 2, err
    assert "hook make_room has not answered in 0.2 seconds" in err
    return err


@pytest.mark.parametrize(
    "line",
    [
        "simulate endless.py --games 8",
        "balance --strategy endless.py --games 2",
        "strategies check endless.py",
        "replay endless.py",
        "replay endless.py --find 4_Bank",
    ],
)
@pytest.mark.slow_unless("simulate")
def test_it_is_named_with_its_game(line):
    err = refusal(line)
    assert "endless.py: hook" in err
    assert "endless.py --" in err.split("To see this game: highbohn replay ")[1]
    assert err.endswith("--seed 1 --game 1\n")


@pytest.mark.slow
def test_the_file_that_loops_is_named_rather_than_its_heir_or_parent():
    assert "asking.py: hook" in refusal("simulate heir.py --games 8")


@pytest.mark.parametrize("command", ["simulate", "replay"])
def test_plain_python_is_stopped(highbohn, command):
    outcome = highbohn(command, "heir.py", "--debug", "--seed", 1)
    assert outcome.status == 2
    assert "asking.py: hook make_room has not answered" in outcome.err


def test_time_spent_waiting_does_not_count(highbohn):
    Path("napping.py").write_text(NAPPING)
    outcome = highbohn("simulate", "napping.py", "--debug", "--games", 1, "--seed", 1, "--json")
    assert outcome.status == 0, outcome.err


@pytest.mark.parametrize("strategy", ["lookahead", "thinker.py"])
@pytest.mark.slow_unless("thinker")
def test_lookahead_may_take_its_time(highbohn, monkeypatch, strategy):
    monkeypatch.setenv(watch.PATIENCE_VARIABLE, "0.005")
    monkeypatch.setattr(watch, "LOOK_SECONDS", 0.001)
    Path("thinker.py").write_text(PASSING_ON.format("lookahead"))
    Path("other.py").write_text('EXTENDS = "basic"')
    outcome = highbohn("simulate", strategy, "other.py", "--games", 1, "--seed", 1, "--json")
    assert outcome.status == 0, outcome.err


def test_a_bad_limit_is_refused(highbohn, monkeypatch):
    monkeypatch.setenv(watch.PATIENCE_VARIABLE, "soon")
    outcome = highbohn("simulate", "endless.py")
    assert outcome.status == 2
    assert "HIGHBOHN_HOOK_SECONDS must be a number of seconds" in outcome.err
