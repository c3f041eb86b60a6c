import numpy as np
import pytest
from numba.core.errors import TypingError

from highbohn_sim.compiled import Codes, Record, Row, link, row, same


class Colour(Codes):
    RED = 3


class Point(Record):
    x: int
    is_lit: bool
    weight: float


class Tagged(Point):
    tag: int


class Shape(Record):
    small: Row[int] = row(3, dtype=np.int8)
    grid: Row[Row[float]] = row(2, 4)
    corners: Row[Point] = row(2)
    centre: Point
    other: Point = link()


class Sealed(Record, sealed=True):
    number: int
    numbers: Row[int] = row(2)


def draw(shape: Shape):
    for place in range(len(shape.small)):
        shape.small[place] = 100 + place
    shape.grid[1][3] = 0.5
    for corner in shape.corners:
        corner.x, corner.is_lit = Colour.RED, True
    shape.centre.weight = shape.other.weight + shape.grid[1][3]
    shape.other.x += 1
    return shape.small[0] + shape.small[2]


def test_compiled_code_leaves_the_bytes_that_python_does(compile_):
    other, plain, compiled = Point(), Shape(), Shape()
    other.weight = 2.0
    plain.other = compiled.other = other
    assert draw(plain) == compile_(draw)(compiled) == 202  # more than a byte holds
    assert same(plain, compiled)
    assert (compiled.centre.weight, compiled.corners[1].x, other.x) == (2.5, 3, 2)
    assert compiled.grid.array.tolist() == [[0, 0, 0, 0], [0, 0, 0, 0.5]]


def test_a_child_stands_in_for_its_parent(compile_):
    def x_of(point: Point):
        return point.x

    tagged = Tagged()
    tagged.x, tagged.tag = 7, 9
    assert compile_(x_of)(tagged) == Point.at(tagged.address).x == 7


def test_a_bad_index_raises_in_python_and_in_checked_code(compile_):
    def read(shape: Shape, place: int):
        return shape.small[place]

    def write(shape: Shape, place: int):
        shape.small[place] = 1

    for function in read, write, compile_(read, True), compile_(write, True):
        function(Shape(), 2)
        for place in -1, 3:
            with pytest.raises(IndexError):
                function(Shape(), place)


def set_field(sealed: Sealed):
    sealed.number = 1


def set_item(sealed: Sealed):
    sealed.numbers[1] = 1


@pytest.mark.parametrize("write", [set_field, set_item])
def test_only_checked_code_is_kept_from_a_sealed_record(compile_, write):
    sealed = Sealed()
    compile_(write)(sealed)
    assert sealed.number + sealed.numbers[1] == 1
    with pytest.raises(TypingError, match="may change only"):
        compile_(write, True)


def test_a_link_keeps_its_target_alive_and_must_be_set():
    shape = Shape()
    with pytest.raises(ValueError, match="other is not set"):
        _ = shape.other
    shape.other = Point()
    shape.other.x = 5
    assert shape.other.x == 5


@pytest.mark.parametrize("fields", [{"name": str}, {"raw": int}, {"address": int}])
def test_a_field_that_cannot_be_is_refused(fields):
    with pytest.raises(TypeError):
        type("Bad", (Record,), {"__annotations__": fields})
