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
                bar(task, done)
        bar.close()

    return run


def test_compiling_does_not_count_in_the_pace(show, capsys):
    show((0, "Playing", 0), (1, "Playing", None), (14, "Playing", 0), (24, "Playing", 0.25))
    assert capsys.readouterr() == ("", "Playing  25%, about 30 s left\n")


def test_no_time_is_told_before_the_pace_has_shown(show, capsys):
    show((0, "Playing", 0), (20, "Playing", 0.02))
    assert capsys.readouterr().err == "Playing   2%\n"


@pytest.mark.usefixtures("no_report")
def test_one_bar_spans_the_whole_run(highbohn, monkeypatch):
    told = []
    monkeypatch.setattr(progress.ProgressBar, "__call__", lambda _, *news: told.append(news))
    monkeypatch.setattr("highbohn_sim.analysis.cards.judging.FIRST_GRANTS", 8)
    asked = "--card", "third field", "--precision", 0.01, "--games", 100, "--seed", 1, "--json"
    assert highbohn("balance", *asked, "--strategy", "balanced").json["games"] == 100
    shares = [share for _, share in told]
    assert len(list(itertools.groupby(task for task, _ in told))) == 3
    assert shares == sorted(shares)
    assert (shares[0] < 0.1, shares[-1]) == (True, pytest.approx(1))


def test_the_pace_leaves_out_the_games_of_before_a_resume(show, capsys):
    show((0, "Playing", 0), (0.5, "Playing", 0.5), (60.5, "Playing", 0.6))
    assert capsys.readouterr().err == "Playing  60%, about 4 min left\n"


def test_a_log_gets_a_line_ever_more_seldom(show, capsys):
    show(*((second, "Playing", second / 200) for second in range(200)))
    assert len(capsys.readouterr().err.splitlines()) == 3


def test_a_terminal_gets_a_bar_and_its_cursor_back(show, monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    with os.fdopen(terminal, "w", encoding="utf-8") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        show((0, "[red]\x07", 0), (1, "[red]\x07", 0.25), (2, "[red]\x07", 0.5))
    shown = b""
    with contextlib.suppress(OSError):  # which is how a closed terminal ends
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    lines = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", shown.decode()).split("\r")
    assert re.search(r"^\[red\]\\x07 .*━.* 50%, about 5 s left", "\n".join(lines), re.M)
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
