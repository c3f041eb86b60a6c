"""What each command has to say: findings, charts and tables, as plain data."""

from dataclasses import replace

from highbohn_sim.commands.content import (
    balance,
    compare,
    simulate,
    study,
    tournament,
    tune,
    whatif,
)
from highbohn_sim.commands.content.headings import facts_of, title_of
from highbohn_sim.report.parts import Data, Finding, Report

_PARTS = {
    "simulate": simulate.parts,
    "compare": compare.parts,
    "tournament": tournament.parts,
    "tune": tune.parts,
    "balance": balance.parts,
    "whatif": whatif.parts,
}

_NO_GAMES = Finding("There are no results yet.", "The run stopped before it could work any out.")


def report_of(data: Data) -> Report:
    if not data["games"]:
        report = Report(findings=[_NO_GAMES])
    elif data["command"] == "study":
        steps = [report_of({"strategies": data["strategies"]} | step) for step in data["steps"]]
        report = study.report_of(data, steps)
    else:
        report = Report.of(_PARTS[data["command"]](data))
    return replace(
        report,
        title=title_of(data),
        facts=facts_of(data),
        is_partial=data["partial"],
        reproduce=data["reproduce"],
    )
