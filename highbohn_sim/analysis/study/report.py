"""A study as one document: an overview across its settings, then each step."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from highbohn_sim.analysis.cards import balance
from highbohn_sim.analysis.reports import report_of, rows_of
from highbohn_sim.analysis.results import Heading, steps_of
from highbohn_sim.analysis.sections import health
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.analysis.strategies import tournament
from highbohn_sim.analysis.strategies.tournament.report import contest_findings
from highbohn_sim.analysis.study import Result, overview
from highbohn_sim.analysis.study.editions import edition_parts, is_edition
from highbohn_sim.analysis.study.guide import guide_of, remarks
from highbohn_sim.analysis.study.run import game_to_watch
from highbohn_sim.analysis.study.seats import seats_across, usual_seats
from highbohn_sim.analysis.study.settings import (
    Balance,
    Opinion,
    balances_of,
    opinions_of,
    shown_in_full,
    tournaments_of,
)
from highbohn_sim.analysis.study.skill import skill_across
from highbohn_sim.analysis.study.thumb import thumb_parts
from highbohn_sim.report.parts import CsvRows, Finding, Part, Report
from highbohn_sim.words import counted, listed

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
    shared = {"strategies": data["strategies"], "version": data["version"]}
    steps = [report_of({**shared, **step}) for step in data["steps"]]
    balances, tournaments = balances_of(data), tournaments_of(data)
    chapters, is_varied = list(_as_chapters(data, steps)), _is_varied(data)
    numbered = list(enumerate(data["steps"], 1))
    editions = {number: step for number, step in numbered if is_varied and is_edition(step)}
    # A lone `balance` step tells of its own `confirm`.
    opinions = [each for each in opinions_of(data) if balances[1:] or each.number != each.on.number]

    # What is wrong and what mends it come first, and then how far that holds.
    if balances[1:]:
        yield from overview.usual_verdicts(balances)
    yield from usual_seats(data)
    for number, step in editions.items():
        yield from edition_parts(step, number)
    if balances[1:]:
        yield from _across_balances(data, balances, opinions)
    if tournaments[1:]:
        yield from overview.strategies_across(tournaments)
    if len(compared := balances if balances[1:] else tournaments) > 1:
        yield from overview.health_across(compared)

    summed_up = {each.number for group in (balances, tournaments) if group[1:] for each in group}
    summed_up |= {*editions, *(each.number for each in opinions)}
    for (number, step), chapter in zip(numbered, chapters, strict=True):
        if number not in summed_up:
            source = f" (Step {number}: {chapter.facts}.)" if is_varied else ""
            yield from thumb_parts(step, number) or (
                replace(finding, detail=f"{finding.detail}{source}".strip())
                for finding in _leading(step, chapter)
            )
        if not is_varied:
            yield from (chart for chart in chapter.charts if chart.is_main)
            chapter.charts = [chart for chart in chapter.charts if not chart.is_main]
    if not balances[1:]:
        yield from skill_across(opinions, balances)
        yield from seats_across(data)
    if featured := game_to_watch(data["steps"]):
        yield featured
    yield from chapters
    if guide := guide_of(balances):
        yield guide


def _across_balances(
    data: Result, balances: list[Balance], opinions: list[Opinion]
) -> Iterator[Part]:
    yield from overview.verdicts_across(balances)
    yield from skill_across(opinions, balances)
    yield from seats_across(data)
    yield from overview.cards_across(balances)


def _is_varied(data: Result) -> bool:
    """Whether a finding or a chart would be ambiguous away from its step."""
    steps = data["steps"]
    settings = {(step["rules"]["name"], *step["options"]["set"], step["players"]) for step in steps}
    return len(settings) > 1 or len({step["command"] for step in steps}) < len(steps)


def _leading(step: Heading, chapter: Report) -> list[Finding]:
    """What a step adds to the opening. Its finer remarks stay in the step."""
    if step["command"] == "tournament" and step["games"]:
        return contest_findings(cast(tournament.Result, step))
    if step["command"] == "seats":  # the overview has them
        return []
    if step["command"] == "balance":
        data, left_out = cast(balance.Result, step), []
        if step["games"]:
            left_out = remarks(data)[1:] if data["cards"] else []
            left_out.append(health.about_seats(step, data["health"]))
        return [finding for finding in chapter.findings if finding not in left_out]
    return chapter.findings[: 2 if step["command"] == "whatif" else 1]


def _as_chapters(data: Result, steps: list[Report]) -> Iterator[Report]:
    in_full = shown_in_full(data["steps"])
    for place, report in enumerate(steps):
        chapter = report if place in in_full else report.shortened()
        charts = [replace(c, name=f"step-{place + 1:02}-{c.name}") for c in chapter.charts]
        yield replace(chapter, charts=charts)
