"""What a rule change moves, largest first."""

import json
from collections.abc import Iterator
from dataclasses import replace

from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.content.health import FIGURES
from highbohn_sim.report.parts import Column, Data, Finding, Part, Table, dig
from highbohn_sim.report.units import GAIN, PERCENT, POINTS, Cell, Unit
from highbohn_sim.report.words import counted, listed

MOST_FINDINGS, MOST_ROWS, MOST_PANELS = 4, 12, 6

_TURNS = Unit(2, noun="turns", signed=True)
# By a change's `unit`: how the figure is written, and how its change is.
_UNITS = {
    "share": (PERCENT, POINTS),
    "thalers": (GAIN.unsigned, GAIN),
    "turns": (_TURNS.unsigned, _TURNS),
}
_COLUMNS = (
    Column("Figure", "figure"),
    Column("Before", "before"),
    Column("After", "after"),
    Column("Change", "change"),
    Column("Unit", "unit"),
    Column("Verdict", "verdict"),
)
_SPELT_OUT = {
    "third fields": "share of players with a third field",
    "tied scores": "share of games with tied top scores",
    "halfway leader wins": "win share of the leader at halfway",
    "score": "average score",
}
_KINDS = ("noticeable", "small", "unclear")
_NOTE = "A change is unclear if it does not stand out from chance among so many figures."


def parts(data: Data) -> Iterator[Part]:
    variants = data["variants"]
    for variant in variants:
        yield from _findings(data, variant)
    if any(variant["retuned"] for variant in variants):
        yield Finding(
            f"Only {data['strategy']} was retuned, and only for the changed rules.",
            "Part of any gain in its win share may come from the tuning, and not from the rule.",
        )
    yield from [_sweep_chart(data)] if data["sweep"] else _change_charts(variants[0])
    for variant in variants:
        yield from _change_tables(data, variant)
    yield _health_table(data)


def _name(change: Data) -> str:
    measure = change["measure"].removeprefix("seat ")
    return f"{change['subject']} {measure}".strip()


def _kind(change: Data) -> str:
    return _KINDS[0 if change["size"] >= 1 else 1] if change["clear"] else _KINDS[2]


def _label(data: Data, variant: Data) -> str:
    if data["sweep"]:
        return f"{data['sweep']} = {variant['value']}"
    edits = (
        f"{each['key']} from {_figure(each['before'])} to {_figure(each['after'])}"
        for each in variant["differences"]
    )
    return listed(edits, 4)


def _figure(value: object) -> str:
    if isinstance(value, dict) and len(json.dumps(value)) > 40:
        return "a full entry"
    return "none" if value is None else json.dumps(value, ensure_ascii=False).replace('"', "")


def _moved(change: Data) -> Finding:
    figure, step = _UNITS[change["unit"]]
    measure, subject = change["measure"].removeprefix("seat "), change["subject"]
    what = f"The {_SPELT_OUT.get(measure, measure)}{subject and ' of '}{subject}"
    return Finding(
        f"{what} {'rises' if change['change']['value'] > 0 else 'falls'} from "
        f"{figure.number(change['before'])} to {figure.phrase(change['after'])}.",
        f"The change is {step.phrase(change['change'])}.",
    )


def _findings(data: Data, variant: Data) -> Iterator[Finding]:
    opening = f"{'Setting' if data['sweep'] else 'Changing'} {_label(data, variant)}"
    clear = [change for change in variant["changes"] if change["clear"]]
    large = [change for change in clear if _kind(change) == "noticeable"]
    if not variant["differences"]:
        yield Finding(f"{opening} keeps the rules of {data['base']}.")
    elif not clear:
        yield Finding(f"{opening} moves nothing clearly.", "More games may show smaller changes.")
    else:
        yield Finding(
            f"{opening} clearly moves {len(clear)} of {counted(len(variant['changes']), 'figure')}"
            f", {'all' if large == clear else len(large) or 'none'} of them by enough to notice.",
            _moved(clear[0]).text if data["sweep"] or not large else "",
        )
        if not data["sweep"]:
            yield from map(_moved, large[:MOST_FINDINGS])


def _change_tables(data: Data, variant: Data) -> Iterator[Table]:
    if not variant["differences"]:
        return
    changes = variant["changes"]
    shown = [c for c in changes if c["clear"]][:MOST_ROWS] or changes[:MOST_FINDINGS]
    shown += [c for c in changes if c["measure"].endswith("value") and len(data["touched"]) <= 4]
    where = f" with {_label(data, variant)}" if data["sweep"] else ""
    main = [_row(change) for change in changes if change in shown]
    yield Table(f"Main changes{where}", main, _COLUMNS, _NOTE)
    rest = [_row(change) for change in changes if change not in shown]
    yield Table(f"The other figures{where}", rest, _COLUMNS, is_main=False)


def _row(change: Data) -> Data:
    figure, step = _UNITS[change["unit"]]
    return {
        "figure": _name(change),
        "before": figure.cell(change["before"]),
        "after": figure.cell(change["after"]),
        "change": step.cell(change["change"]),
        "unit": step.noun,
        "verdict": _kind(change),
    }


def _health_table(data: Data) -> Table:
    sides = [data, *data["variants"]]
    titles = ["Before", *(f"With {v['value']}" if data["sweep"] else "After" for v in sides[1:])]

    def row(figure: str, cells: list[Cell]) -> Data:
        return {"figure": figure} | {str(place): cell for place, cell in enumerate(cells)}

    rows = [row(name, [unit.cell(dig(s, path)) for s in sides]) for name, path, unit in FIGURES]
    for seat in range(data["players"]):
        wins = [PERCENT.cell(side["health"]["seats"][seat]["win_share"]) for side in sides]
        rows.append(row(f"Seat {seat + 1} wins", wins))
    columns = [Column(title, str(place)) for place, title in enumerate(titles)]
    note = f"The table is {listed(data['table'])}."
    return Table("The health of the game", rows, [Column("In one game", "figure"), *columns], note)


def _change_charts(variant: Data) -> Iterator[Dots]:
    for unit, title in ("share", "wins and purchases"), ("thalers", "values and scores"):
        changes = [c for c in variant["changes"] if c["unit"] == unit and c["change"]][:MOST_ROWS]
        changes.sort(key=lambda change: -change["change"]["value"])
        step = _UNITS[unit][1]
        yield Dots(
            name=f"changes-in-{step.noun}",
            title=f"The largest changes in {title}",
            note=f"On the same deals. Bars are 95% intervals. {_NOTE}",
            rows=[Dot(_name(change), change["change"], _kind(change)) for change in changes],
            unit=step,
            axis=f"Change, in {step.noun}",
            level=(0.0, "no change"),
            kinds=("", "noticeable", "small", "", "", "unclear"),
            is_main=True,
        )


def _sweep_chart(data: Data) -> Curves:
    """The figures that move most, clear ones first."""
    variants = data["variants"]
    changes = [change for variant in variants for change in variant["changes"] if change["change"]]
    changes.sort(key=lambda change: (not change["clear"], -change["size"]))
    units = {_name(change): _UNITS[change["unit"]][1] for change in changes}
    by_name = [{_name(c): c["change"] for c in variant["changes"]} for variant in variants]
    panels = [
        Panel(name, [Curve("", [(x, each.get(name)) for x, each in enumerate(by_name)])], unit)
        for name, unit in list(units.items())[:MOST_PANELS]
    ]
    return Curves(
        name="sweep",
        title="What moves most as the rule changes",
        note=f"Each change from the rules of {data['base']}, with its 95% interval.",
        panels=[replace(panel, title=f"{panel.title}, in {panel.unit.noun}") for panel in panels],
        axis=data["sweep"],
        ticks={place: variant["value"] for place, variant in enumerate(variants)},
        shares_scale=False,
        is_main=True,
    )
