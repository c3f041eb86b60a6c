"""A run whose checkpoint no longer fits is played afresh, and nothing of it is lost."""

from dataclasses import replace
from pathlib import Path

import pytest

from highbohn_sim import load_run
from highbohn_sim.simulation import batch
from tests.simulation.tools import contents, results, stored

KEEPING = "simulate", "loner", "basic", "--keep-games", "--seed", 2, "--json"


@pytest.fixture(params=["engine", "rules version"])
def first(request, highbohn, monkeypatch):
    """A finished run, after which the program changes."""
    data = highbohn(*KEEPING, "--games", 40, "--out", "run").json
    Path("run/notes.txt").write_text("mine")
    if request.param == "engine":
        prepare = batch.prepare
        monkeypatch.setattr(batch, "prepare", lambda job, stop: prepare(replace(job, seed=1), stop))
    else:
        monkeypatch.setattr("highbohn_sim.api.launch.RULES_VERSION", 1000)
    return data


def test_the_new_results_take_the_place_of_the_old_which_are_kept(highbohn, first, caplog):
    rows = load_run("run").kept_games()
    resumed = highbohn("resume", "run", "--games", 60, "--json").json
    straight = highbohn(*KEEPING, "--games", 60, "--out", "straight").json
    assert "played afresh" in caplog.text
    assert results(resumed) == results(straight) == results(stored("run"))
    assert load_run("run").kept_games().equals(load_run("straight").kept_games())
    assert load_run("run/earlier").data == first
    assert load_run("run/earlier").kept_games().equals(rows)
    assert Path("run/notes.txt").read_text() == "mine"
    assert not Path("run/afresh").exists()


@pytest.mark.slow
def test_the_old_results_stay_until_the_new_are_whole(highbohn, interrupted, first, caplog):
    before = contents("run")
    cut = interrupted("resume", "run", "--games", 400)
    assert "highbohn resume run\n" in cut.err
    assert contents("run").items() >= before.items()
    caplog.clear()
    resumed = highbohn("resume", "run", "--json").json
    assert "afresh" not in caplog.text
    assert results(resumed) == results(highbohn(*KEEPING, "--games", 400).json)
