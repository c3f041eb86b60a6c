"""File systems without locks, and what Windows does otherwise."""

import errno
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from highbohn_sim.files import names as shell
from highbohn_sim.files import text as atomic
from highbohn_sim.runs import folder as locks
from highbohn_sim.runs.folder import locked

GAMES = "simulate", "basic", "--games", 4, "--json"


@pytest.fixture(params=[errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def without_locks(request, monkeypatch):
    def refuse(_):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr(locks, "_lock", refuse)


def test_without_locks_a_run_plays_and_keeps_others_out(highbohn, without_locks):
    assert highbohn(*GAMES, "--out", "run").status == 0
    with locked(Path("run")):
        assert "Another process is writing" in highbohn("resume", "run").err
    assert highbohn("resume", "run", "--games", 8, "--json").json["games"] == 8


@pytest.mark.skipif(sys.platform == "win32", reason="It cannot tell there whether a process lives.")
def test_without_locks_only_a_dead_owner_on_this_machine_is_replaced(highbohn, without_locks):
    highbohn(*GAMES, "--out", "run")
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        owner = Path("run", locks.OWNER_FILE)
    owner.write_text(f"{ended.pid} another-machine")
    assert f"If there is none, delete {owner}" in highbohn("resume", "run").err
    owner.write_text(f"{ended.pid} {socket.gethostname()}")
    assert highbohn("resume", "run", "--json").status == 0
    assert not owner.exists()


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
