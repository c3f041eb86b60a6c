"""Nothing of a user's is ever overwritten or deleted."""

import tomllib
from pathlib import Path

import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.runs.folder import new_folder
from tests.simulation.tools import stored, tree

QUICK = "simulate", "basic", "--games", 4, "--json"
TUNE = "tune", "basic", "--games", 100, "--json"


def test_runs_in_the_same_second_get_a_folder_each(highbohn, monkeypatch):
    monkeypatch.setattr("time.strftime", lambda _: "now")
    folders = [highbohn(*QUICK).json["run"]["folder"] for _ in range(2)]
    assert folders == ["reports/simulate-now", "reports/simulate-now-2"]
    assert highbohn("report", "simulate-now-2", "--json").json == stored(folders[1])


def test_an_earlier_run_and_its_neighbours_are_left_alone(highbohn):
    first = highbohn(*QUICK, "--out", "run").json
    Path("run-2").write_text("mine")
    second = highbohn(*QUICK, "--out", "run")
    assert second.json["run"]["folder"] == "run-3"
    assert "run-3" in second.err
    assert (stored("run"), Path("run-2").read_text()) == (first, "mine")


def test_a_folder_of_other_files_gets_a_folder_inside(highbohn):
    Path("report.html").write_text("mine")
    assert highbohn(*QUICK, "--out", ".").json["run"]["folder"].startswith("simulate-")


def fail_in(out, meanwhile=lambda folder: None):
    with pytest.raises(InputError), new_folder("simulate", Path(out)) as folder:
        (folder / "run.json").write_text("{}")
        meanwhile(folder)
        raise InputError


def test_a_failed_start_removes_the_folders_that_it_made(highbohn):
    Path("kept").mkdir()
    fail_in("kept/new/deeper")
    assert tree() == ["kept"]


def test_a_failed_start_leaves_the_users_own_folder_as_it_was(highbohn):
    Path("own").mkdir(mode=0o750)
    Path("link").symlink_to("own")
    before = Path("own").stat()
    fail_in("link")
    fail_in("own")
    assert tree() == ["link", "own"]
    assert Path("own").stat()[:2] == before[:2]  # the mode and the inode


def test_a_failed_start_spares_a_file_that_arrived_meanwhile(highbohn):
    fail_in("run", lambda folder: (folder / "notes.txt").write_text("mine"))
    assert tree() == ["run", "run/notes.txt"]


def test_a_saved_strategy_loads_with_the_tuned_parameters(highbohn):
    Path("start.toml").write_text('extends = "basic"')
    tuned = highbohn("tune", "start.toml", *TUNE[2:], "--save", "new/best.toml").json
    assert tomllib.loads(Path("new/best.toml").read_text())["extends"] == "../start.toml"
    (strategy,) = highbohn("simulate", "new/best.toml", *QUICK[2:]).json["strategies"]
    assert tuned["params"].items() <= strategy["params"].items()


@pytest.mark.parametrize("taken", ["new/best.toml", "new"])
def test_a_name_that_is_taken_during_the_run_is_left_alone(highbohn, after_batches, taken):
    def take(_):
        Path(taken).parent.mkdir(exist_ok=True)
        Path(taken).write_text("mine")

    after_batches(1, take)
    outcome = highbohn(*TUNE, "--save", "new/best.toml", "--out", "run")
    assert Path(outcome.json["run"]["saved"]).samefile("run/tuned.toml")
    assert "left alone" in outcome.err
    assert Path(taken).read_text() == "mine"


@pytest.mark.parametrize("name", ["run", "run/run.json", "run/report.html"])
def test_a_run_is_found_from_the_paths_that_people_paste(highbohn, name):
    played = highbohn(*QUICK, "--out", "run").json
    assert highbohn("report", name, "--json").json["seed"] == played["seed"]
