"""The report on the cards' values."""

from collections.abc import Iterator

from highbohn_sim.commands.balance.report import faults, first_verdicts, pairs, robustness
from highbohn_sim.commands.balance.report.card_tables import card_tables
from highbohn_sim.commands.balance.report.charts import card_charts
from highbohn_sim.commands.balance.report.findings import card_findings
from highbohn_sim.commands.balance.report.guide import guide_findings, guide_page, tips_table
from highbohn_sim.commands.balance.report.values import has_limits
from highbohn_sim.commands.balance.result import Result, Values
from highbohn_sim.commands.shared.reporting import health
from highbohn_sim.commands.shared.reporting.headings import facts_of
from highbohn_sim.commands.shared.reporting.notes import OWNERS, TIMES, VALUES
from highbohn_sim.commands.shared.reporting.portraits import portraits
from highbohn_sim.commands.shared.reporting.rows import (
    NO_ESTIMATE,
    health_rows,
    lineup_rows,
    named,
    purchase_rows,
    without,
)
from highbohn_sim.report.parts import CsvRows, Part

MEANINGS = VALUES | TIMES | OWNERS


def meanings(data: Result) -> dict[str, str]:
    is_first = "cards" in data and not has_limits(data)
    return MEANINGS | first_verdicts.MEANINGS if is_first else faults.MEANINGS | MEANINGS


def title(data: Result) -> str:
    return "What each building is worth"


def facts(data: Result) -> str:
    return facts_of(data, f" and {data['playouts']:,} copies" if data.get("playouts") else "")


def tables(data: Result) -> CsvRows:
    yield from lineup_rows("lineup", data.get("lineup", []))
    yield from named("cards", data["cards"], "buys_by_tenth", "gift_by_sixth")
    yield from named("types", data.get("types", []))
    if second := data.get("confirmation"):
        yield from named("confirmation", second["cards"])
    yield from named("misleading", data["misleading"])
    items: dict[str, Values] = {card["card"]: card for card in data["cards"]}
    if field := data["third_field"]:
        items["third field"] = field
        yield "third_field", {"card": "third field", **without(field, "gift_by_sixth")}
    yield from purchase_rows(data["cards"])
    for name, item in items.items():
        for sixth, lead in enumerate(item["gift_by_sixth"], 1):
            row = {"card": name, "sixth": sixth, "gift_margin": lead or NO_ESTIMATE}
            yield "gift_by_sixth", row
    for pair in data["pairs"]["best"] if data["pairs"] else ():
        one, other = pair["cards"]
        yield "pairs", {"card": one, "other_card": other, **without(pair, "cards")}
    for card in data["robustness"]["cards"] if data["robustness"] else ():
        yield "robustness", without(card, "by_variant")
        yield from (("by_variant", {"card": card["card"], **each}) for each in card["by_variant"])
    if guide := data.get("guide"):
        yield from named("tips", guide["tips"], "cards")
    yield from health_rows(data)


def parts(data: Result) -> Iterator[Part]:
    yield from card_findings(data)
    yield from card_charts(data)
    yield from card_tables(data)
    if guide := data.get("guide"):
        yield from guide_findings(data, guide)
        yield from (tips_table(guide), guide_page(data, guide))
    if data["pairs"]:
        yield from pairs.parts(data["pairs"])
    if data["robustness"]:
        yield from robustness.parts(data["robustness"], data)
    yield from health.parts(data, data)
    yield from portraits(data, data.get("lineup", []))
