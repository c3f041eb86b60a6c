"""Ordinary Python works in a user's file, and an edit takes effect."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

from highbohn_sim.compiled import cache, same
from highbohn_sim.errors import StrategyError
from highbohn_sim.players.loading import plug_ins
from highbohn_sim.players.loading.loader import load_strategy

BUYS_IF = "return first(buyable(table, my_seat(table, me))) if {} else WAIT"
BASIC = "EXTENDS = 'basic'\n"


def test_a_hook_that_asks_its_parent_plays_the_parents_games(plug_in, play):
    child = play(plug_in("return as_parent(table, me)"), "basic", games=40)
    assert same(child, play("balanced", "basic", games=40))


def test_everyday_python_plays_alike_compiled_and_plain(write, play, purchases):
    file = write(
        "mine.py",
        """
        from __future__ import annotations

        import math
        import numba
        import numpy as np
        from highbohn_sim import strategy
        from highbohn_sim.strategy import *

        def squares():
            return np.arange(5) ** 2

        EXTENDS = "basic"
        SQUARES, LIKED, WEIGHTS = squares(), [1, 2], (0.5, 1.5)

        class Params(strategy.Params):
            keen: bool = True
            least: float = 0.25

        class Memory(strategy.Memory):
            asked: int = 0
            seen: Row[float] = row(4)

        @numba.njit(cache=True)
        def worth(cost, extra=1):
            return math.sqrt(SQUARES[cost]) * WEIGHTS[cost % 2] + abs(-extra)

        @numba.njit
        def buy(table, me, params, memory):
            memory.asked += 1
            memory.seen[me.seat] = max(memory.seen[me.seat], worth(1), worth(2, extra=3))
            items = buyable(table, my_seat(table, me))
            cards = [each for each in bits(items) if price(table, each) in LIKED]
            if cards and params.keen and min(chance(me), 1) > params.least:
                return cards[-1]
            return WAIT

        def main():
            raise SystemExit

        if __name__ == "__main__":
            main()
        """,
    )
    compiled = play(file, "basic", games=2)
    assert same(compiled, play(file, "basic", games=2, plain=True))
    assert {name[0] for name in purchases(compiled)} <= {"1", "2"}
    assert purchases(compiled)


def test_an_edit_takes_effect_in_the_same_process(plug_in, play, purchases):
    assert not purchases(play(plug_in(BUYS_IF.format(0), BASIC), "basic"))
    assert purchases(play(plug_in(BUYS_IF.format(1), BASIC), "basic"))


@pytest.mark.parametrize("helper", ["helper", "tools.helper"])
def test_so_does_an_edit_to_an_imported_file(plug_in, write, play, purchases, helper):
    file = plug_in(BUYS_IF.format("keen()"), f"{BASIC}from {helper} import keen")
    for keen in 0, 1:
        write(helper.replace(".", "/") + ".py", f"def keen():\n    return {keen}\n")
        assert bool(purchases(play(file, "basic"))) == keen


def test_even_if_a_notebook_has_imported_that_file(plug_in, write, play, purchases, monkeypatch):
    write("knobs.py", "KEEN = 0\n")
    monkeypatch.syspath_prepend(Path.cwd())
    theirs = importlib.import_module("knobs")
    write("knobs.py", "KEEN = 1\n")
    bought = purchases(play(plug_in(BUYS_IF.format("knobs.KEEN"), BASIC + "import knobs"), "basic"))
    assert sys.modules.pop("knobs") is theirs
    assert bought


@pytest.mark.parametrize("use", ["KEEN", "keen()"])
def test_and_an_edit_to_data_that_it_reads(plug_in, write, play, purchases, use):
    top = BASIC + "KEEN = int(open('keen.txt').read())\n"
    top += "def keen(value=KEEN):\n    return value" if use != "KEEN" else ""
    file = plug_in(BUYS_IF.format(use), top)
    for keen in 0, 1:
        write("keen.txt", str(keen))
        assert bool(purchases(play(file, "basic"))) == keen


def test_two_hooks_from_one_factory_keep_their_own_code(write, play):
    factory = """
        def always(answer):
            def hook(table, me, params, memory):
                return answer
            return hook
        EXTENDS = "basic"
        buy, plant_more = always(-2), always(0)
    """
    file = write("mine.py", factory)
    assert same(play(file, "basic", games=1), play(file, "basic", games=1, plain=True))


def test_one_hook_compiles_nothing_but_that_hook(plug_in, play, monkeypatch):
    play("balanced", "basic")
    compiled, translate = [], cache.translate
    monkeypatch.setattr(cache, "cache_folder", lambda: None)
    monkeypatch.setattr(
        cache, "translate", lambda f, *rest: compiled.append(f.__name__) or translate(f, *rest)
    )
    play(plug_in("in_no_other_test = as_parent(table, me)\nreturn in_no_other_test"), "basic")
    assert compiled == ["buy"]


@pytest.mark.slow
def test_the_next_process_plays_the_cached_code(plug_in, write, play):
    write("helper.py", "def complain(turn):\n    if turn > 9:\n        print('late', turn)\n")
    top = BASIC + "from helper import complain\nclass Mine(Exception): pass"
    body = "complain(table.turn)\nif table.turn > 12:\n    raise Mine('enough')\nreturn False"
    file = plug_in(body, top, hook="plant_more")
    with pytest.raises(StrategyError, match="Mine: enough"):
        play(file, "basic", "random")
    command = [sys.executable, "-m", "highbohn_sim", "strategies", "check", file]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 2
    assert "late 1" in run.stderr
    assert "hook plant_more raised Mine: enough" in run.stderr
    assert "Compiling" not in run.stderr


def test_a_worker_without_the_files_plays_the_same_games(plug_in, write, play, monkeypatch):
    write("helper.py", "def keen(turn):\n    return turn > 9\n")
    top = BASIC + "from helper import keen"
    recipe = load_strategy(plug_in(BUYS_IF.format("keen(table.turn)"), top))
    here = play(recipe, "basic", games=1)
    for file in "mine.py", "helper.py":
        Path(file).unlink()
    monkeypatch.setattr(plug_ins, "_imports", {})
    assert same(here, play(recipe, "basic", games=1, plain=True))


def test_what_the_rules_lack_is_an_empty_set(plug_in, play):
    top = "class Params(Params):\n    a: int = card('3 Jail')\n    b: int = building_type('Jail')"
    file = plug_in("assert set_of(params.a) | cards_of(params.b) == 0\nreturn WAIT", top)
    tallies = [play(file, "basic", games=1, rules="bohnanza", plain=each) for each in (False, True)]
    assert same(*tallies)


def test_memory_starts_each_game_at_zero(plug_in, play):
    body = "assert memory.turn <= table.turn\nmemory.turn = table.turn\nreturn PASS"
    file = plug_in(body, "class Memory(Memory):\n    turn: int", hook="harvest")
    assert play(file, games=3).turns.n == 3


def test_debug_runs_print_and_breakpoint(plug_in, highbohn, monkeypatch, no_report):
    stops = []
    monkeypatch.setattr(sys, "breakpointhook", lambda: stops.append(sys._getframe(1).f_locals))
    file = plug_in("print(f'{progress(table):.2f}', me.hand)\nbreakpoint()\nreturn WAIT", BASIC)
    run = highbohn("simulate", file, "basic", "--debug", "--games", 4, "--seed", 1, "--json")
    assert run.json["games"] == 4
    assert (run.out + run.err).count("Hand(size=") == len(stops) > 0
    assert stops[0]["table"].players == 4


LENDER = """
from highbohn_sim import strategy
EXTENDS = "basic"

class Params(strategy.Params):
    steps: int

class Memory(strategy.Memory):
    asked: int

def prepare(rules, params):
    params.steps += 1

def buy(table, me, params, memory):
    memory.asked += 1
    return strategy.WAIT
"""
EXTENDED = "import lender\nclass Params(lender.Params):\n    more: int = 1\n"
TENFOLD = "def prepare(rules, params):\n    params.steps *= 10\n"


@pytest.mark.parametrize(
    ("parent", "top", "steps"),
    [
        ("lender", "from lender import Params", 1),
        ("lender", EXTENDED, 1),
        ("lender", EXTENDED + TENFOLD, 10),
        ("between", EXTENDED, 10),
        ("basic", "from lender import Params", 1),
        ("basic", "from lender import Params, prepare", 1),
        ("basic", EXTENDED + TENFOLD, 10),
    ],
)
def test_imported_params_are_prepared_once_by_their_file(plug_in, write, play, parent, top, steps):
    write("lender.py", LENDER)
    write("between.py", f"EXTENDS = 'lender'\n{TENFOLD}")
    body = "raise ValueError(f'{params.steps} steps')"
    with pytest.raises(StrategyError, match=f"ValueError: {steps} steps"):
        play(plug_in(body, f"EXTENDS = '{parent}'\n{top}"), "basic", games=1, plain=True)


def test_a_memory_that_extends_the_parents_sees_its_notes(plug_in, write, play):
    write("lender.py", LENDER)
    top = "EXTENDS = 'lender'\nimport lender\nclass Memory(lender.Memory):\n    more: int"
    body = "as_parent(table, me)\nraise ValueError(f'asked {memory.asked}')"
    with pytest.raises(StrategyError, match="ValueError: asked 1"):
        play(plug_in(body, top), "basic", games=1, plain=True)
