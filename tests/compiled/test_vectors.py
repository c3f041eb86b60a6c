"""Compiled vectors give NumPy's results to the bit, with any processor's instructions."""

import os
import subprocess
import sys

import numpy as np

from highbohn_sim.compiled import Record, Row, copy, row, same
from highbohn_sim.compiled.translate import translate
from highbohn_sim.compiled.vectors import clipped, load, save, summed, unless_clipped, weighed
from tests.docs.pages import ROOT


class Rows(Record):
    short: Row[Row[int]] = row(2, 64, dtype=np.int16)
    pairs: Row[Row[int]] = row(32, 64, dtype=np.int16)
    whole: Row[int] = row(32)
    real: Row[Row[float]] = row(3, 64, dtype=np.float32)


def work(rows: Rows, top: int, factor: float):
    one, other = load(rows.short[0]), load(rows.short[1])
    save(rows.short[0], one + other)  # which may wrap round
    save(rows.short[1], (one - other) >> 3)
    save(rows.whole, (weighed(rows.pairs, clipped(one, top)) + load(rows.whole)) >> 10)
    a, b = load(rows.real[0]), load(rows.real[1])
    save(rows.real[2], unless_clipped(a * b + a * factor, b, 1.0) - clipped(a, 0.5))
    return summed(clipped(load(rows.whole), top)), summed(a * b)


def test_compiled_equals_plain():
    compiled, chance = translate(work, None, False).entry_point, np.random.default_rng(1)
    for _ in range(200):
        rows, twin = Rows(), Rows()
        rows.short.array[:] = chance.integers(-(2**15), 2**15, (2, 64))
        rows.pairs.array[:] = chance.integers(-4095, 4096, (32, 64))
        rows.whole.array[:] = chance.integers(-(2**22), 2**22, 32)
        rows.real.array[:] = chance.normal(size=(3, 64))
        rows.real.array[1, :2] = 0, 1  # on the gates' edges
        copy(twin, rows)
        figures = int(chance.integers(1, 4096)), float(chance.normal())
        assert compiled(rows, *figures) == work(twin, *figures)
        assert same(rows, twin)


def on_a_generic_processor(code):
    """What the code prints when it is compiled without this processor's own instructions."""
    # The package sets numba's variables aside, so the target must be made before it compiles.
    target = (
        "from numba.core.registry import cpu_target\n"
        "assert cpu_target.target_context.codegen().magic_tuple()[1:] == ('generic', '')\n"
    )
    env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    done = subprocess.run(
        [sys.executable, "-c", target + code],
        cwd=ROOT,
        env=env,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_generic_processor_gets_the_same():
    on_a_generic_processor(
        "from tests.compiled import test_vectors\ntest_vectors.test_compiled_equals_plain()"
    )
