"""File systems without locks, and what Windows does otherwise."""

import errno
import os
import sys
from pathlib import Path

import pytest

from highbohn_sim.files import names as shell
from highbohn_sim.files import text as atomic
from highbohn_sim.runs.folder import locked

GAMES = "simulate", "basic", "--games", 4, "--json"


@pytest.mark.skipif(sys.platform == "win32", reason="Its file systems all have locks.")
@pytest.mark.filterwarnings("ignore:flock not supported")
def test_without_locks_a_run_plays_and_keeps_others_out(highbohn, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    monkeypatch.setattr("fcntl.flock", refuse)
    assert highbohn(*GAMES, "--out", "run").status == 0
    with locked(Path("run")):
        assert "Another process is writing" in highbohn("resume", "run").err
    assert highbohn("resume", "run", "--games", 8, "--json").json["games"] == 8


def test_a_file_that_is_held_for_a_moment_is_replaced(tmp_path, monkeypatch):
    replace, held, path = Path.replace, [], tmp_path / "file"

    def replace_unless_held(draft, target):
        if held:
            raise held.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_held)
    monkeypatch.setattr(atomic, "RETRY_SECONDS", (0, 0))
    held += [PermissionError()] * 2
    atomic.write_atomically(path, b"first")
    held += [PermissionError()] * 3
    with pytest.raises(PermissionError):
        atomic.write_atomically(path, b"second")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"first", [path])


@pytest.fixture
def windows_shell(monkeypatch):
    monkeypatch.setattr(shell, "is_posix_shell", lambda: False)


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("--games", "--games"),
        (r"C:\runs\one", r"C:\runs\one"),
        ("third_field.price=2", "third_field.price=2"),
        ("3 Jail", '"3 Jail"'),
        ("price=2,4", '"price=2,4"'),
        ("a&b's", '"a&b\'s"'),
        ("my runs\\", '"my runs\\\\"'),
        ('name="x y"', '"name=""x y"""'),
        ("", '""'),
    ],
)
def test_words_are_quoted_for_windows(windows_shell, word, written):
    assert shell.shell_command(word) == f"highbohn {written}"


def test_all_commands_in_a_result_are_quoted_for_the_shell(highbohn, windows_shell):
    from highbohn_sim import load_run

    data = highbohn(*GAMES, "--set", "buildings.3 Jail.price=2", "--out", "my run").json
    assert load_run("my run").resume_command.endswith('my run"')
    for command in data["reproduce"], data["lineup"][0]["portrait"]["typical_win"]["command"]:
        assert '--set "buildings.3 Jail.price=2"' in command
