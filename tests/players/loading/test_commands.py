"""`strategies list`, `show` and `new`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from highbohn_sim.compiled import same
from highbohn_sim.players.loading.loader import BUILT_IN


def test_the_list_survives_broken_and_noisy_files(write, highbohn):
    write("strategies/good.py", '"""Talks."""\nprint("hello")\nEXTENDS = "basic"')
    write("strategies/bad.py", "raise SystemExit")
    write("strategies/shark.toml", "")
    write("strategies/_helpers.py", "")
    entries = highbohn("strategies", "list", "--json").json["strategies"]
    assert [entry["name"] for entry in entries] == [*BUILT_IN, "bad", "good", "shark"]
    assert all(entry["idea"] for entry in entries[: len(BUILT_IN)])
    bad, good, shark = entries[-3:]
    assert (good["idea"], good["error"]) == ("Talks.", None)
    assert "line 1" in bad["error"]
    assert "is empty" in shark["error"]


def test_an_idea_stays_text(write, highbohn):
    write("strategies/a.toml", r'idea = "[/bold]\u001b[2J"')
    assert r"[/bold]\x1b[2J" in highbohn("strategies", "list").out


def test_an_idea_that_the_terminal_cannot_show_is_escaped(write):
    command = [sys.executable, "-m", "highbohn_sim", "strategies", "show", "a.toml"]
    write("a.toml", 'idea = "Zoë"\nextends = "random"')
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert subprocess.check_output(command, env=ascii_only).startswith(rb"a: Zo\xeb")


def test_show_gives_values_ranges_and_meanings(write, highbohn):
    text = """
        from highbohn_sim.strategy import Params, param
        EXTENDS, PARAMS = "random", {"greed": 2}
        class Params(Params):
            greed: int = param(1, 0, 3, "how much it wants")
            shy: bool = False
    """
    greed, shy = highbohn("strategies", "show", write("a.py", text), "--json").json["params"]
    assert list(greed.values()) == ["greed", 2, 0, 3, True, "how much it wants"]
    assert list(shy.values()) == ["shy", False, None, None, False, ""]
    lines = [line.split() for line in highbohn("strategies", "show", "a.py").out.splitlines()]
    assert ["shy", "false", "any"] in lines


@pytest.mark.parametrize(
    ("words", "file"),
    [(["mine"], "mine.py"), (["mine", "--toml"], "mine.toml"), (["mine.toml"], "mine.toml")],
)
def test_a_new_strategy_works_and_differs_from_its_parent(highbohn, play, words, file):
    assert Path(highbohn("strategies", "new", *words).out.strip()) == Path("strategies", file)
    assert highbohn("strategies", "check", "mine", "--players", 4, "--games", 8).status == 0
    assert not same(play("mine", "basic", games=40), play("balanced", "basic", games=40))


@pytest.mark.parametrize("name", ["mine", "MINE.toml", "../up", "a/b.py", "_a", ""])
def test_new_overwrites_nothing_and_takes_only_a_free_name(write, highbohn, name):
    write("strategies/mine.py", "precious")
    assert highbohn("strategies", "new", name).status == 2
    assert [str(path) for path in Path().rglob("*.*")] == [str(Path("strategies/mine.py"))]
    assert Path("strategies/mine.py").read_text() == "precious"


def test_new_says_when_it_cannot_write(write, highbohn):
    write("strategies", "a file, not a folder")
    run = highbohn("strategies", "new", "mine")
    assert run.status == 2
    assert "Cannot write" in run.err
