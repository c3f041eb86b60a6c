"""How well the trained player does, and how it got there."""

from collections.abc import Iterator, Sequence

from highbohn_sim.adapt import Stretch
from highbohn_sim.analysis.sections.heading import fair_share, table_flags
from highbohn_sim.analysis.strategies.train import Result
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Curve, Curves, Panel
from highbohn_sim.report.parts import Column, CsvRows, DataTable, Finding, NextStep, Part, named
from highbohn_sim.report.words import COUNT, GAIN, MEAN, PERCENT, POINTS, WHOLE_PERCENT, opponents

_COLUMNS: Sequence[Column[Stretch]] = (
    Column("Games", lambda row: row["games"], COUNT),
    Column("Win share", lambda row: row["win_share"], PERCENT),
    Column("Lead over the others", lambda row: row["margin"], GAIN),
    Column("Vetoes", lambda row: row["vetoes"], MEAN),
)
_EXPLORING = "While it trains it also tries odd moves, so it wins less than it could."


def title(data: Result) -> str:
    return "Training a player"


def tables(data: Result) -> CsvRows:
    yield from named("curve", data["curve"])
    figures = {"win_share": data["win_share"], "margin": data["margin"], "score": data["score"]}
    yield "confirmation", figures | {"difference": data["difference"]}


def parts(data: Result) -> Iterator[Part]:
    against = opponents(data["against"])
    if data["win_share"]:
        yield Finding(
            f"On fresh deals, the trained player wins {PERCENT.phrase(data['win_share'])} "
            f"against {against}.",
            f"A fair share is {WHOLE_PERCENT.number(1 / data['players'])}. "
            f"Its lead over the others is {GAIN.phrase(data['margin'])}.",
        )
    else:
        yield Finding("The training stopped before its result was confirmed on fresh deals.")
    if change := data["difference"]:
        verdict = (
            "better" if change.low > 0 else "worse" if change.high < 0 else "not shown to be better"
        )
        yield Finding(
            f"It is {verdict} than {data['start']}, which it started from.",
            f"In the same seats, its win share differs by {POINTS.phrase(change)}.",
        )
    if data["kept_start"]:
        yield Finding(f"The saved player therefore keeps the weights of {data['start']}.")
    curve = Curve("", [(each["games"], each["win_share"]) for each in data["curve"]])
    games = [each["games"] for each in data["curve"]]
    yield Curves(
        name="learning",
        title="How it learned",
        note=f"Its win share against {against}, with 95% intervals. {_EXPLORING}",
        panels=[Panel("", [curve], PERCENT)],
        axis="Games played",
        ticks={count: f"{count:,}" for count in games[:: max(-(-len(games) // 4), 1)]},
        levels=[fair_share(data)],
    )
    command = shell_command("compare", "trained.toml", "expert", *table_flags(data))
    yield NextStep("To set it against the expert, in the run's folder", command)
    yield DataTable.of("The learning curve", data["curve"], _COLUMNS, _EXPLORING)
