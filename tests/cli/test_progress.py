import contextlib
import os
import pty
import re
import sys

import pytest

from highbohn_sim.cli import progress
from tests.runner.tools import process


@pytest.fixture
def show(monkeypatch):
    """Tells a bar of the progress at these seconds."""

    def run(*moments):
        monkeypatch.setattr(progress.time, "monotonic", lambda: now)
        now = 0
        bar = progress.ProgressBar()
        for now, task, done in moments:  # noqa: B007
            bar(task, done, 10_000)
        bar.close()

    return run


def test_compiling_does_not_count_in_the_speed(show, capsys):
    show((0, "Playing", 0), (45, "Playing", 0), (46, "Playing", 1000))
    assert capsys.readouterr() == ("", "Playing  10% 1,000 games/s, 0:00:09 left\n")


def test_nor_do_the_games_of_before_a_resume(show, capsys):
    show((0, "Playing", 5000), (10, "Playing", 6000))
    assert capsys.readouterr().err == "Playing  60% 100 games/s, 0:00:40 left\n"


def test_a_log_gets_a_line_now_and_then(show, capsys):
    show(*((second, "Playing", second) for second in range(35)))
    assert len(capsys.readouterr().err.splitlines()) == 3


def test_a_terminal_gets_a_bar_and_its_cursor_back(show, monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    with os.fdopen(terminal, "w", encoding="utf-8") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        show((0, "[red]\x07", 0), (2, "[red]\x07", 5000))
    shown = b""
    with contextlib.suppress(OSError):  # which is how a closed terminal ends
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    lines = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", shown.decode()).split("\r")
    assert re.search(r"^\[red\]\\x07 .*━.* 50% 2,500 games/s, 0:00:02 left", "\n".join(lines), re.M)
    assert max(map(len, lines)) <= 80
    assert shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l")


def test_help_loads_no_heavy_library():
    code = (
        "import sys; from highbohn_sim import cli; cli.run(['simulate', '--help']);"
        "sys.exit(' '.join({'numba', 'pandas', 'scipy', 'matplotlib'} & {*sys.modules}) or 0)"
    )
    with process("-c", code) as program:
        out, err = program.communicate()
    assert ("--keep-games" in out, err) == (True, "")
