"""What tuning gained, and through which parameters."""

from collections.abc import Iterator

from highbohn_sim.commands.content.claims import bare, ranked
from highbohn_sim.commands.content.compare import difference_in_wins, duel_parts
from highbohn_sim.commands.content.health import fair_share
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.parts import Column, Data, DataTable, Finding, Part
from highbohn_sim.report.units import PERCENT, POINTS, Cell
from highbohn_sim.report.words import counted, listed

_VERDICTS = {
    "better": "On fresh deals, the tuned {} is better than the original.",
    "worse": "On fresh deals, the tuned {} is worse than the original.",
}
_NO_GAIN = "On fresh deals, the tuned {} is not shown to be better than the original."

_COLUMNS = (
    Column("Parameter", "parameter"),
    Column("Before", "before"),
    Column("After", "after"),
    Column("Effect, in points", "effect", POINTS),
    Column("Clearly mattered", "mattered"),
    Column("Meaning", "meaning", is_main=False),
)
_EFFECT = "The effect is the win share lost when that one parameter is set back."


def parts(data: Data) -> Iterator[Part]:
    if data["difference"]:
        verdict = _VERDICTS.get(data["verdict"], _NO_GAIN).format(data["strategy"])
        yield Finding(verdict, difference_in_wins(data))
    else:
        yield Finding("The search stopped before its result was confirmed on fresh deals.")
    checked = ranked([row for row in data["changes"] if row["effect"]], "effect")
    if checked:
        yield _what_mattered(checked)
    yield _course(data)
    yield Dots(
        name="parameters",
        title="Which parameters mattered",
        note=f"{_EFFECT} Bars are 95% intervals.",
        rows=[Dot(row["parameter"], row["effect"]) for row in checked],
        unit=POINTS,
        axis="Effect on win share, in points",
        level=(0.0, "no effect"),
    )
    yield from duel_parts(data)
    yield DataTable("The parameters that were checked", _figures(checked), _COLUMNS, _EFFECT)
    rest = _figures([row for row in data["changes"] if not row["effect"]])
    yield DataTable("The other parameters", rest, [*_COLUMNS[:3], _COLUMNS[-1]], is_main=False)


def _figures(changes: list[Data]) -> list[Data]:
    return [
        row | {key: Cell(f"{row[key]:g}", is_number=True) for key in ("before", "after")}
        for row in changes
    ]


def _what_mattered(checked: list[Data]) -> Finding:
    mattered = [row for row in checked if row["mattered"]]
    if not mattered:
        return Finding(
            "No single parameter clearly mattered.",
            f"The check covered {counted(len(checked), 'parameter')}, likeliest first.",
        )
    first = mattered[0]
    meaning = f" ({first['meaning']})" if first["meaning"] else ""
    return Finding(
        f"{listed(row['parameter'] for row in mattered)} mattered.",
        f"Moving {first['parameter']}{meaning} from {first['before']:g} to {first['after']:g} "
        f"is worth {POINTS.phrase(first['effect'])} of win share.",
    )


def _course(data: Data) -> Curves:
    keys = {"average candidate": "win_share", "best, partly by luck": "best_win_share"}
    curves = [
        Curve(label, [(each["generation"], bare(each[key])) for each in data["course"]])
        for label, key in keys.items()
    ]
    tougher = " Earlier champions join the opponents, so the task gets harder."
    return Curves(
        name="tuning",
        title="How the search went",
        note="The win shares of each generation's candidates. They guide the search and prove "
        f"nothing.{tougher if data['champions'] else ''}",
        panels=[Panel("", curves, PERCENT)],
        axis="Generation",
        levels=[fair_share(data)],
        labels=list(keys),
        is_main=True,
    )
