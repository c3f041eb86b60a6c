"""Filling a run folder. No file is named after anything that a user wrote, and none is deleted."""

from pathlib import Path

from highbohn_sim.files.text import write_atomically
from highbohn_sim.report.drawing import draw
from highbohn_sim.report.frames import by_file, csv_of
from highbohn_sim.report.markdown import guide_markdown
from highbohn_sim.report.page import render_page
from highbohn_sim.report.parts import GUIDE_STRATEGY_FILE, CsvRows, Replays, Report
from highbohn_sim.report.replay_page import ReplayPages
from highbohn_sim.report.short_page import PAGE_FILE
from highbohn_sim.runs.folder import resume_command

GUIDE_FILE = "buying-guide.md"


def write_everything(report: Report, folder: Path, rows: CsvRows, replays: Replays) -> None:
    def write(name: str, content: bytes) -> None:
        # All this can be drawn again from run.json, so it need not wait for the disk.
        write_atomically(folder / name, content, durably=False)

    pictures = {}
    for name, table in by_file(rows).items():
        write(f"{name}.csv", csv_of(table))
    charts = ((chart, part.cards) for part in (report, *report.steps) for chart in part.charts)
    for chart, cards in charts:
        png, pictures[chart.name] = draw(chart, cards)
        for name in filter(None, [chart.name, chart.second_name]):
            write(f"{name}.png", png)
            write(f"{name}.svg", pictures[chart.name].encode())
    if report.guide:
        write(GUIDE_FILE, guide_markdown(report.guide, report).encode())
        if report.guide.strategy:
            write(GUIDE_STRATEGY_FILE, report.guide.strategy.encode())
    pages = ReplayPages(folder)
    for command, game in replays:
        pages.write(command, game)
    write(PAGE_FILE, render_page(report, pictures, resume_command(folder), pages).encode())
