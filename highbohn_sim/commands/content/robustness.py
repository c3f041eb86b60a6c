"""How far values and verdicts move under other assumptions."""

from collections.abc import Iterator

from highbohn_sim.commands.balance.verdicts import UNCLEAR
from highbohn_sim.commands.content.card_findings import GIFT, PURCHASE, names_of
from highbohn_sim.commands.content.claims import ranked
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, Data, DataTable, Finding, Part, dig
from highbohn_sim.report.units import GAIN
from highbohn_sim.report.words import counted, listed

_COLUMNS = (
    Column("Card", "card"),
    Column("Verdict", "verdict"),
    Column("Lowest", "lowest", GAIN),
    Column("Highest", "highest", GAIN),
    Column("Holds throughout?", "outcome"),
    Column("Contradicted with", "contradicted_by", is_main=False),
)
_NOTE = (
    "The value behind each verdict, under other strategies, table sizes, trading and rulings. "
    "Chance widens the range too."
)


def parts(robustness: Data, cards: list[Data]) -> Iterator[Part]:
    rows = [row | {"outcome": _outcome(row)} for row in robustness["cards"]]
    variants = [each["variant"] for each in robustness["variants"]]
    yield _finding(rows, len(variants))
    own = {card["card"]: dig(card, GIFT if card["has_ability"] else PURCHASE) for card in cards}
    ranges = [
        row | {"range": {"value": own[row["card"]]["value"], "low": low, "high": row["highest"]}}
        for row in rows
        if own[row["card"]] and (low := row["lowest"]) is not None
    ]
    yield Dots(
        name="robustness",
        title="How far each value moves",
        note=f"{_NOTE} Dots are the main result; bars run from the lowest to the highest.",
        rows=[Dot(row["card"], row["range"], row["outcome"]) for row in ranked(ranges, "range")],
        unit=GAIN,
        axis="Thalers gained on the other players",
        kinds=("contradicted", "holds", "", "not confirmed", "", "no verdict"),
        is_main=True,
    )
    yield DataTable("Do the verdicts hold?", rows, _COLUMNS, _NOTE)
    values = [
        {"card": row["card"]} | {str(n): each["value"] for n, each in enumerate(row["by_variant"])}
        for row in rows
    ]
    columns = [Column(name, str(place), GAIN) for place, name in enumerate(variants)]
    yield DataTable(
        "The values under each assumption", values, [_COLUMNS[0], *columns], is_main=False
    )


def _outcome(row: Data) -> str:
    if row["verdict"] == UNCLEAR:
        return "no verdict"
    return (
        "holds" if row["holds"] else "contradicted" if row["contradicted_by"] else "not confirmed"
    )


def _finding(rows: list[Data], variants: int) -> Finding:
    judged = [row for row in rows if row["verdict"] != UNCLEAR]
    if not judged:
        return Finding("There is no verdict to test under other assumptions.")
    contradicted = [
        f"{row['card']} (with {listed(row['contradicted_by'], 2)})"
        for row in judged
        if row["contradicted_by"]
    ]
    unconfirmed = [row for row in judged if row["outcome"] == "not confirmed"]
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
