import contextlib
import itertools
import os
import pty
import re
import sys

import pytest

from highbohn_sim.cli import progress
from tests.simulation.tools import process


@pytest.fixture
def show(monkeypatch):
    """Tells a bar of the progress at these seconds. None is the start of a compilation."""

    on_compile = []

    def run(*moments):
        monkeypatch.setattr(progress.time, "monotonic", lambda: now)
        monkeypatch.setattr(progress, "on_compile", on_compile)
        now = 0
        bar = progress.ProgressBar()
        for now, task, done in moments:  # noqa: B007
            if done is None:
                for listener in on_compile:
                    listener()
            else:
                bar(task, done, 10_000)
        bar.close()

    return run


def test_compiling_does_not_count_in_the_speed(show, capsys):
    show((0, "Playing", 0), (45, "Playing", 10), (46, "Playing", 1010))
    assert capsys.readouterr() == ("", "Playing  10% 1,000 games/s, 0:00:09 left\n")


def test_nor_does_compiling_after_the_first_games(show, capsys):
    first = (0, "Playing", 0), (1, "Playing", 4), (1, "Playing", None), (20, "Playing", 4)
    show(*first, (45, "Playing", 100), (46, "Playing", 1100))
    assert capsys.readouterr().err == "Playing  11% 1,000 games/s, 0:00:09 left\n"


def test_the_speed_is_that_of_the_latest_games(show, capsys):
    slow = [(second, "Playing", second) for second in range(100)]
    show(*slow, *((100 + second, "Playing", 100 + 100 * second) for second in range(80)))
    assert "100 games/s" in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.usefixtures("no_report")
def test_one_bar_spans_the_rounds_of_balance(highbohn, monkeypatch):
    told = []
    monkeypatch.setattr(progress.ProgressBar, "__call__", lambda _, *news: told.append(news))
    monkeypatch.setattr("highbohn_sim.analysis.cards.judging.FIRST_GRANTS", 8)
    asked = "--card", "third field", "--precision", 0.01, "--games", 100, "--seed", 1, "--json"
    assert highbohn("balance", *asked, "--strategy", "balanced").json["games"] == 100
    tasks = [task for task, _ in itertools.groupby(task for task, _, _ in told)]
    assert len(tasks) == 3
    done = [done for task, done, _ in told if task == tasks[1]]
    assert done == sorted(done)
    assert told[-1][1:] == (100, 100)


def test_the_speed_leaves_out_the_games_of_before_a_resume(show, capsys):
    show((0, "Playing", 5000), (1, "Playing", 5100), (10, "Playing", 6000))
    assert capsys.readouterr().err == "Playing  60% 100 games/s, 0:00:40 left\n"


def test_a_plan_that_changes_does_not_lose_the_speed(monkeypatch, capsys):
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    now = 0
    with contextlib.closing(progress.ProgressBar()) as bar:
        for now in range(11):
            bar("Playing", 100 * now, 1000 + 100 * now)
    assert capsys.readouterr().err == "Playing  50% 100 games/s, 0:00:10 left\n"


def test_a_log_gets_a_line_now_and_then(show, capsys):
    show(*((second, "Playing", second) for second in range(35)))
    assert len(capsys.readouterr().err.splitlines()) == 3


def test_a_terminal_gets_a_bar_and_its_cursor_back(show, monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    with os.fdopen(terminal, "w", encoding="utf-8") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        show((0, "[red]\x07", 0), (1, "[red]\x07", 2500), (2, "[red]\x07", 5000))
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
