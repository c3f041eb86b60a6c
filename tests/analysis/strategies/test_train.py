"""`train` on tiny budgets. How well it learns is for the benchmarks."""

import signal
from pathlib import Path

import pytest

from highbohn_sim.analysis.adapt import training
from highbohn_sim.analysis.adapt.training import FILE, ROUND, Training
from highbohn_sim.players.expert.weights import read_weights
from highbohn_sim.players.loading.loader import load_strategy
from tests.simulation.tools import PROGRAM, process, results

TRAIN = "train", "--games", 4 * ROUND, "--seed", 1, "--json"
ONE_ROUND = "train", "--games", 40, "--seed", 1, "--json"
DIES_IN_THE_THIRD_ROUND = """
import os
from highbohn_sim.analysis.adapt import training
training.SAVE_SECONDS = 0
play_round = training.Training.play_round
training.Training.play_round = lambda s, r: os._exit(9) if s.done == 2 else play_round(s, r)
"""


@pytest.fixture(scope="module")
def straight():
    return {}


@pytest.fixture
def unbroken(straight, highbohn, no_report):
    if not straight:
        straight |= results(highbohn(*TRAIN, "--jobs", 1).json)
    return straight


def test_the_seed_decides_the_weights_and_the_threads_do_not(highbohn, unbroken):
    assert results(highbohn(*TRAIN, "--jobs", 3).json) == unbroken
    assert highbohn(*TRAIN, "--seed", 2, "--jobs", 1).json["weights"] != unbroken["weights"]


def test_a_killed_run_goes_on_from_its_checkpoint_to_the_same_end(highbohn, unbroken, monkeypatch):
    with process("-c", DIES_IN_THE_THIRD_ROUND + PROGRAM, *TRAIN, "--out", "run") as killed:
        assert killed.wait() == 9, killed.stderr.read()
    play_round, rounds = Training.play_round, []
    monkeypatch.setattr(
        Training, "play_round", lambda s, r: rounds.append(s.done) or play_round(s, r)
    )
    assert results(highbohn("resume", "run", "--json").json) == unbroken
    assert rounds[0] == 2
    assert load_strategy("run/trained.toml").weights.digest == unbroken["weights"]


def test_an_interrupted_run_resumes_and_a_damaged_checkpoint_is_named(
    highbohn, unbroken, monkeypatch
):
    play_round = Training.play_round

    def press_ctrl_c(self, runner):
        if self.done == 1:
            signal.raise_signal(signal.SIGINT)
        return play_round(self, runner)

    with monkeypatch.context() as patch:
        patch.setattr(training, "SAVE_SECONDS", 0)
        patch.setattr(Training, "play_round", press_ctrl_c)
        assert highbohn(*TRAIN, "--out", "run").status == 130
    saved = Path("run", FILE).read_bytes()
    Path("run", FILE).write_bytes(saved[:1000])
    refused = highbohn("resume", "run")
    assert (refused.status, FILE in refused.err) == (2, True)
    Path("run", FILE).write_bytes(saved)
    assert results(highbohn("resume", "run", "--json").json) == unbroken


@pytest.mark.usefixtures("no_report")
@pytest.mark.slow
def test_the_saved_player_works_in_other_commands_and_can_be_trained_on(highbohn):
    Path("strategies").mkdir()
    Path("strategies/expert.toml").write_text('extends = "basic"')  # which must not get in the way
    words = "--from", "expert", "--against", "shark", "--save", "strategies/mine.toml"
    data = highbohn(*ONE_ROUND, *words).json
    assert (data["against"], data["self_play"]) == (["shark"] * 3, False)
    assert data["difference"]
    assert read_weights(Path("strategies/mine.weights")).made_by == data["reproduce"]
    assert load_strategy("mine").weights.digest == data["weights"]
    assert highbohn("compare", "mine", "built-in/expert", "--games", 8).status == 0
    assert highbohn("replay", "mine").status == 0
    tuned = highbohn("tune", "mine", "--games", 8, "--generations", 1, "--json").json
    assert load_strategy(tuned["run"]["saved"]).weights.digest == data["weights"]
    again = highbohn(*ONE_ROUND, "--from", "mine", "--rules", "cognac", "--players", 3).json
    assert again["weights"] != data["weights"]
    assert "warnings" not in again


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--from", "balanced"], "has learned nothing"),
        (["--from", "expret"], "expert"),
        (["--against", "nobody"], "nobody"),
        (["--save", "mine.py"], ".toml"),
        (["--save", "taken.toml"], "taken.toml"),
        (["--save", "heavy.toml"], "heavy.weights"),
        (["--debug"], "too slow"),
    ],
)
@pytest.mark.usefixtures("no_report")
def test_bad_input_is_refused_and_nothing_is_lost(highbohn, words, cause):
    files = [Path("taken.toml"), Path("heavy.weights")]
    for file in files:
        file.write_text("mine")
    outcome = highbohn(*ONE_ROUND, *words)
    assert outcome.status == 2
    assert cause in outcome.err
    assert [file.read_text() for file in files] == ["mine", "mine"]
