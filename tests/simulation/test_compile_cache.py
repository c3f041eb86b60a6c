"""The cache of machine code, tried on a function that compiles in a moment."""

import getpass
import itertools
import tempfile
from pathlib import Path

import filelock
import pytest

from highbohn_sim.compiled import cache
from tests.simulation.tools import PATIENCE, process

FIRST_RUN = """
import sys
from highbohn_sim.compiled import cache
from tests.simulation.test_compile_cache import double
cache.on_compile.append(lambda: (print("compiling", flush=True), sys.stdin.readline()))
print(cache.native(double).run(21))
"""
EXTRA = 0


def double(number: int) -> int:
    return 2 * number + EXTRA


@pytest.fixture
def new_process(tmp_path, monkeypatch):
    """Gets `double` as a new process would, and tells whether that had to compile it."""
    monkeypatch.setenv("HIGHBOHN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(cache, "cache_folder", cache.cache_folder.__wrapped__)

    def compiles(extra=0):
        monkeypatch.setitem(globals(), "EXTRA", extra)
        monkeypatch.setattr(cache, "_loaded", loaded := {})
        monkeypatch.setattr(cache, "on_compile", [lambda: compiled.append(True)])
        _IN_USE.append(loaded)
        compiled = []
        assert cache.native(double).run(21) == 42 + extra
        return bool(compiled)

    return compiles


_IN_USE = []  # machine code must outlive the tests, since its addresses are registered


def test_code_is_compiled_once_for_each_value_of_a_constant(new_process):
    assert [new_process(extra) for extra in (0, 0, 1, 0)] == [True, False, True, False]


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda code: code[:-5], lambda code: code[:99] + b"??" + code[101:]]
)
def test_a_damaged_file_is_replaced(new_process, tmp_path, damage):
    new_process()
    (file,) = (tmp_path / "cache").glob("*.code")
    file.write_bytes(damage(file.read_bytes()))
    assert [new_process(), new_process()] == [True, False]


def test_without_a_cache_folder_a_temporary_one_serves(new_process, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert [new_process(), new_process()] == [True, False]


def test_with_nowhere_to_write_it_compiles_each_time(new_process, tmp_path):
    (tmp_path / "cache").write_text("a file")
    (tmp_path / f"highbohn_sim-{getpass.getuser()}").write_text("a file")
    assert [new_process(), new_process()] == [True, True]


def test_a_temporary_folder_that_others_may_write_to_is_not_used(new_process, tmp_path):
    (tmp_path / "cache").write_text("a file")
    shared = tmp_path / f"highbohn_sim-{getpass.getuser()}"
    shared.mkdir()
    shared.chmod(0o777)
    assert new_process()
    assert not any(shared.iterdir())


def test_nothing_is_written_into_the_installation(new_process, tmp_path):
    new_process()
    assert {file.suffix for file in (tmp_path / "cache").iterdir()} - {".lock"} == {".code"}
    written = itertools.chain(*(cache.PACKAGE.rglob(f"*.{end}") for end in ("code", "nbi", "nbc")))
    assert not list(written)


@pytest.mark.slow
def test_of_two_first_runs_one_waits_for_the_others_code(new_process, tmp_path):
    options = {"stdin": -1, "cwd": Path(__file__).parents[2]}
    with process("-c", FIRST_RUN, **options) as one:
        assert one.stdout.readline() == "compiling\n"
        (lock,) = (tmp_path / "cache").glob("*.lock")
        with pytest.raises(filelock.Timeout):
            filelock.FileLock(lock).acquire(blocking=False)
        with process("-c", FIRST_RUN, **options) as other:
            said = [each.communicate("\n", timeout=PATIENCE)[0] for each in (one, other)]
    assert said == ["42\n"] * 2
    assert not new_process()
