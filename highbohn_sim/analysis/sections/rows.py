"""Results as the tidy rows of CSV files, which are named after their JSON keys."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from highbohn_sim.analysis.results import Building, Entrant, JudgedDuel, games_with_score
from highbohn_sim.analysis.statistics import TableFigures
from highbohn_sim.report.parts import CsvRows
from highbohn_sim.stats.estimates import Estimate, exact

NO_ESTIMATE = exact(math.nan)


def estimate_keys(kind: Any) -> set[str]:
    """The keys, at any depth of this type, under which a null stands for an estimate."""
    if is_typeddict(kind):
        hints = get_type_hints(kind)
    elif get_origin(kind) is dict:
        names, values = get_args(kind)
        hints = dict.fromkeys(get_args(names), values)
    else:
        hints = {}
    own = {key for key, hint in hints.items() if hint == Estimate | None}
    return own.union(*map(estimate_keys, [*hints.values(), *get_args(kind)]))


def flattened(
    row: Mapping[str, object], estimates: Collection[str], prefix: str = ""
) -> Iterator[tuple[str, object]]:
    """An estimate takes three columns even if it is null, so that they are always the same."""
    for key, given in row.items():
        name, value = prefix + key, NO_ESTIMATE if given is None and key in estimates else given
        if isinstance(value, Estimate):
            yield name, value.value
            yield f"{name}_low", value.low
            yield f"{name}_high", value.high
        elif isinstance(value, dict):
            yield from flattened(value, estimates, f"{name}_")
        else:
            yield name, ", ".join(value) if isinstance(value, list) else value


def without(row: Mapping[str, object], *keys: str) -> dict[str, object]:
    """For the keys that get tables of their own."""
    return {key: value for key, value in row.items() if key not in keys}


def named(name: str, rows: Sequence[Mapping[str, object]], *left_out: str) -> CsvRows:
    return ((name, without(row, *left_out)) for row in rows)


def lineup_rows(name: str, lineup: Sequence[Entrant]) -> CsvRows:
    for row in lineup:
        who, habits = {"strategy": row["strategy"]}, row["portrait"]
        yield name, without(row, "portrait")
        for score, games in games_with_score(habits).items():
            yield "scores", {**who, "score": score, "games": games}
        for buy in habits["buys"]:
            when = math.nan if buy["bought_at"] is None else buy["bought_at"]
            yield "buys", {**who, **buy, "bought_at": when}
        yield from (("grows", {**who, **crop}) for crop in habits["grows"])
        for rival in habits["rivals"]:
            yield "rivals", {**who, "rival": rival["strategy"], **rival, **who}


def purchase_rows(cards: Sequence[Building]) -> CsvRows:
    for card in cards:
        for tenth, bought in enumerate(card["buys_by_tenth"], 1):
            yield "buys_by_tenth", {"card": card["card"], "tenth": tenth, "bought": bought}


def difference_row(duel: JudgedDuel) -> dict[str, object]:
    return {
        "verdict": duel["verdict"],
        "difference": duel["difference"],
        "score_difference": duel["score_difference"],
        "margin_difference": duel["margin_difference"],
        "parts_difference": duel["parts_difference"],
    }


def health_rows(figures: TableFigures, **which: str) -> CsvRows:
    yield from (("seats", {**which, **seat}) for seat in figures["health"]["seats"])
    yield "game", {**which, **figures["game"]}
    yield "health", {**which, **without(figures["health"], "seats")}
