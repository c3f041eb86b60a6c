"""Terminal tables, CSV files, charts and the HTML page, all drawn from a run's data alone.

`content` decides what to say, as plain data. The other modules each say it in one medium. All are
imported only when needed, since their libraries are slow to load.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from highbohn_sim.report.parts import Data
from highbohn_sim.report.preloading import finish_preloading, preload
from highbohn_sim.report.words import printable

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["findings_of", "preload", "print_summary", "summary_html", "tables_of", "write_report"]


def write_report(data: Data, folder: Path, quickly: bool = False) -> None:
    """`quickly` writes only a short page, for a run that was interrupted."""
    if quickly:
        from highbohn_sim.report.short_page import write_short_page

        write_short_page(data, folder)
        return
    finish_preloading()
    from highbohn_sim.report.writing import write_everything

    write_everything(data, folder)


def print_summary(data: Data) -> None:
    from highbohn_sim.commands.content import report_of
    from highbohn_sim.report.terminal import print_report

    print_report(report_of(data))


def tables_of(data: Data) -> "dict[str, pd.DataFrame]":
    finish_preloading()
    from highbohn_sim.report.frames import frames_of

    return frames_of(data)


def findings_of(data: Data) -> list[str]:
    from highbohn_sim.commands.content import report_of

    return [printable(finding.text) for finding in report_of(data).findings]


def summary_html(data: Data) -> str:
    finish_preloading()
    from highbohn_sim.commands.content import report_of
    from highbohn_sim.report.page import render_summary

    return render_summary(report_of(data))
