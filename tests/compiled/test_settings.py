"""The user's settings for numba change nothing here, and ours change nothing there."""

import os
import subprocess
import sys

import numba
import pytest

from highbohn_sim.compiled import cache

CHECKED = """
import numpy as np
from highbohn_sim.compiled import Record, Row, cache, row

class Box(Record):
    items: Row[int] = row(3)

TABLE = np.arange(3)

def peek(box: Box, place: int):
    return box.items[min(place, 3)] + TABLE[abs(place)] + np.ones(2, np.int64).sum()

cache.on_compile.append(lambda: print("compiling"))
run = cache.native(peek, checked=True).run
for place in 2, 3, -5:
    try:
        print(run(Box(), place))
    except IndexError:
        print("refused")
"""
ANSWERS = ["4", "refused", "refused"]
MEDDLING = {
    "NUMBA_BOUNDSCHECK": "0",
    "NUMBA_DISABLE_JIT": "1",
    "NUMBA_DUMP_LLVM": "1",
    "NUMBA_DEBUG_TYPEINFER": "1",
    "NUMBA_DEBUG_NRT": "1",
    "NUMBA_DEBUGINFO": "1",
    "NUMBA_DEBUG_PRINT_AFTER": "all",
    "NUMBA_OPT": "0",
    "NUMBA_CPU_NAME": "generic",
}


@pytest.fixture
def python(tmp_path):
    def python(script, quiet=True, **variables):
        variables = os.environ | {"HIGHBOHN_CACHE": str(tmp_path / "cache")} | variables
        run = subprocess.run(
            [sys.executable, "-c", script],
            cwd=tmp_path,
            env=variables,
            capture_output=True,
            text=True,
            check=False,
        )
        assert run.returncode == 0, run.stderr
        assert not (quiet and run.stderr)
        return run.stdout.split()

    return python


@pytest.mark.slow
def test_variables_change_no_answer_and_print_nothing(python):
    assert python(CHECKED, **MEDDLING) == ["compiling", *ANSWERS]


COMMAND = """
import sys
from highbohn_sim import cli
sys.argv[1:] = ["replay", "basic", "--seed", "1", "--deal", "1"]
cli.main()
"""


@pytest.mark.slow
def test_a_command_ignores_even_those_that_numba_cannot_read(python):
    shared = {"HIGHBOHN_CACHE": str(cache.cache_folder())}
    usual = python(COMMAND, **shared, quiet=False)
    assert python(COMMAND, **shared, NUMBA_OPT="fast", NUMBA_CPU_NAME="none") == usual


@pytest.mark.slow
def test_a_file_of_settings_leaves_checked_code_in_the_cache(python, tmp_path):
    (settings := tmp_path / ".numba_config.yaml").write_text("boundscheck: 0\ndump_ir: 1\n")
    assert python("import warnings; warnings.simplefilter('ignore')" + CHECKED)[1:] == ANSWERS
    settings.unlink()
    assert python(CHECKED) == ANSWERS


def test_the_callers_settings_come_back(monkeypatch):
    def triple(number: int):
        return 3 * number

    monkeypatch.setattr(cache, "cache_folder", lambda: None)
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    before = dict(vars(numba.config))
    assert cache.native(triple).run(2) == 6
    assert vars(numba.config) == before


USERS_OWN = """
import re
import numba
from highbohn_sim.compiled import cache, settings

def pick(a: int, b: int):
    if a > b:
        a = ((a * b + 3) ^ b) * a + 5 | b
    return a

def selects():
    compiled = numba.njit("int64(int64, int64)")(pick)
    return len(re.findall(" = select ", compiled.inspect_llvm(compiled.signatures[0])))

before = selects()
cache.native(pick)
after = selects()
with settings.preferring_selects():
    print(before, after, selects())
"""


@pytest.mark.slow
def test_the_callers_own_code_is_optimised_as_before(python):
    before, after, under_our_options = python(USERS_OWN)
    assert before == after != under_our_options


LARGE = """
import numpy as np
from highbohn_sim.compiled import cache

LARGE, STRIDED = np.arange(200_000), np.arange(12).reshape(3, 4)[:, ::2]

def look_up(place: int):
    return LARGE[place] + STRIDED[2, place % 2]

cache.on_compile.append(lambda: print("compiling"))
print(cache.native(look_up).run(199_999))
"""


@pytest.mark.slow
def test_large_and_strided_arrays_are_compiled_once(python):
    assert [python(LARGE), python(LARGE)] == [["compiling", "200009"], ["200009"]]
