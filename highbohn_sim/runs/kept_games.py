"""A row for each player and game, and perhaps the events, kept in folders of Parquet files."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from highbohn_sim.errors import InputError
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.engine.game import WIN
from highbohn_sim.game.rules.build import Names
from highbohn_sim.runs.folder import EVENTS_FOLDER, GAMES_FOLDER, PROGRESS_FILE, game_files
from highbohn_sim.runs.kept_events import EventTables
from highbohn_sim.simulation.games import keeps_events
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.runner import Checkpoint, stage_key
from highbohn_sim.simulation.sums import Played

ROWS_A_FILE, EVENTS_A_FILE = 100_000, 1_000_000
WIDE = ("game", "deal", "score", "tipi", "extra")
# Each file's metadata holds its own SHA-256, taken while zeros stood in its place.
SEAL = b"highbohn-sha256:"
BLANK_SEAL = SEAL + b"0" * 64


def read_kept_games(folder: Path, games: int) -> pd.DataFrame:
    """The rows of the first so many games. While games are being added, the files are ahead."""
    _rows_by_file(folder, games)
    rows = _read(folder, ("game", "<=", games))
    if rows["game"].nunique() != games:
        raise _damaged(folder)
    return rows


def read_kept_events(folder: Path, games: int, events: Sequence[str]) -> pd.DataFrame:
    """Those of the first so many games. Without `events`, all kinds."""
    _check_events(folder, games)
    return _read(folder, ("game", "<=", games), *([("event", "in", events)] if events else []))


def _read(folder: Path, *filters: Any) -> pd.DataFrame:
    try:
        return pd.read_parquet(folder, filters=list(filters))
    except (OSError, ValueError, pa.ArrowException) as error:
        raise _damaged(folder) from error


def _check_events(folder: Path, games: int) -> None:
    """Each file of kept games has one of events with the same name."""
    own = list(_rows_by_file(folder, games))
    of_games = game_files(folder.with_name(GAMES_FOLDER))
    if own != [file.name for file in of_games if int(file.stem) <= games] or (games and not own):
        raise _damaged(folder)


def _sealed(table: Any) -> bytes:
    file, metadata = pa.BufferOutputStream(), (table.schema.metadata or {}) | {"seal": BLANK_SEAL}
    pq.write_table(table.replace_schema_metadata(metadata), file, compression="zstd")
    content: bytes = file.getvalue().to_pybytes()
    return content.replace(BLANK_SEAL, SEAL + hashlib.sha256(content).hexdigest().encode())


def _rows_by_file(folder: Path, games: int) -> dict[str, int]:
    """The files of the first so many games, by name. A damaged one is refused."""
    rows = {}
    for file in (file for file in game_files(folder) if int(file.stem) <= games):
        try:
            _check_seal(file.read_bytes())
            rows[file.name] = pq.read_metadata(file).num_rows
        except (OSError, ValueError, pa.ArrowException) as error:
            raise _damaged(folder, f", among them {file.name}") from error
    return rows


def _check_seal(content: bytes) -> None:
    for seal in re.findall(SEAL + b"(.{64})", content, re.DOTALL)[:1]:
        if hashlib.sha256(content.replace(SEAL + seal, BLANK_SEAL)).hexdigest().encode() != seal:
            raise ValueError("its seal is broken")


def _damaged(folder: Path, which: str = "") -> InputError:
    return InputError(
        f"{folder} has missing or damaged files{which}. Restore them, or delete "
        f"{folder.with_name(PROGRESS_FILE)}, and resume will play the games again."
    )


class KeptGames:
    """Each file is named by its first game, and is written before the checkpoint that counts it."""

    def __init__(self, folder: Path, job: Job, checkpoint: Checkpoint, games: int) -> None:
        """`games` is the total that the job is to reach."""
        saved = checkpoint.stages.get(stage_key(job, 0), Played())
        if saved.games > games:
            raise InputError(
                f"The run has {saved.games:,} games. --games is the new total, so raise it."
            )
        self._folder, self._job = folder, job
        self._waiting: list[NDArray[Any]] = []
        if (
            sum(_rows_by_file(folder, saved.games).values())
            != saved.games * job.table_rules.players
        ):
            raise _damaged(folder)
        folder.mkdir(exist_ok=True)
        self._events_folder = folder.with_name(EVENTS_FOLDER)
        self._event_tables = EventTables(job) if keeps_events(job) else None
        self._events: list[Any] = []
        if self._event_tables:
            _check_events(self._events_folder, saved.games)
            self._events_folder.mkdir(exist_ok=True)
        files = *game_files(folder), *game_files(self._events_folder)
        self._stale = [file for file in files if int(file.stem) > saved.games]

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
                write_atomically(
                    self._events_folder / name, _sealed(pa.concat_tables(self._events))
                )
            write_atomically(self._folder / name, _sealed(pa.table(self._columns(rows))))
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
