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
    address, box = cache.native(halve).address, Box()
    ways = (through, plain_address(halve)), (through, address), (compile_(through), address)
    for run, target in ways:
        box.number = -8
        assert run(target, box) == -3
        box.number = 1
        with pytest.raises(ValueError, match="odd"):
            run(target, box)
