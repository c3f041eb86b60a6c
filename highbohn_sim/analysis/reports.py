"""A result in words, tables and charts, by way of its command's `report` module."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from highbohn_sim import report as media
from highbohn_sim.analysis.results import Heading, steps_of
from highbohn_sim.analysis.sections.heading import (
    EVERY_RUN,
    assumptions,
    card_texts,
    facts_of,
    own_names,
)
from highbohn_sim.analysis.sections.rows import estimate_keys, flattened
from highbohn_sim.command.registry import module_of
from highbohn_sim.files.names import printable
from highbohn_sim.report.parts import CsvRows, Finding, Part, Replays, Report
from highbohn_sim.stats.estimates import with_estimates

if TYPE_CHECKING:
    import pandas as pd

Stored = Mapping[str, Any]  # any command's result, fresh or as run.json holds it

_NO_GAMES = Finding("There are no results yet.", "The run stopped before it could work any out.")


class CommandReport(Protocol):
    """What a command's `report` module holds. It may word its own `facts` and `meanings` too."""

    MEANINGS: Mapping[str, str]

    def title(self, result: Stored) -> str:
        """The run may have stopped with nothing but its heading."""

    def parts(self, result: Stored) -> Iterable[Part]: ...

    def tables(self, result: Stored) -> CsvRows: ...


def _wording(result: Stored) -> CommandReport:
    return cast(CommandReport, module_of(result["command"], "report"))


def report_of(result: Stored) -> Report:
    result = with_estimates(result)
    wording, heading = _wording(result), cast(Heading, result)
    meanings = dict(EVERY_RUN)
    for step in steps_of(heading):
        own = _wording(step)
        meanings |= own.meanings(step) if hasattr(own, "meanings") else own.MEANINGS
    parts = wording.parts(result) if heading["games"] else [_NO_GAMES]
    warnings = (Finding("Warning:", text) for text in heading.get("warnings", []))
    return replace(
        Report.of([*parts, *warnings]).with_names(own_names(heading)),
        title=wording.title(result),
        facts=getattr(wording, "facts", facts_of)(heading),
        cards=card_texts(heading),
        is_partial=heading["partial"],
        reproduce=heading["reproduce"],
        meanings=list(meanings.items()),
        assumptions=list(assumptions(heading)),
        version=heading["version"],
    )


def rows_of(result: Stored) -> CsvRows:
    names = own_names(cast(Heading, result))
    estimates = estimate_keys(module_of(result["command"]).Result)
    for name, row in _wording(result).tables(with_estimates(result)) if result["games"] else ():
        cells = dict(flattened(row, estimates))
        if names and "card" in cells:
            cells.setdefault("name", names.get(str(cells["card"]), cells["card"]))
        yield name, cells


def write_report(
    result: Stored, folder: Path, quickly: bool = False, replays: Replays = ()
) -> None:
    """`quickly` writes only a short page, for a run that was interrupted."""
    media.write_report(
        report_of(result), folder, rows=rows_of(result), replays=replays, quickly=quickly
    )


def print_summary(result: Stored) -> None:
    from highbohn_sim.report.terminal import print_report

    print_report(report_of(result))


def tables_of(result: Stored) -> "dict[str, pd.DataFrame]":
    from highbohn_sim.report.exports import frames_of

    return frames_of(rows_of(result))


def findings_of(result: Stored) -> list[str]:
    return [printable(finding.text) for finding in report_of(result).findings]


def summary_html(result: Stored) -> str:
    from highbohn_sim.report.page import render_summary

    return render_summary(report_of(result))
