"""People send run folders on, so no file in one holds a full path."""

import gzip
import shlex
from pathlib import Path

import pytest

from highbohn_sim.files import paths
from tests.simulation.tools import results, write_own_files

STUDY = '[[steps]]\ncommand = "simulate"\nstrategies = ["mine.py"]\nrules = "{}/house.toml"\n'
COMMANDS = [
    "simulate {0}/mine.py:wanted=1 basic --rules {0}/house.toml --games 40",
    "tune {0}/mine.py --only margin --games 100 --save {0}/saved.toml",
    "train --from {0}/learner.toml --rules {0}/house.toml --games 40",
    "balance --strategy {0}/mine.py --card 2_Farm --games 20",
    "rebalance --rules {0}/house.toml --card 1_Jail --strategy balanced --games 20",
    "review {0}/mine.py --judge balanced --rules {0}/house.toml --games 60",
    "study {0}/study.toml --games 20",
]


@pytest.fixture
def elsewhere(highbohn, tmp_path, monkeypatch):
    """A folder of the user's files, outside the working folder."""
    for name in "alice/files", "alice/work", "other":
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.chdir(files := tmp_path / "alice/files")
    write_own_files()
    Path("learner.toml").write_text('extends = "expert"')
    Path("study.toml").write_text(STUDY.format(files.as_posix()))
    monkeypatch.chdir(tmp_path / "alice/work")
    return files


def leaks(folder):
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if b"alice" in content:
            yield path.name


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.split()[0])
@pytest.mark.slow_unless("simulate", "tune", "study", "train", "balance")
def test_no_file_holds_a_full_path_and_resume_works_anywhere(
    highbohn, elsewhere, tmp_path, monkeypatch, line
):
    out = tmp_path / "alice/run"
    first = highbohn(*line.format(elsewhere).split(), "--seed", 1, "--out", out, "--json").json
    assert Path(first["run"]["folder"]) == out
    assert not list(leaks(out))
    assert "alice" not in str(results(first))
    monkeypatch.chdir(tmp_path / "other")
    monkeypatch.setattr(paths, "_known", {})  # as in another process
    assert results(highbohn("resume", out, "--json").json) == results(first)
    for saved in out.glob("t*ed.toml"):
        assert highbohn("strategies", "show", saved).status == 0


@pytest.mark.parametrize("home", ["alice", "other"])
def test_the_commands_in_a_result_still_run(highbohn, elsewhere, tmp_path, monkeypatch, home):
    monkeypatch.setenv("HOME", str(tmp_path / home))
    first = highbohn(*COMMANDS[0].format(elsewhere).split(), "--json").json
    assert ("~/files/mine.py" in first["reproduce"]) == (home == "alice")
    assert results(highbohn(*shlex.split(first["reproduce"])[1:], "--json").json) == results(first)


def test_a_project_may_move_to_another_machine(highbohn, elsewhere, tmp_path, monkeypatch):
    monkeypatch.chdir(elsewhere)
    first = highbohn(*COMMANDS[0].format(elsewhere).split(), "--out", "runs/one", "--json").json
    monkeypatch.chdir(tmp_path / "other")
    moved = elsewhere.rename(tmp_path / "moved")
    assert results(highbohn("resume", moved / "runs/one", "--json").json) == results(first)
