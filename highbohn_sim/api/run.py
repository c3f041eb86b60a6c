"""A run's results, fresh or read from its folder, and drawing its report."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from highbohn_sim.analysis import reports
from highbohn_sim.analysis.base import Result
from highbohn_sim.analysis.reports import findings_of, report_of, rows_of
from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name
from highbohn_sim.files.text import write_atomically
from highbohn_sim.report.parts import Replays, by_file
from highbohn_sim.runs import folder as folders
from highbohn_sim.runs.folder import (
    DECISIONS_FOLDER,
    EVENTS_FOLDER,
    EXAMPLES_FOLDER,
    GAMES_FOLDER,
    find_folder,
    game_files,
    read_results,
    resume_command,
)

NOTE_FILE = "0-README.txt"  # so that a file manager lists it first
NOTE = """\
Open report.html in a browser. It holds the findings, charts and tables of this run,
and can be passed on by itself.

The other files are for further work:

  *.csv              the tables, for a spreadsheet; verdicts.csv is the short one on cards
  *.png, *.svg       the charts, for your own documents
  run.json           all the results, for scripts and for `highbohn report`
  progress.jsonl.gz  the totals so far, for `highbohn resume`
"""
# Only some runs have these folders.
FOLDER_NOTES = {
    EXAMPLES_FOLDER: "the mistakes as position files, for `highbohn position`",
    GAMES_FOLDER: "a row for each player and game, for pandas.read_parquet",
    EVENTS_FOLDER: "each game's events, for pandas.read_parquet",
    DECISIONS_FOLDER: "each decision as an agent sees it, for pandas.read_parquet",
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


if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Run:
    """`data` is what `--json` prints. Each table is an attribute too, as in `run.lineup`."""

    data: dict[str, Any]
    folder: Path

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """By the names of their CSV files."""
        import pandas as pd  # slow to load

        return {name: pd.DataFrame(rows) for name, rows in by_file(rows_of(self.data)).items()}

    @property
    def findings(self) -> list[str]:
        """The report's sentences, the weightiest first."""
        return findings_of(self.data)

    @property
    def resume_command(self) -> str:
        return resume_command(self.folder)

    def report(self) -> Path:
        """Draw the report again, without playing, and return the page to open."""
        write_report_again(self.folder)
        return self.folder / "report.html"

    def kept_games(self) -> "pd.DataFrame":
        """A row for each player and game, if the run was made with `keep_games`."""
        from highbohn_sim.runs.kept_games import read_kept_games

        folder = self.folder / GAMES_FOLDER
        if not game_files(folder):
            raise InputError(
                f"{self.folder} kept no games. Run it with keep_games=True or --keep-games."
            )
        return read_kept_games(folder, self.data["games"])

    def kept_events(self, *events: str) -> "pd.DataFrame":
        """The rows of these kinds of event, or of all, if the run was made with `keep_events`."""
        from highbohn_sim.runs.kept_events import EVENTS
        from highbohn_sim.runs.kept_games import read_kept_events

        if not (self.data["options"].get("keep_events") and self.data["games"]):
            raise InputError(
                f"{self.folder} kept no events. Run it with keep_events=True or --keep-events."
            )
        wanted = [match_name(str(event), EVENTS, "event") for event in events]
        return read_kept_events(self.folder / EVENTS_FOLDER, self.data["games"], wanted)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name not in ("data", "folder", "tables"):
            if name in self.tables:
                return self.tables[name]
            if name in self.data:
                return self.data[name]
        raise AttributeError(f"This run has no {name}. See run.tables and run.data.")

    def __fspath__(self) -> str:
        """So that a run will do wherever its folder is asked for."""
        return str(self.folder)

    def __repr__(self) -> str:
        return f"<{self.data['command']} run of {self.data['games']:,} games in {self.folder}>"

    def _repr_html_(self) -> str:
        from highbohn_sim.report.page import render_summary

        return render_summary(report_of(self.data))


def load_run(folder: str | os.PathLike[str]) -> Run:
    """Read a run folder, without playing."""
    found = find_folder(os.fspath(folder))
    return Run(read_results(found), found.absolute())
