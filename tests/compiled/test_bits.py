import random

import pytest

from highbohn_sim.compiled import bit, bits, count_bits, has, lowest_bit

SETS = [set(), {0}, {62}, set(range(63))]
SETS += [set(random.Random(seed).sample(range(63), seed)) for seed in range(1, 40)]


def survey(members: int, member: int):
    return has(members, member), count_bits(members), lowest_bit(members), list(bits(members))


def single(member: int):
    return bit(member)


@pytest.fixture(params=["plain", "compiled"], scope="module")
def both(request, compile_):
    return compile_ if request.param == "compiled" else lambda function: function


def test_a_set_of_bits_behaves_as_a_python_set(both):
    run = both(survey)
    for members in SETS:
        number = sum(2**member for member in members)
        for member in range(-1, 63):
            expected = member in members, len(members), min(members, default=64), sorted(members)
            assert run(number, member) == expected


def test_bit(both):
    assert list(map(both(single), range(63))) == [2**member for member in range(63)]
