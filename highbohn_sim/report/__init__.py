"""The media of a report: the terminal, the page, charts, CSV files and Markdown.

Each command decides what to say, as the plain data of `parts` and `charts`. The other modules each
say it in one medium, and are imported only when needed, since their libraries are slow to load.
"""

from pathlib import Path

from highbohn_sim.files.text import write_atomically
from highbohn_sim.report.parts import GUIDE_STRATEGY_FILE, CsvRows, Replays, Report
from highbohn_sim.runs.folder import REPLAYS_FOLDER

PAGE_FILE, GUIDE_FILE = "report.html", "buying-guide.md"


def write_report(
    report: Report, folder: Path, *, rows: CsvRows, replays: Replays = (), quickly: bool = False
) -> None:
    """Fill a run folder. `quickly` writes only a short page, for a run that was interrupted.

    No file is named after anything that a user wrote, and none is deleted.
    """
    from highbohn_sim.report import exports, page

    def write(name: str, content: bytes) -> None:
        # All this can be drawn again from run.json, so it need not wait for the disk.
        write_atomically(folder / name, content, durably=False)

    if quickly:
        write(PAGE_FILE, page.render_short_page(report, folder))
        return
    from highbohn_sim.report.drawing.charts import draw

    for name, table in exports.by_file(rows).items():
        write(f"{name}.csv", exports.csv_of(table))
    pictures = {}
    for part in report, *report.steps:
        for chart in part.charts:
            png, pictures[chart.name] = draw(chart, part.cards)
            for name in filter(None, [chart.name, chart.second_name]):
                write(f"{name}.png", png)
                write(f"{name}.svg", pictures[chart.name].encode())
    if report.guide:
        write(GUIDE_FILE, exports.guide_markdown(report.guide, report).encode())
        write(GUIDE_STRATEGY_FILE, report.guide.strategy.encode())
    for command, game in replays:
        (folder / REPLAYS_FOLDER).mkdir(exist_ok=True)
        write(page.replay_file(command), page.render_replay(game))
    write(PAGE_FILE, page.render_page(report, folder, pictures))
