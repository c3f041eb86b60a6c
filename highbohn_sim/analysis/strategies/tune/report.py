"""What tuning gained, and through which parameters."""

from collections.abc import Iterator, Sequence

from highbohn_sim.analysis.sections.claims import ranked
from highbohn_sim.analysis.sections.heading import fair_share, table_flags
from highbohn_sim.analysis.sections.lineup import difference_in_wins, duel_parts, duel_rows
from highbohn_sim.analysis.strategies.tune import Change, Result
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.parts import (
    Column,
    CsvRows,
    DataTable,
    Finding,
    NextStep,
    Part,
    Section,
    named,
)
from highbohn_sim.report.words import PERCENT, POINTS, Cell
from highbohn_sim.stats.estimates import exact
from highbohn_sim.words import counted, listed

_VERDICTS = {
    "better": "On fresh deals, the tuned {} is better than the original.",
    "worse": "On fresh deals, the tuned {} is worse than the original.",
}
_NO_GAIN = "On fresh deals, the tuned {} is not shown to be better than the original."

_COLUMNS: Sequence[Column[Change]] = (
    Column("Parameter", lambda row: row["parameter"]),
    Column("Before", lambda row: Cell(f"{row['before']:g}", is_number=True)),
    Column("After", lambda row: Cell(f"{row['after']:g}", is_number=True)),
    Column("Effect, in points", lambda row: row["effect"], POINTS),
    Column("Clearly mattered", lambda row: row["mattered"]),
    Column("Meaning", lambda row: row["meaning"], is_main=False),
)
_EFFECT = "The effect is the win share lost when that one parameter is set back."


def title(data: Result) -> str:
    return f"Tuning {data.get('strategy', data['options']['strategy'])}"


def tables(data: Result) -> CsvRows:
    yield from duel_rows(data)
    yield from named("course", data["course"])
    yield from named("changes", data["changes"])


def parts(data: Result) -> Iterator[Part]:
    if data["difference"]:
        verdict = _VERDICTS.get(data["verdict"], _NO_GAIN).format(data["strategy"])
        yield Finding(verdict, difference_in_wins(data))
    else:
        yield Finding("The search stopped before its result was confirmed on fresh deals.")
    if data["kept_start"]:
        yield Finding("The saved file therefore keeps the original's parameters.")
    checked = ranked([row for row in data["changes"] if row["effect"]], lambda row: row["effect"])
    if checked:
        yield _what_mattered(checked)
    yield from duel_parts(data, data)
    command = shell_command("compare", "tuned.toml", "expert", *table_flags(data))
    yield NextStep("To set it against the expert, in the run's folder", command)
    chart = Dots(
        name="parameters",
        title="Which parameters mattered",
        note=_EFFECT,
        rows=[Dot(row["parameter"], row["effect"]) for row in checked],
        unit=POINTS,
        axis="Effect on win share, in points",
        level=(0.0, "no effect"),
    )
    rows = ranked(data["changes"], lambda row: row["effect"])
    yield Section.of(
        "The parameters", [chart, DataTable.of("All of them", rows, _COLUMNS, _EFFECT)]
    )
    yield Section.of("The search", [_course(data)])


def _what_mattered(checked: list[Change]) -> Finding:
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


def _course(data: Result) -> Curves:
    course = data["course"]
    curves = [
        Curve("average candidate", [(g["generation"], exact(g["win_share"])) for g in course]),
        Curve(
            "best, partly by luck", [(g["generation"], exact(g["best_win_share"])) for g in course]
        ),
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
    )
