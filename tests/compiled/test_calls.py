import pytest

from highbohn_sim.compiled import Record, Row, cache, call, copy, row, same, scratch, wipe
from highbohn_sim.compiled.calls import plain_address


class Box(Record):
    number: int
    items: Row[int] = row(5)


def shuffle_about(one: Box, other: Box):
    spare = scratch(Box)
    copy(spare, one)
    before = same(spare, other)
    copy(other, spare)
    after = same(one, other)
    wipe(one.items)
    wipe(spare)
    return before, after, spare.number


def halve(box: Box):
    if box.number % 2:
        raise ValueError("odd")
    return box.number // 2


def through(address: int, box: Box):
    return call(address, box) + 1


def test_copy_same_and_wipe(compile_):
    for run in shuffle_about, compile_(shuffle_about):
        one, other = Box(), Box()
        one.number = other.number = one.items[4] = 7
        assert run(one, other) == (False, True, 0)
        assert (one.number, one.items[4], other.items[4]) == (7, 0, 7)


def test_a_call_by_address_passes_answers_and_errors_on(compile_):
    address, box = cache.native(halve, "test").address, Box()
    ways = (through, plain_address(halve)), (through, address), (compile_(through), address)
    for run, target in ways:
        box.number = -8
        assert run(target, box) == -3
        box.number = 1
        with pytest.raises(ValueError, match="odd"):
            run(target, box)


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """Says whether a new process would have to compile `halve`."""
    announced, kept = [], []
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(cache, "on_compile", [lambda: announced.append(1)])

    def compilations(sources):
        announced.clear()
        kept.append({})
        monkeypatch.setattr(cache, "_loaded", kept[-1])
        box = Box()
        box.number = 6
        assert cache.native(halve, sources).run(box) == 3
        return len(announced)

    return compilations


def test_code_is_compiled_once_for_each_version_of_its_sources(compilations):
    assert [compilations(sources) for sources in "aaba"] == [1, 0, 1, 0]


def test_a_damaged_file_is_compiled_anew(compilations, tmp_path):
    compilations("a")
    (file,) = tmp_path.glob("*.code")
    file.write_bytes(file.read_bytes()[:-9])
    assert [compilations("a"), compilations("a")] == [1, 0]
