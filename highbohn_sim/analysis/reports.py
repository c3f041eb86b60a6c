"""A result in words, tables and charts, by way of its command's `report` module."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, cast, get_args, get_origin, get_type_hints, is_typeddict

from highbohn_sim import report as media
from highbohn_sim.analysis.results import Heading
from highbohn_sim.analysis.sections.heading import (
    assumptions,
    facts_of,
    own_names,
    plain_sheets,
    who_played,
)
from highbohn_sim.command.registry import module_of
from highbohn_sim.files.names import printable
from highbohn_sim.report.parts import NO_ESTIMATE, CsvRows, Finding, Part, Replays, Report
from highbohn_sim.stats.estimates import Estimate, with_estimates
from highbohn_sim.words import with_names

Stored = Mapping[str, Any]  # any command's result, fresh or as run.json holds it

_NO_GAMES = Finding("There are no results yet.", "The run stopped before it could work any out.")


class CommandReport(Protocol):
    """What a command's `report` module holds.

    It may also word its own `facts`, and name the `judge` whose play gave its figures.
    """

    def title(self, result: Stored) -> str:
        """The run may have stopped with nothing but its heading."""

    def parts(self, result: Stored) -> Iterable[Part]: ...

    def tables(self, result: Stored) -> CsvRows: ...


def report_of(result: Stored) -> Report:
    result = with_estimates(result)
    wording, heading = wording_of(result), cast(Heading, result)
    report = Report.of(wording.parts(result) if heading["games"] else [_NO_GAMES])
    sheets = {sheet.card: sheet for sheet in (*plain_sheets(heading), *report.sheets)}
    report = replace(report, sheets=[*sheets.values()], warnings=heading.get("warnings", []))
    judge = wording.judge(result) if heading["games"] and hasattr(wording, "judge") else None
    return replace(
        with_names(report, own_names(heading), but=("card", "strategy")),
        title=wording.title(result),
        facts=getattr(wording, "facts", facts_of)(heading),
        players=who_played(heading, judge),
        is_partial=heading["partial"],
        reproduce=heading["reproduce"],
        method=dict(assumptions(heading)),
        version=heading["version"],
    )


def rows_of(result: Stored) -> CsvRows:
    names = own_names(cast(Heading, result))
    estimates = estimate_keys(module_of(result["command"]).Result)
    full = with_estimates(result)
    kept = [(name, row) for name, rows in full.get("kept_tables", {}).items() for row in rows]
    for name, row in [*wording_of(result).tables(full), *kept] if result["games"] else ():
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


def print_summary(result: Stored, verbose: bool = False) -> None:
    from highbohn_sim.report.terminal import print_report

    print_report(report_of(result), verbose)


def findings_of(result: Stored) -> list[str]:
    """Those of the answer come first, and the warnings last."""
    report = report_of(result)
    found = [each.text for each in report.every(Finding) if not each.is_entry]
    return [printable(text) for text in (*found, *(f"Warning: {w}" for w in report.warnings))]


def estimate_keys(kind: Any) -> set[str]:
    """The keys, at any depth of this type, under which a null stands for an estimate."""
    if is_typeddict(kind):
        hints = get_type_hints(kind)
    elif get_origin(kind) is dict:
        names, values = get_args(kind)
        hints = dict.fromkeys(get_args(names), values)
    else:
        hints = {}
    own = {key for key, hint in hints.items() if hint == Estimate | None}
    return own.union(*map(estimate_keys, [*hints.values(), *get_args(kind)]))


def flattened(
    row: Mapping[str, object], estimates: Collection[str], prefix: str = ""
) -> Iterator[tuple[str, object]]:
    """An estimate takes three columns even if it is null, so that they are always the same."""
    for key, given in row.items():
        name, value = prefix + key, NO_ESTIMATE if given is None and key in estimates else given
        if isinstance(value, Estimate):
            yield name, value.value
            yield f"{name}_low", value.low
            yield f"{name}_high", value.high
        elif isinstance(value, dict):
            yield from flattened(value, estimates, f"{name}_")
        else:
            yield name, ", ".join(value) if isinstance(value, list) else value


def wording_of(result: Stored) -> CommandReport:
    return cast(CommandReport, module_of(result["command"], "report"))
