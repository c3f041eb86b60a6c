"""Totals are saved by their places in a tally. A layout gives each place a name that lasts."""

import functools
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from highbohn_sim.compiled.records import RowOf
from highbohn_sim.runner.sums import Sum, Totals

# As JSON: 0 for a sum, [length, layout] for a row, and {field: layout} for a record.
Layout = Any


def layout_of(record: Any) -> Layout:
    if isinstance(record, RowOf):
        return [record.length, layout_of(record.item)]
    return 0 if record is Sum else {name: layout_of(each) for name, each in record.layouts.items()}


def place_names(layout: Layout, path: str = "") -> Iterator[str]:
    """In the order of the places, such as `.cards[3].owner.win`."""
    if isinstance(layout, dict):
        for name, inner in layout.items():
            yield from place_names(inner, f"{path}.{name}")
    elif layout:
        for index in range(layout[0]):
            yield from place_names(layout[1], f"{path}[{index}]")
    else:
        yield path


def moved(totals: Totals, old: Layout, new: Layout) -> Totals:
    """The sums that both layouts name, at their places in the new one. Marks are left out."""
    targets = _targets(json.dumps(old), json.dumps(new))
    named = totals.places < len(targets)
    places, figures = targets[totals.places[named]], totals.figures[named]
    order = np.argsort(places)[np.count_nonzero(places < 0) :]
    return Totals(places[order], figures[order])


def agree(one: Totals, its_layout: Layout, other: Totals, other_layout: Layout) -> bool:
    """Whether all the sums that both layouts name are equal."""
    one = moved(moved(one, its_layout, other_layout), other_layout, its_layout)
    other = moved(other, other_layout, its_layout)
    return np.array_equal(one.places, other.places) and np.array_equal(one.figures, other.figures)


@functools.cache
def _targets(old: str, new: str) -> np.ndarray[Any, Any]:
    places = {name: place for place, name in enumerate(place_names(json.loads(new)))}
    return np.array([places.get(name, -1) for name in place_names(json.loads(old))], np.int64)
