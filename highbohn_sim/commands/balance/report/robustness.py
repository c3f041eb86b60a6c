"""How far values and verdicts move under other assumptions."""

from collections.abc import Iterator, Sequence

from highbohn_sim.commands.balance.report.values import (
    grant_value,
    has_limits,
    names_of,
    purchase_value,
)
from highbohn_sim.commands.balance.result import CardRobustness, Result, Robustness
from highbohn_sim.commands.balance.verdicts import UNCLEAR
from highbohn_sim.commands.shared.reporting.claims import ranked
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, DataTable, Finding, Part
from highbohn_sim.report.units import GAIN
from highbohn_sim.report.words import counted, listed

_COLUMNS: Sequence[Column[CardRobustness]] = (
    Column("Card", lambda row: row["card"]),
    Column("Verdict", lambda row: row["verdict"]),
    Column("Lowest", lambda row: row["lowest"], GAIN),
    Column("Highest", lambda row: row["highest"], GAIN),
    Column("Holds throughout?", lambda row: _outcome(row)),
    Column("Contradicted with", lambda row: row["contradicted_by"], is_main=False),
)
_UNDER = "under other strategies, table sizes, trading and rulings. Chance widens the range too."


def parts(robustness: Robustness, data: Result) -> Iterator[Part]:
    rows, cards = robustness["cards"], data["cards"]
    note = f"The value behind each verdict, {_UNDER}"
    if has_limits(data):
        note = f"The gift value in mid-game, or a blank card's purchase value, {_UNDER}"
    variants = [each["variant"] for each in robustness["variants"]]
    yield _finding(rows, len(variants))
    own = {c["card"]: grant_value(c) if c["has_ability"] else purchase_value(c) for c in cards}
    ranges = [
        Dot(row["card"], {"value": main["value"], "low": low, "high": high}, _outcome(row))
        for row in rows
        if (main := own[row["card"]])
        and (low := row["lowest"]) is not None
        and (high := row["highest"]) is not None
    ]
    yield Dots(
        name="robustness",
        title="How far each value moves",
        note=f"{note} Dots are the main result; bars run from the lowest to the highest.",
        rows=ranked(ranges, lambda dot: dot.estimate),
        unit=GAIN,
        axis="Thalers gained on the other players",
        kinds=("contradicted", "holds", "", "not confirmed", "", "no verdict"),
        is_main=True,
    )
    yield DataTable("Do the verdicts hold?", rows, _COLUMNS, note)
    if has_limits(data):
        yield DataTable.of_values(
            "The stakes under each assumption",
            ["Card", *variants],
            ([row["card"], *(each["stake"] for each in row["by_variant"])] for row in rows),
            GAIN,
            is_main=False,
        )
    yield DataTable.of_values(
        "The values under each assumption",
        ["Card", *variants],
        ([row["card"], *(each["value"] for each in row["by_variant"])] for row in rows),
        GAIN,
        is_main=False,
    )


def _outcome(row: CardRobustness) -> str:
    if row["verdict"] == UNCLEAR:
        return "no verdict"
    return (
        "holds" if row["holds"] else "contradicted" if row["contradicted_by"] else "not confirmed"
    )


def _finding(rows: list[CardRobustness], variants: int) -> Finding:
    judged = [row for row in rows if row["verdict"] != UNCLEAR]
    if not judged:
        return Finding("There is no verdict to test under other assumptions.")
    contradicted = [
        f"{row['card']} (with {listed(row['contradicted_by'], 2)})"
        for row in judged
        if row["contradicted_by"]
    ]
    unconfirmed = [row for row in judged if _outcome(row) == "not confirmed"]
    details = [
        f"The verdict changes for {listed(contradicted, 5)}." if contradicted else "",
        f"Somewhere there is too little data for {names_of(unconfirmed, 6)}."
        if unconfirmed
        else "",
    ]
    return Finding(
        f"Of {counted(len(judged), 'verdict')}, {sum(row['holds'] for row in judged) or 'none'} "
        f"held under all {variants} other assumptions.",
        " ".join(filter(None, details)),
    )
