"""A row for each player and game, and perhaps the events, streamed to folders of Parquet files."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from highbohn_sim.engine.game import WIN
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batch import keeps_events
from highbohn_sim.runner.checkpoint import Played
from highbohn_sim.runner.folder import EVENTS_FOLDER, game_files
from highbohn_sim.runner.job import Job
from highbohn_sim.runner.kept_events import EventTables
from highbohn_sim.runner.kept_files import POINTS, are_whole, check_events, damaged, sealed

ROWS_A_FILE, EVENTS_A_FILE = 100_000, 1_000_000
WIDE = ("game", "deal", *POINTS)


class KeptGames:
    """Each file is named by its first game, and is written before the checkpoint that counts it."""

    def __init__(self, folder: Path, job: Job, saved: Played) -> None:
        """`saved` is what the checkpoint counts."""
        self._folder, self._job = folder, job
        self._waiting: list[NDArray[Any]] = []
        files = game_files(folder)
        self._stale = [file for file in files if int(file.stem) > saved.games]
        if not are_whole([file for file in files if file not in self._stale], job, saved):
            raise damaged(folder)
        folder.mkdir(exist_ok=True)
        self._events_folder = folder.with_name(EVENTS_FOLDER)
        self._event_tables = EventTables(job) if keeps_events(job) else None
        self._events: list[Any] = []
        if self._event_tables:
            check_events(self._events_folder, saved.games)
            files = game_files(self._events_folder)
            self._stale += [file for file in files if int(file.stem) > saved.games]
            self._events_folder.mkdir(exist_ok=True)

    def add(self, rows: NDArray[Any], notes: NDArray[Any] | None = None) -> None:
        self._waiting.append(rows)
        if self._event_tables and notes is not None:
            self._events.append(self._event_tables.table(notes, rows))

    @property
    def is_full(self) -> bool:
        rows, events = sum(map(len, self._waiting)), sum(map(len, self._events))
        return rows >= ROWS_A_FILE or events >= EVENTS_A_FILE

    def flush(self) -> None:
        if self._waiting:
            rows = np.concatenate(self._waiting)
            name = f"{rows['game'][0]:013}.parquet"
            if self._events:
                write_atomically(self._events_folder / name, sealed(pa.concat_tables(self._events)))
            write_atomically(self._folder / name, sealed(pa.table(self._columns(rows))))
            # Not sooner, since a finished run's last rows may be among them.
            for stale in self._stale:
                if stale.name != name:
                    stale.unlink(missing_ok=True)
            self._stale.clear()
            self._waiting.clear()
            self._events.clear()

    def _columns(self, rows: NDArray[Any]) -> dict[str, Any]:
        columns: dict[str, Any] = {}
        table_rules = self._job.table_rules
        handicaps = table_rules.rule_set.game.handicap[: table_rules.players]
        has_halves = any(points % 1 for points in handicaps)
        for name in rows.dtype.names or ():
            values = rows[name]
            if name == "strategy":
                names = [recipe.name for recipe in self._job.entrants]
                columns[name] = pa.DictionaryArray.from_arrays(values.astype(np.int8), names)
            elif name == "win":
                columns["win_share"] = values / WIN
            elif name == "buildings":
                columns[name] = self._card_lists(values)
            elif name in ("score", "handicap"):
                if name == "score" or any(handicaps):
                    columns[name] = values / 2 if has_halves else values.astype(np.int64) // 2
            elif name != "used":
                columns[name] = values.astype(np.int64 if name in WIDE else np.int16)
        return columns

    def _card_lists(self, sets: NDArray[np.int64]) -> Any:
        cards = Names.of(self._job.table_rules.rule_set).cards
        owned = np.unpackbits(sets.copy().view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
        owned = owned[:, list(cards)]
        ends = np.concatenate([[0], np.cumsum(owned.sum(axis=1))]).astype(np.int32)
        names = pa.array(list(cards.values()), pa.string())
        return pa.ListArray.from_arrays(ends, names.take(np.nonzero(owned)[1]))
