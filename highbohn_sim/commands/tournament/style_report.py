"""Which strategies play alike, and in what they differ."""

from collections.abc import Iterator, Sequence

from highbohn_sim.commands.tournament.result import Contrast, Result
from highbohn_sim.report.charts import Grid, Tile
from highbohn_sim.report.parts import CsvRows, DataTable, Finding, Part, Value
from highbohn_sim.report.units import PERCENT, WHOLE_PERCENT
from highbohn_sim.report.words import counted, listed

MEANINGS = {
    "Difference in play": "One strategy plays against balanced, and the other is asked each of "
    "its questions too; then they swap. This is the share of decisions that they answer "
    "differently. Trading counts by the deal that results. Chances that both let pass and "
    "obvious plantings are left out.",
}
NAMED_PAIRS = 5


def rows(data: Result) -> CsvRows:
    for each in data.get("styles", []):
        one, other = each["strategies"]
        names = {"strategy": one, "other": other}
        for kind, share in ({"all": each["difference"]} | each["by_kind"]).items():
            yield "styles", names | {"kind": kind, "difference": share}


def _measured(data: Result) -> list[Contrast]:
    """The most alike first."""
    return sorted((each for each in data.get("styles", []) if each["difference"]), key=_value)


def _value(contrast: Contrast) -> float:
    return contrast["difference"]["value"] if contrast["difference"] else 1.0


def _pair(contrast: Contrast) -> str:
    return f"{listed(contrast['strategies'])} ({WHOLE_PERCENT.number(_value(contrast))})"


def findings(data: Result) -> Iterator[Finding]:
    if not (measured := _measured(data)):
        return
    limit = data.get("near_copy", 0.0)
    near = [each for each in measured if each["difference"] and each["difference"]["high"] < limit]
    if not near:
        yield Finding(
            "No two strategies are shown to be near copies.",
            f"The smallest share of decisions that differ is between {_pair(measured[0])}.",
        )
        return
    more = len(near) - NAMED_PAIRS
    yield Finding(
        "Some strategies are near copies.",
        f"These differ in under {WHOLE_PERCENT.number(limit)} of their decisions: "
        + "; ".join(map(_pair, near[:NAMED_PAIRS]))
        + (f"; and {counted(more, 'more pair')}." if more > 0 else "."),
    )


def parts(data: Result, names: Sequence[str]) -> Iterator[Part]:
    if not (measured := _measured(data)):
        return
    tiles = {
        frozenset(each["strategies"]): Tile(_value(each), [WHOLE_PERCENT.digits_of(_value(each))])
        for each in measured
    }
    note = "The share of decisions that the two would answer differently."
    if len(measured) < len(data.get("styles", [])):
        note += " A pair is missing if the run stopped, or if one's code fails in the other's game."
    yield Grid(
        name="styles",
        title="How differently they play",
        note=note,
        rows=names,
        columns=names,
        tiles=[[tiles.get(frozenset((a, b)), Tile(None, ())) for b in names] for a in names],
        unit=WHOLE_PERCENT,
        axis="Decisions that differ",
        centre=(data.get("near_copy", 0.0), "near copy"),
    )
    headings = ["Strategies", "All", *(kind.capitalize() for kind in measured[0]["by_kind"])]
    table: list[list[Value]] = [
        [listed(each["strategies"]), each["difference"], *each["by_kind"].values()]
        for each in measured
    ]
    yield DataTable.of_values("Differences in play", headings, table, PERCENT, note)
