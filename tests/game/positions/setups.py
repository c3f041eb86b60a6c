"""Positions written in Python, for the rule tests."""

import functools

import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.files import validate
from highbohn_sim.game.positions.files import play_through
from highbohn_sim.game.positions.notation import PositionFile
from highbohn_sim.game.positions.view import view_of
from highbohn_sim.game.rules import load_rules

rule_set = functools.cache(load_rules)


def seat(*buildings, hand="", store="", aside="", thalers=None, locked=0, **fields):
    piles = {"hand": hand.split(), "store": store.split(), "aside": aside.split()}
    cash = {"thalers": thalers or {}, "locked": locked}
    return {"buildings": list(buildings), "fields": fields, **piles, **cash}


def reach(moves, *seats, rules="cognac", settings=(), **keys):
    """`moves` are separated by semicolons."""
    listed = [move for move in moves.split(";") if move.strip()]
    written = validate(PositionFile, {"moves": listed, "seats": list(seats), **keys}, "test")
    return play_through(written, rule_set(rules, tuple(settings)))


def after(moves, *seats, **keys):
    position = reach(moves, *seats, **keys)
    return view_of(position.game, position.notation)


def first_seat(moves, *seats, **keys):
    return after(moves, *seats, **keys)["seats"][0]


def refusal(moves, *seats, **keys):
    """The message against the last move. The moves before it must be legal."""
    with pytest.raises(InputError) as refused:
        reach(moves, *seats, **keys)
    if moves:
        assert str(refused.value).startswith(f"move {moves.count(';') + 1}, ")
    return str(refused.value)
