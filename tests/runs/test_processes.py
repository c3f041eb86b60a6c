"""Real signals to real processes."""

import gzip
import json
import signal
from pathlib import Path

import pandas as pd
import pytest

from highbohn_sim.simulation.runner import Checkpoint
from tests.simulation.tools import PATIENCE, PROGRAM, process, results, stored, wait_until

ENDLESS = "--games", "1e10", "--seed", 1, "--out", "run", "--jobs", 1, "--json"

STUCK = """
EXTENDS = "basic"

def buy(table, me, params, memory):
    print("stuck")
    turns = 1
    while turns:
        turns = turns * 3 % 1000003
    return turns
"""

# Compiling goes on for ever, in the thread and under the locks that it really has.
COMPILING = """
import threading
from highbohn_sim.compiled import cache
cache.cache_folder = lambda: None
cache.translate = lambda *_: threading.Event().wait()
"""


def games_saved():
    return sum(stage.games for stage in Checkpoint(Path("run/progress.jsonl.gz")).stages.values())


def press_ctrl_c(program):
    program.send_signal(signal.SIGINT)
    out, err = program.communicate(timeout=PATIENCE)
    assert program.returncode == 130
    assert "Traceback" not in err
    assert "highbohn resume run" in err
    return json.loads(out.splitlines()[-1])


def test_kill_and_resume(highbohn):
    words = "simulate", "loner", "basic", "--keep-games"
    with process("-c", PROGRAM, *words, *ENDLESS) as program:
        wait_until(lambda: games_saved() > 100 or program.poll() is not None)
        assert "Another process" in highbohn("resume", "run").err
    assert "highbohn resume run" in highbohn("report", "run").err
    games = games_saved() + 101
    resumed = highbohn("resume", "run", "--games", games, "--json").json
    straight = highbohn(*words, "--games", games, "--seed", 1, "--out", "straight", "--json").json
    assert results(resumed) == results(straight)
    pd.testing.assert_frame_equal(
        pd.read_parquet("run/games.parquet"), pd.read_parquet("straight/games.parquet")
    )


@pytest.mark.parametrize("flags", [[], ["--debug"]])
def test_ctrl_c_while_a_plug_in_is_stuck(highbohn, flags):
    Path("stuck.py").write_text(STUCK)
    with process("-uc", PROGRAM, "simulate", "stuck.py", *ENDLESS, *flags) as program:
        assert any(line.startswith("stuck") for line in program.stderr)
        assert press_ctrl_c(program)["partial"] is True


def test_ctrl_c_while_compiling(highbohn):
    with process("-c", COMPILING + PROGRAM, "simulate", "basic", *ENDLESS) as program:
        assert program.stderr.readline() == "Seed 1.\n"
        assert program.stderr.readline().startswith("Compiling")
        assert press_ctrl_c(program)["games"] == stored("run")["games"] == 0
    assert highbohn("resume", "run", "--games", 9, "--json").json["games"] == 9


STILL_RUNNING = "import threading as t; t.Thread(target=t.Event().wait, daemon=True).start()"
WRITING = """
import atexit, gzip
EXTENDS = "basic"
PARAMS = {"margin": 0.4}
plain, packed = open("plain.txt", "w"), gzip.open("packed.gz", "wt")
print("noted", file=plain)
print("noted", file=packed)
atexit.register(lambda: print("last", file=plain))
"""


@pytest.mark.slow
@pytest.mark.parametrize("other_thread", ["", STILL_RUNNING])
def test_what_a_plug_in_wrote_is_not_lost(highbohn, other_thread):
    Path("writer.py").write_text(WRITING)
    with process("-c", other_thread + PROGRAM, "strategies", "show", "writer.py") as program:
        assert program.wait(PATIENCE) == 0
    assert Path("plain.txt").read_text() == "noted\nlast\n"
    assert gzip.decompress(Path("packed.gz").read_bytes()) == b"noted\n"
