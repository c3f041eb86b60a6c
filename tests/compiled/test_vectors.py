"""Compiled vectors give NumPy's results to the bit, with any processor's instructions."""

import os
import re
import subprocess
import sys

import llvmlite.binding as llvm
import numpy as np
import pytest

from highbohn_sim.compiled import Record, Row, copy, row, same
from highbohn_sim.compiled.translate import translate
from highbohn_sim.compiled.vectors import (
    above_zero,
    clipped,
    load,
    save,
    summed,
    unless_clipped,
    weighed,
)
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
    return summed(clipped(load(rows.whole), top)), summed(a * b), above_zero(load(rows.whole))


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


def on_processor(name, code):
    """What the code prints when it is compiled with only that processor's instructions."""
    # The package sets numba's variables aside, so the target must be made before it compiles.
    target = (
        "from numba.core.registry import cpu_target\n"
        f"assert cpu_target.target_context.codegen().magic_tuple()[1:] == ('{name}', '')\n"
    )
    env = os.environ | {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": ""}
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


@pytest.mark.slow
@pytest.mark.parametrize("name", ["generic", "x86-64-v3"])  # the second has AVX2
def test_other_processors_get_the_same(name):
    if name != "generic" and not llvm.get_host_cpu_features().get("avx2"):
        pytest.skip("this processor cannot run its code")
    code = "from tests.compiled import test_vectors\ntest_vectors.test_compiled_equals_plain()"
    on_processor(name, code)


def test_weighing_takes_the_widest_instructions():
    features = llvm.get_host_cpu_features()
    if not features.get("avx2"):
        pytest.skip("it knows only x86's instructions")
    register = "zmm" if features.get("avx512bw") else "ymm"
    assembly = translate(work, None, False).library.get_asm_str()
    assert re.search(rf"(vpmaddwd|vpdpwssd)\s.*%{register}", assembly)
