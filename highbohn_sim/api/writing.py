"""Writing a run's report, with a note that says which of its many files to open."""

from pathlib import Path

from highbohn_sim.commands import reports
from highbohn_sim.commands.shared.analysis import Result
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.report.parts import Replays
from highbohn_sim.runner import folder as folders
from highbohn_sim.runner.folder import EVENTS_FOLDER, EXAMPLES_FOLDER, GAMES_FOLDER

NOTE_FILE = "0-README.txt"  # so that a file manager lists it first
NOTE = """\
Open report.html in a browser. It holds the findings, charts and tables of this run,
and can be passed on by itself. Its links to example games need the folder replays beside it.

The other files are for further work:

  *.csv              the tables, for a spreadsheet
  *.png, *.svg       the charts, for your own documents
  run.json           all the results, for scripts and for `highbohn report`
  progress.jsonl.gz  the totals so far, for `highbohn resume`
"""
# Only some runs have these folders.
FOLDER_NOTES = {
    EXAMPLES_FOLDER: "the mistakes as position files, for `highbohn position`",
    GAMES_FOLDER: "a row for each player and game, for pandas.read_parquet",
    EVENTS_FOLDER: "each game's events, for pandas.read_parquet",
}


def write_report(data: Result, folder: Path, quickly: bool = False, replays: Replays = ()) -> None:
    more = (f"  {name:19}{use}\n" for name, use in FOLDER_NOTES.items() if (folder / name).is_dir())
    write_atomically(folder / NOTE_FILE, "".join([NOTE, *more]).encode(), durably=False)
    reports.write_report(data, folder, quickly, replays)


def write_report_again(folder: Path) -> Result:
    with folders.locked(folder):
        data = folders.read_results(folder)
        try:
            write_report(data, folder)
        except (KeyError, TypeError) as error:
            raise folders.damaged(folder, error) from error
    return data
