"""Giving a strategy's parameters the values and ranges that a file states."""

from dataclasses import replace
from typing import Any

from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name
from highbohn_sim.files.counts import both_readings
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.strategy.params import Param

LARGEST = 1e15  # for a parameter that is declared without a range


def with_values(recipe: Recipe, values: Any, source: str) -> Recipe:
    if not isinstance(values, dict):
        raise InputError(f"{source}: PARAMS must be a dict of names and numbers.")
    params = {}
    for given, value in values.items():
        try:
            key = match_name(str(given), list(recipe.declared), "parameter")
            if key in params:
                raise InputError(f"{key} is given twice.")
            params[key] = _checked(value, recipe.declared[key])
        except InputError as error:
            raise InputError(f"{source}: params.{given}: {error}") from error
    return recipe.with_params(params)


def with_plan(recipe: Recipe, plan: Any, source: str) -> Recipe:
    """Hold parameters within the ranges that make a plan what it is, even when it is tuned."""
    declared, params = dict(recipe.declared), dict(recipe.params)
    try:
        for given, (low, high) in plan.items():
            key = match_name(str(given), list(declared), "parameter")
            if not low <= high:
                raise InputError(f"the range of {key} runs backwards.")
            declared[key] = replace(declared[key], low=low, high=high, tuned=low < high)
            params[key] = _checked(min(max(params[key], low), high), declared[key])
    except InputError as error:
        raise InputError(f"{source}: PLAN: {error}") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f'{source}: write PLAN as {{"name": (low, high)}}.') from error
    return replace(recipe, declared=declared, params=params)


def _checked(value: Any, spec: Param) -> float:
    is_switch = isinstance(spec.default, bool)
    if spec.whole and (readings := both_readings(value)):
        raise InputError(readings)
    if isinstance(value, bool) != is_switch or not isinstance(value, int | float):
        raise InputError("write true or false." if is_switch else "write a number.")
    low, high = max(spec.low, -LARGEST), min(spec.high, LARGEST)
    if not low <= value <= high:
        raise InputError(f"{value} is out of range; choose from {low:g} to {high:g}.")
    if spec.whole and value != int(value):
        raise InputError("write a whole number.")
    return value if is_switch else int(value) if spec.whole else float(value)
