"""However a run is cut short, resuming it gives what an uninterrupted run gives."""

import errno
import itertools
import json
import os
import shutil
import signal
from pathlib import Path

import pandas as pd
import pytest

from highbohn_sim import load_run
from highbohn_sim.analysis.cards import judging
from highbohn_sim.runs import kept_games
from tests.simulation.tools import results, stored, write_own_files

STUDY = """
rules = ["../house.toml"]
[[steps]]
command = "simulate"
strategies = ["careful.toml", "basic"]
games = 60
[[steps]]
command = "simulate"
strategies = ["careful.toml", "basic"]
games = 102
[[steps]]
command = "whatif"
strategies = ["basic"]
games = 50
"""
# The command, and the batch at which it is interrupted.
RUNS = {
    "guide": ("guide --games 48 --max-rules 2", 300),
    "simulate": ("simulate balanced basic --games 203", 5),
    "compare": ("compare basic loner --against basic --games 600", 12),
    "tournament": ("tournament basic balanced loner --games 300", 20),
    "tune": ("tune basic --games 900 --generations 3", 50),
    "balance": ("balance --card 1_Jail --precision 0.01 --games 60", 30),
    "pairs": ("balance --card 2_Bank --pairs --games 3 --strategy basic", 8),
    "whatif": ("whatif basic --sweep buildings.1_Bank.price=2,3 --strategy basic --games 100", 70),
    "rebalance": (
        "rebalance --rules bohnanza --set types.Bank.bean=soy "
        "--set buildings.1_Bank.points=21 --lever points "
        "--strategy balanced --max-drift 1 --games 120",
        12,
    ),
    "study": ("study plans/study.toml", 20),
}
KEEPING = "simulate", "loner", "basic", "--keep-games", "--seed", 1, "--json"


@pytest.fixture
def project(highbohn, monkeypatch):
    monkeypatch.setattr(judging, "FIRST_GRANTS", 10)
    write_own_files()
    Path("plans").mkdir()
    Path("plans/study.toml").write_text(STUDY)
    Path("plans/careful.toml").write_text('extends = "basic"\nparams.margin = 0.3\n')


def press_ctrl_c(*_, **__):
    signal.raise_signal(signal.SIGINT)


def rows(folder):
    return pd.read_parquet(Path(folder, "games.parquet"))


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.slow_unless("simulate", "compare", "tune", "balance", "study")
def test_after_ctrl_c_and_from_another_folder(highbohn, interrupted, project, monkeypatch, name):
    line, batches = RUNS[name]
    words = [*line.split(), "--seed", 7]
    cut = interrupted(*words, "--out", "cut", "--jobs", 3, batches=batches)
    assert "To finish: highbohn resume cut\n" in cut.err
    assert json.loads(cut.out) == stored("cut")
    assert stored("cut")["partial"] is True
    straight = highbohn(*words, "--jobs", 1, "--json").json
    assert results(stored("cut")) | {"partial": False} != results(straight)
    monkeypatch.chdir("plans")
    assert results(highbohn("resume", "../cut", "--json").json) == results(straight)
    assert results(stored("../cut")) == results(straight)


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.slow_unless("simulate", "tournament", "pairs")
def test_adding_games_gives_a_straight_run(highbohn, project, name):
    words = [*RUNS[name][0].split(), "--seed", 7, "--json"]
    more = 130 if name == "study" else int(words[words.index("--games") + 1]) + 5
    highbohn(*words, "--out", "raised")
    raised = highbohn("resume", "raised", "--games", more, "--json").json
    assert results(raised) == results(highbohn(*words, "--games", more).json)


def test_an_edit_to_a_runs_own_file_is_never_lost(highbohn):
    highbohn(*RUNS["tune"][0].split(), "--seed", 7, "--out", "run")
    file = Path("run/tuned.toml")
    file.write_text(edited := file.read_text() + "# my note\n")
    assert highbohn("resume", "run").status == 0
    assert file.read_text() == edited
    assert highbohn("resume", "run", "--games", 1000).status == 0
    assert "--games 1000" in file.read_text()
    assert Path("run/earlier/tuned.toml").read_text() == edited


def test_saved_games_are_not_played_again(highbohn, after_batches):
    first = highbohn("simulate", "basic", "--games", 100, "--out", "run", "--json").json
    after_batches(1, lambda _: pytest.fail("A saved game was played again."))
    assert results(highbohn("resume", "run", "--json").json) == results(first)


def test_a_parent_in_the_strategies_folder_is_found_again(highbohn, interrupted, monkeypatch):
    Path("strategies").mkdir()
    Path("strategies/elder.toml").write_text('extends = "basic"')
    Path("child.toml").write_text('extends = "elder"')
    interrupted("simulate", "child.toml", "--games", 300, "--out", "run")
    monkeypatch.chdir("run")
    assert highbohn("resume", ".", "--json").json["games"] == 300


def test_a_project_may_move(highbohn, interrupted, tmp_path, monkeypatch):
    Path("old").mkdir()
    monkeypatch.chdir("old")
    write_own_files()
    interrupted("simulate", "basic", "--rules", "house.toml", "--games", 300, "--out", "run")
    monkeypatch.chdir(Path(tmp_path / "old").rename(tmp_path / "new"))
    assert highbohn("resume", "run", "--json").json["games"] == 300


def test_kept_rows_survive_interrupts_and_added_games(highbohn, interrupted):
    highbohn(*KEEPING, "--games", 301, "--out", "straight")
    interrupted(*KEEPING, "--games", 102, "--out", "run")
    assert len(rows("run")) == 4 * stored("run")["games"]
    finished = highbohn("resume", "run", "--json").json
    finished_rows = rows("run")

    adding = interrupted("resume", "run", "--games", 301)
    assert json.loads(adding.out)["partial"] is True
    assert results(stored("run")) == results(finished)
    pd.testing.assert_frame_equal(load_run("run").kept_games(), finished_rows)

    assert results(highbohn("resume", "run", "--json").json) == results(stored("straight"))
    pd.testing.assert_frame_equal(rows("run"), rows("straight"))


def test_a_finished_run_stays_whole_if_a_resume_is_interrupted_at_once(highbohn, monkeypatch):
    finished = highbohn(*KEEPING, "--games", 6, "--out", "run").json
    monkeypatch.setattr("highbohn_sim.cli.running.say", press_ctrl_c)
    assert highbohn("resume", "run", "--games", 500, "--json").status == 130
    assert results(stored("run")) == results(finished)
    assert len(rows("run")) == 24


@pytest.fixture
def many_small_files(after_batches, monkeypatch):
    monkeypatch.setattr("highbohn_sim.simulation.executors.Threads.batch_seconds", 0)
    monkeypatch.setattr(kept_games, "ROWS_A_FILE", 1)


@pytest.mark.slow
def test_a_kill_between_any_two_writes_loses_nothing(highbohn, many_small_files, monkeypatch):
    """Files change only by renaming and deleting, so these are all that a kill can leave."""
    moments = []

    def copying(change):
        def change_after_copying(path, *others, **named):
            if Path("run/run.json").exists():
                moments.append(shutil.copytree("run", f"moment-{len(moments)}"))
            return change(path, *others, **named)

        return change_after_copying

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copying(Path.replace))
        patch.setattr(Path, "unlink", copying(Path.unlink))
        highbohn(*KEEPING, "--games", 6, "--out", "run", "--jobs", 1)
        straight = highbohn("resume", "run", "--games", 13, "--json", "--jobs", 1).json
    assert len(moments) > 20
    for folder in moments:
        resumed = highbohn("resume", folder, "--games", 13, "--json").json
        assert results(resumed) == results(straight)
        pd.testing.assert_frame_equal(rows(folder), rows("run"))
        assert not list(Path(folder).rglob("*.draft"))


@pytest.mark.slow
def test_a_disk_that_fills_at_any_write_loses_nothing(highbohn, many_small_files, monkeypatch):
    words = [*KEEPING, "--games", 10, "--jobs", 1]
    straight, resumed = highbohn(*words, "--out", "straight").json, 0
    for room in itertools.count():
        writes = itertools.count()

        def fsync(_, writes=writes, room=room):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            outcome = highbohn(*words, "--out", room)
        if outcome.status == 0:
            break
        assert outcome.status == 1
        assert f"Cannot write to {room}: No space left on device." in outcome.err
        assert (f"highbohn resume {room}" in outcome.err) == Path(str(room)).exists()
        if Path(str(room)).exists():
            assert results(highbohn("resume", room, "--json").json) == results(straight)
            pd.testing.assert_frame_equal(rows(str(room)), rows("straight"))
            resumed += 1
    assert resumed >= 3


def test_ctrl_c_during_the_report_keeps_the_results(highbohn, monkeypatch):
    monkeypatch.setattr("highbohn_sim.report.write_report", press_ctrl_c)
    outcome = highbohn("simulate", "basic", "--games", 20, "--out", "run", "--json")
    assert (outcome.status, stored("run")["partial"], stored("run")["games"]) == (130, False, 20)
    assert "highbohn resume run" in outcome.err
