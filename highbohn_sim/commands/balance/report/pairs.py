"""Cards that are worth more together."""

from collections.abc import Iterator, Sequence

from highbohn_sim.commands.balance.result import CardPair, Pairs
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, DataTable, Finding, Part
from highbohn_sim.report.units import GAIN
from highbohn_sim.report.words import counted, listed


def _name(pair: CardPair) -> str:
    return " with ".join(pair["cards"])


_COLUMNS: Sequence[Column[CardPair]] = (
    Column("Pair", _name),
    Column("Extra, on fresh deals", lambda row: row["synergy"], GAIN),
    Column("When screened", lambda row: row["screened"], GAIN),
    Column("Confirmed", lambda row: row["confirmed"]),
)
_NOTE = "What both cards gain as an early gift, beyond the sum of each alone, in thalers."


def parts(pairs: Pairs) -> Iterator[Part]:
    rows = pairs["best"]
    yield pair_finding(pairs)
    yield Dots(
        name="pairs",
        title="Cards that are worth more together",
        note=f"{_NOTE} The likeliest pairs, measured again on fresh deals, with 95% intervals.",
        rows=[
            Dot(_name(row), row["synergy"], "confirmed" if row["confirmed"] else "not confirmed")
            for row in rows
        ],
        unit=GAIN,
        axis="Extra thalers from the pair",
        level=(0.0, "just the sum"),
        kinds=("", "confirmed", "", "", "", "not confirmed"),
        is_main=True,
    )
    note = f"{_NOTE} Screening flatters its winners, so trust the fresh deals."
    yield DataTable("Pairs", rows, _COLUMNS, note)


def pair_finding(pairs: Pairs) -> Finding:
    confirmed = [row for row in pairs["best"] if row["confirmed"]]
    if not any(row["synergy"] for row in pairs["best"]):
        return Finding("No pair of cards was measured on fresh deals.")
    if not confirmed:
        return Finding(
            "No pair of cards is shown to be worth more together.",
            f"The screening covered {counted(pairs['screened'], 'pair')}.",
        )
    first, *rest = map(_name, confirmed)
    return Finding(
        f"{first} is worth more than the two cards apart.",
        f"Early in the game the pair adds {GAIN.phrase(confirmed[0]['synergy'])}."
        + (f" Also confirmed: {listed(rest, 4)}." if rest else ""),
    )
