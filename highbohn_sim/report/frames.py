"""A run's data as tidy tables, named after its JSON keys."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from highbohn_sim.report.parts import Data
from highbohn_sim.report.words import printable

Rows = Iterator[tuple[str, Data]]  # each with the name of its table

_PLAIN = ("buildings", "cards", "contenders", "course", "changes", "invasions", "misleading")
_DUEL = ("verdict", "difference", "score_difference", "margin_difference", "parts_difference")
_SERIES = ("portrait", "buys_by_tenth", "gift_by_sixth", "by_variant")  # tables of their own
# A null under one of these keys stands for an estimate, so that the columns are always the same.
_ESTIMATES = frozenset(
    """win_share score margin cash buildings bonus tipi extra trades gifts third_field thalers
    outscores edge turns third_fields halfway_leader_wins winning_margin tied_scores shared_wins
    afford_rate buy_rate bought_at uses_when_owned win_share_when_owned score_when_owned lead
    bought_by difference score_difference margin_difference effect change synergy screened value
    gift_margin""".split()  # noqa: SIM905
)
_NO_ESTIMATE = dict.fromkeys(("value", "low", "high"), float("nan"))
_FORMULA_STARTS = ("=", "+", "-", "@")


def frames_of(data: Data) -> dict[str, pd.DataFrame]:
    tables: dict[str, list[Data]] = defaultdict(list)
    for number, step in enumerate(data.get("steps", [data]), 1):
        where = {"step": number, "rules": step["rules"]["name"], "players": step["players"]}
        for name, row in _rows(step) if step["games"] else ():
            tables[name].append((where if "steps" in data else {}) | dict(_flat(row)))
    return {name: pd.DataFrame(rows) for name, rows in tables.items()}


def csv_of(frame: pd.DataFrame) -> bytes:
    """With the mark by which a spreadsheet knows UTF-8, if there is need."""
    texts = frame.select_dtypes(exclude=["number", "bool"]).columns
    safe = frame.assign(**{column: frame[column].map(_as_text) for column in texts})
    text = safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _flat(row: Data, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        name = prefix + key
        if value is None and key in _ESTIMATES:
            value = _NO_ESTIMATE
        if key in _SERIES:
            continue
        if isinstance(value, dict) and value.keys() == _NO_ESTIMATE.keys():
            yield from zip(
                (name, f"{name}_low", f"{name}_high"), map(value.get, _NO_ESTIMATE), strict=True
            )
        elif isinstance(value, dict):
            yield from _flat(value, f"{name}_")
        else:
            yield name, ", ".join(value) if isinstance(value, list) else value


def _rows(data: Data) -> Rows:
    for name in "lineup", "ranking":
        for row in data.get(name, ()):
            yield name, row
            yield from _portrait(row["strategy"], row["portrait"])
    yield from ((name, row) for name in _PLAIN for row in data.get(name, ()))
    for one, fields in data.get("matrix", {}).items():
        for field, wins in fields.items():
            yield "matrix", {"strategy": one, "field": field, "win_share": wins}
    if "difference" in data:
        yield "difference", {key: data[key] for key in _DUEL}
    yield from _cards(data)
    if "variants" in data:
        yield from _variants(data)
    elif "health" in data:
        yield from _health(data, {})


def _portrait(strategy: str, portrait: Data) -> Rows:
    who = {"strategy": strategy}
    for score, games in enumerate(portrait["score_counts"]):
        yield "scores", who | {"score": score, "games": games}
    for buy in portrait["buys"]:
        when = float("nan") if buy["bought_at"] is None else buy["bought_at"]
        yield "buys", who | buy | {"bought_at": when}
    yield from (("grows", who | crop) for crop in portrait["grows"])
    for rival in portrait["rivals"]:
        yield "rivals", who | {"rival": rival["strategy"]} | rival | who


def _cards(data: Data) -> Rows:
    third = [{"card": "third field"} | data["third_field"]] if data.get("third_field") else []
    yield from (("third_field", field) for field in third)
    for card in [*data.get("buildings", ()), *data.get("cards", ()), *third]:
        which = {"card": card["card"]}
        for tenth, bought in enumerate(card.get("buys_by_tenth", ()), 1):
            yield "buys_by_tenth", which | {"tenth": tenth, "bought": bought}
        for sixth, gift in enumerate(card.get("gift_by_sixth", ()), 1):
            yield "gift_by_sixth", which | {"sixth": sixth, "gift_margin": gift}
    for pair in data["pairs"]["best"] if data.get("pairs") else ():
        rest = {key: value for key, value in pair.items() if key != "cards"}
        yield "pairs", dict(zip(("card", "other_card"), pair["cards"], strict=True)) | rest
    for card in data["robustness"]["cards"] if data.get("robustness") else ():
        yield "robustness", card
        yield from (("by_variant", {"card": card["card"]} | each) for each in card["by_variant"])


def _variants(data: Data) -> Rows:
    yield from _health(data, {"variant": "before"})
    for variant in data["variants"]:
        which = {"variant": variant["value"] or "after"}
        yield from (("changes", which | change) for change in variant["changes"])
        yield from _health(variant, which)


def _health(data: Data, which: Data) -> Rows:
    health = dict(data["health"])
    yield from (("seats", which | seat) for seat in health.pop("seats"))
    yield "game", which | data["game"]
    yield "health", which | health
