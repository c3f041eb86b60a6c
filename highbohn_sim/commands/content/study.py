"""A study as one document: an overview across its settings, then each step."""

from collections.abc import Iterator
from dataclasses import replace

from highbohn_sim.commands.content import overview
from highbohn_sim.commands.content.guide import guide_of
from highbohn_sim.commands.content.settings import USUAL_PLAYERS, settings_of
from highbohn_sim.commands.content.tournament import contest_findings
from highbohn_sim.report.parts import Data, Finding, Guide, Part, Report


def report_of(data: Data, steps: list[Report]) -> Report:
    balances, tournaments = settings_of(data, "balance"), settings_of(data, "tournament")
    guide = guide_of(balances) if any(each.data["cards"] for each in balances) else None
    chapters, is_varied = list(_as_chapters(data, steps)), _is_varied(data)
    parts: list[Part] = []
    if balances[1:]:
        parts += overview.cards_across(balances)
    if tournaments[1:]:
        parts += overview.strategies_across(tournaments)
    if len(compared := balances if balances[1:] else tournaments) > 1:
        parts += overview.health_across(compared)

    summed_up = {each.number for group in (balances, tournaments) if group[1:] for each in group}
    for number, (step, chapter) in enumerate(zip(data["steps"], chapters, strict=True), 1):
        if number not in summed_up:
            source = f" (Step {number}: {chapter.facts}.)" if is_varied else ""
            for finding in _leading(step, chapter, guide):
                parts.append(replace(finding, detail=f"{finding.detail}{source}".strip()))
        if not is_varied:
            parts += (chart for chart in chapter.charts if chart.is_main)
            chapter.charts = [chart for chart in chapter.charts if not chart.is_main]
    return replace(Report.of(parts), steps=chapters, guide=guide)


def _is_varied(data: Data) -> bool:
    """Whether a finding or a chart would be ambiguous away from its step."""
    steps = data["steps"]
    settings = {(step["rules"]["name"], *step["options"]["set"], step["players"]) for step in steps}
    return len(settings) > 1 or len({step["command"] for step in steps}) < len(steps)


def _leading(step: Data, chapter: Report, guide: Guide | None) -> list[Finding]:
    """What a step adds to the opening. The guide's finer advice stays in the guide."""
    if step["command"] == "tournament" and step["games"]:
        return contest_findings(step)
    if step["command"] == "balance":
        finer = guide.advice[1:] if guide else ()
        return [finding for finding in chapter.findings if finding not in finer]
    return chapter.findings[: 2 if step["command"] == "whatif" else 1]


def _as_chapters(data: Data, steps: list[Report]) -> Iterator[Report]:
    """Of each command's steps, the one nearest to a usual game is shown in full."""
    fullest: dict[str, int] = {}
    numbered = enumerate(data["steps"])
    for place, step in sorted(numbered, key=lambda each: each[1]["players"] != USUAL_PLAYERS):
        fullest.setdefault(step["command"], place)
    for place, report in enumerate(steps):
        chapter = report if place in fullest.values() else report.shortened()
        charts = [replace(c, name=f"step-{place + 1:02}-{c.name}") for c in chapter.charts]
        yield replace(chapter, charts=charts)
