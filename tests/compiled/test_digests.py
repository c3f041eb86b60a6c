"""The key of a function's machine code changes when that code would, and only then."""

import os
import subprocess
import sys
from pathlib import Path
from shutil import copytree, ignore_patterns
from types import ModuleType
from unittest.mock import patch

import pytest

from highbohn_sim.compiled import cache
from highbohn_sim.game.engine.play import play
from highbohn_sim.players.balanced import quote

SOURCE = '''
import math
import types as python_types
import numpy as np
from numba import njit, types
from highbohn_sim.compiled import Codes, Record, Row, inline, link, rarely, row
from highbohn_sim.compiled.marks import lowers

LIMIT, UNREAD, PAIR, SHIFT = 3, 4, (1.0, (2, 3)), 7
TABLE = np.arange(2000)
knobs = python_types.ModuleType("knobs")
knobs.used, knobs.unused = 10, 20
handed_on = python_types.ModuleType("handed_on")
handed_on.setting = 30

class Colour(Codes):
    RED = 0
    BLUE = 1

class Far(Record):
    number: int

class Box(Record, sealed=False):
    items: Row[int] = row(5)
    far: Far = link()

def twice(x):
    return x
lowers(twice, types.int64(types.int64))(lambda builder, x: builder.shl(x, x.type(SHIFT)))

def adder(amount):
    def add(x):
        return x + amount
    return add

def one(x):
    return 1

def other(x):
    return 2

def unreached():
    return 11

@njit
def jitted():
    return 12

def look_into(module):
    return module.setting

# marked
def deep(x: int, extra=13):
    """Words."""
    return sum([each + LIMIT for each in range(x)]) + extra + math.floor(PAIR[0])

add, chosen = adder(14), one

def top(box: Box):
    numbers = TABLE[5] + knobs.used + Colour.BLUE + look_into(handed_on)
    return deep(box.items[0]) + add(1) + chosen(1) + twice(1) + jitted() + numbers
'''


def key(source, file="one.py"):
    module = ModuleType("sample")
    with patch.dict(sys.modules, sample=module):
        exec(compile(source, file, "exec"), vars(module))
    return cache.key_of(module.top)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("each + LIMIT", "each - LIMIT"),
        ("= 3, 4", "= 3.0, 4"),
        ("(2, 3))", "(2, 4))"),
        ("np.arange(2000)", "np.arange(2000); TABLE[1000] = 0"),
        ("np.arange(2000)", "np.arange(2000).view(float)"),
        ("= 10, 20", "= 11, 20"),
        ("setting = 30", "setting = 31"),
        ("BLUE = 1", "BLUE = 2"),
        ("row(5)", "row(6)"),
        ("row(5)", "row(5, dtype=np.uint32)"),
        ("number: int", "number: float"),
        ("sealed=False", "sealed=True"),
        ("builder.shl", "builder.lshr"),
        ("3)), 7", "3)), 8"),
        ("adder(14)", "adder(15)"),
        ("14), one", "14), other"),
        ("return 12", "return 13"),
        ("extra=13", "extra=14"),
        ("x: int", "x: float"),
        ("# marked", "@inline"),
        ("# marked", "@rarely"),
        ("import math", "import numpy as math"),
    ],
)
def test_what_is_compiled_counts(old, new):
    assert SOURCE.count(old) == 1
    assert key(SOURCE.replace(old, new)) != key(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# marked", "# other words\n\n"),
        ("Words.", "Other words."),
        ("return 11", "return 12"),
        ("= 3, 4", "= 3, 5"),
        ("= 10, 20", "= 10, 21"),
        ("\n", "\r\n"),
    ],
)
def test_nothing_else_does(old, new):
    assert old in SOURCE
    assert key(SOURCE.replace(old, new), "elsewhere/other.py") == key(SOURCE)


ENGINE_KEY = """
from highbohn_sim.compiled import cache
from highbohn_sim.game.engine.play import play
from highbohn_sim.players.balanced import quote
print(cache.PACKAGE, cache.key_of(play), cache.key_of(quote), sep="\\n")
"""


def test_another_checkout_of_the_engine_has_the_same_keys(tmp_path):

    copy = copytree(cache.PACKAGE, tmp_path / "highbohn_sim", ignore=ignore_patterns("*.pyc"))
    for file in copy.rglob("*.py"):
        file.write_bytes((b"# One more line.\n" + file.read_bytes()).replace(b"\n", b"\r\n"))
    variables = os.environ | {"PYTHONPATH": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", ENGINE_KEY], cwd=tmp_path, env=variables)
    package, *keys = said.decode().splitlines()
    assert (Path(package), keys) == (copy, [cache.key_of(play), cache.key_of(quote)])
