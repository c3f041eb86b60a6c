"""A row for each player and game, streamed to a folder of Parquet files."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from highbohn_sim.engine.game import WIN
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.checkpoint import Played
from highbohn_sim.runner.folder import game_files
from highbohn_sim.runner.job import Job
from highbohn_sim.runner.kept_files import POINTS, are_whole, damaged, sealed

ROWS_A_FILE = 100_000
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

    def add(self, rows: NDArray[Any]) -> None:
        self._waiting.append(rows)

    @property
    def is_full(self) -> bool:
        return sum(map(len, self._waiting)) >= ROWS_A_FILE

    def flush(self) -> None:
        if self._waiting:
            rows = np.concatenate(self._waiting)
            path = self._folder / f"{rows['game'][0]:013}.parquet"
            write_atomically(path, sealed(pa.table(self._columns(rows))))
            # Not sooner, since a finished run's last rows may be among them.
            for stale in set(self._stale) - {path}:
                stale.unlink(missing_ok=True)
            self._stale.clear()
            self._waiting.clear()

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
