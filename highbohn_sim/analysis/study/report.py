"""A study as one document: each step's leading findings and charts, an overview, then the steps."""

from collections.abc import Iterator
from dataclasses import replace

from highbohn_sim.analysis.reports import report_of, rows_of
from highbohn_sim.analysis.results import steps_of
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.analysis.study import Result
from highbohn_sim.analysis.study.overview import overview
from highbohn_sim.analysis.study.steps import Step, game_to_watch, numbered
from highbohn_sim.report.charts import Chart
from highbohn_sim.report.parts import CsvRows, Part, Report
from highbohn_sim.words import counted, listed

LEADING_FINDINGS = 5  # of a step that is shown in full; any other gives one

# These charts of a step stand in the overview, and are saved under a second name.
_IN_OVERVIEW = {
    ("whatif", "edition"): "overview-{step:02}-edition",
    ("whatif", "seats"): "overview-{step:02}-seats",
    ("compare", "habits"): "overview-{step:02}-habits",
}
_IN_OVERVIEW_IF_IN_FULL = {
    ("balance", "limits"): "overview-limits",
    ("balance", "value-grid"): "overview-grid",
}

MEANINGS: dict[str, str] = {}  # the steps bring their own


def title(data: Result) -> str:
    return data.get("title") or "High Bohn study"


def facts(data: Result) -> str:
    steps = steps_of(data)
    rules = listed(dict.fromkeys(map(rules_name, steps)))
    sizes = listed(map(str, sorted({step["players"] for step in steps})))
    return f"{counted(data['games'], 'game')} of {rules}, {sizes} players, seed {data['seed']}"


def tables(data: Result) -> CsvRows:
    for number, step in enumerate(data["steps"], 1):
        where = {"step": number, "rules": step["rules"]["name"], "players": step["players"]}
        yield from ((name, {**where, **row}) for name, row in rows_of(step))


def parts(data: Result) -> Iterator[Part]:
    steps = numbered(data["steps"])
    shared = {"strategies": data["strategies"], "version": data["version"], "warnings": []}
    for step in steps:
        yield from _step_parts(step, report_of({**step.data, **shared}))
    yield from overview(steps)
    if game := game_to_watch(steps):
        yield game


def _step_parts(step: Step, report: Report) -> Iterator[Part]:
    """What the step adds to the opening, and then its chapter."""
    source = f"From step {step.label}."
    for finding in report.findings[: LEADING_FINDINGS if step.is_in_full else 1]:
        yield replace(finding, detail=f"{finding.detail} {source}".strip())
    second_names = _IN_OVERVIEW | (_IN_OVERVIEW_IF_IN_FULL if step.is_in_full else {})
    left: list[Chart] = []
    for own in report.charts:
        chart = replace(
            own,
            name=f"step-{step.number:02}-{own.name}",
            second_name=second_names.get((step.command, own.name), "").format(step=step.number),
            note=f"{own.note} {source}",
            opens=own.opens and step.command == "balance",
        )
        if chart.second_name or (step.is_in_full and chart.is_main):
            yield chart
        else:
            left.append(chart)
    if step.is_in_full and report.guide:
        yield report.guide
    chapter = replace(
        report, charts=left, facts=", ".join(filter(None, [report.facts, step.players]))
    )
    yield chapter if step.is_in_full else chapter.shortened()
