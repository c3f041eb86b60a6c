"""The media: terminal tables, CSV files, charts and the HTML page.

Each command decides what to say, as the plain data of `parts`. The other modules each say it in one
medium, and are imported only when needed, since their libraries are slow to load.
"""

from pathlib import Path

from highbohn_sim.report.parts import CsvRows, Replays, Report
from highbohn_sim.report.preloading import finish_preloading, preload

__all__ = ["preload", "write_report"]


def write_report(
    report: Report, folder: Path, *, rows: CsvRows, replays: Replays = (), quickly: bool = False
) -> None:
    """`quickly` writes only a short page, for a run that was interrupted."""
    if quickly:
        from highbohn_sim.report.short_page import write_short_page

        write_short_page(report, folder)
        return
    finish_preloading()
    from highbohn_sim.report.writing import write_everything

    write_everything(report, folder, rows, replays)
