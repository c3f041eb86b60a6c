"""A quote as plain data, for a seat that is played from Python."""

import math
import numbers
from collections.abc import Mapping
from typing import Any

from highbohn_sim.engine.player import Player
from highbohn_sim.engine.table import Table
from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name
from highbohn_sim.positions.notation import Notation

Figures = dict[str, Any]


def figures_of(table: Table, me: Player, notation: Notation) -> Figures:
    quote, turned_up = me.quote, table.turned_up_count if me.seat == table.active else 0
    return {
        "worth": dict(zip(notation.names.beans, quote.worth, strict=False)),
        "hand": list(quote.hand.array[: me.hand.size].tolist()),
        "store": list(quote.store)[: table.seats[me.seat].stored],
        "turned_up": list(quote.turned_up)[:turned_up],
        "margin": {n + 1: quote.margin[n] for n in range(table.players) if n != me.seat},
    }


def write_figures(table: Table, me: Player, notation: Notation, given: object) -> None:
    """Figures that are left out stay. All are checked before any is written."""
    if not isinstance(given, Mapping):
        raise InputError("A quote is a dict of figures, like question.default.")
    before, changes = figures_of(table, me, notation), []
    for name, figures in given.items():
        key = match_name(str(name), before, "part of a quote")
        for place, figure in _by_place(key, figures, before[key], notation).items():
            if not isinstance(figure, numbers.Real) or math.isnan(figure):
                raise InputError(f"{key}: a quote holds numbers, not {figure!r}.")
            changes.append((getattr(me.quote, key), place, float(figure)))
    for row, place, figure in changes:
        row[place] = figure


def _by_place(key: str, figures: Any, before: Any, notation: Notation) -> dict[int, Any]:
    if isinstance(before, list):
        if (
            not hasattr(figures, "__len__")
            or isinstance(figures, Mapping)
            or len(figures) != len(before)
        ):
            raise InputError(f"{key}: give a list with a cost for each of its {len(before)} cards.")
        return dict(enumerate(figures))
    if not isinstance(figures, Mapping):
        raise InputError(f"{key}: give a dict, as in {before}.")
    if key == "worth":
        return {notation.bean(str(bean)): figure for bean, figure in figures.items()}
    seats = [str(seat) for seat in before]
    return {int(match_name(str(seat), seats, "partner")) - 1: x for seat, x in figures.items()}
