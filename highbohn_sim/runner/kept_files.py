"""Sealing the files of kept games, and noticing damage to them."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from highbohn_sim.engine.game import WIN
from highbohn_sim.errors import InputError
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.table import TableTally
from highbohn_sim.runner.checkpoint import Played
from highbohn_sim.runner.folder import GAMES_FOLDER, PROGRESS_FILE, game_files
from highbohn_sim.runner.job import Job

if TYPE_CHECKING:
    import pandas as pd

# Each file's metadata holds its own SHA-256, taken while zeros stood in its place.
SEAL = b"highbohn-sha256:"
BLANK_SEAL = SEAL + b"0" * 64

POINTS = ("score", "tipi", "extra")  # which can outgrow the 16 bits that version 0.1.0 gave them


def read_kept_games(folder: Path, games: int) -> "pd.DataFrame":
    """The rows of the first so many games. While games are being added, the files are ahead."""
    import pandas as pd

    files = [file for file in game_files(folder) if int(file.stem) <= games]
    for file in files:
        _is_sealed(file)
    try:
        rows = pd.read_parquet(folder, filters=[("game", "<=", games)])
    except (OSError, ValueError, pa.ArrowException) as error:
        raise damaged(folder) from error
    if rows["game"].nunique() != games:
        raise damaged(folder)
    return rows.astype({name: np.int64 for name in POINTS if rows[name].dtype == np.int16})


def read_kept_events(folder: Path, games: int, events: Sequence[str]) -> "pd.DataFrame":
    """Those of the first so many games. Without `events`, all kinds."""
    import pandas as pd

    check_events(folder, games)
    wanted: list[Any] = [("game", "<=", games), *([("event", "in", events)] if events else [])]
    return pd.read_parquet(folder, filters=wanted)


def check_events(folder: Path, games: int) -> None:
    """Each file of kept games has one of events with the same name."""
    own, players = (
        [file.name for file in game_files(each) if int(file.stem) <= games]
        for each in (folder, folder.with_name(GAMES_FOLDER))
    )
    is_whole = own == players and bool(own) == bool(games)
    if not (is_whole and all(_is_sealed(folder / name) for name in own)):
        raise damaged(folder)


def sealed(table: Any) -> bytes:
    file, metadata = pa.BufferOutputStream(), (table.schema.metadata or {}) | {"seal": BLANK_SEAL}
    pq.write_table(table.replace_schema_metadata(metadata), file, compression="zstd")
    content: bytes = file.getvalue().to_pybytes()
    return content.replace(BLANK_SEAL, SEAL + hashlib.sha256(content).hexdigest().encode())


def _is_sealed(file: Path) -> bool:
    """Version 0.1.0 sealed no file. A broken seal is an error."""
    content = file.read_bytes()
    seal = re.search(SEAL + b"(.{64})", content, re.DOTALL)
    if not seal:
        return False
    if hashlib.sha256(content.replace(seal[0], BLANK_SEAL)).hexdigest().encode() != seal[1]:
        raise damaged(file.parent, f", among them {file.name}")
    return True


def are_whole(files: list[Path], job: Job, saved: Played) -> bool:
    unsealed = [file for file in files if not _is_sealed(file)]
    try:
        if unsealed:
            return sum(map(_sums_in, files), Counter()) == _sums_of(job, saved)
        rows: int = sum(pq.read_metadata(file).num_rows for file in files)
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException):
        return False
    return rows == saved.games * job.table_rules.players


def _sums_in(file: Path) -> Counter[object]:
    """A damaged file without a seal shows in its columns' sums."""
    rows = pq.read_table(file).to_pandas()
    rows["win"] = (rows.pop("win_share") * WIN).round()
    sums = Counter[object](rows.pop("buildings").explode().dropna())
    sums.update(("strategy", name) for name in rows.pop("strategy"))
    sums.update({name: rows[name].to_numpy(np.int64).sum() for name in rows})
    return sums


def _sums_of(job: Job, saved: Played) -> Counter[object]:
    tally, sums = saved.totals.read(TableTally), Counter[object]()
    games, players, deals = saved.games, job.table_rules.players, saved.games // job.rotations
    sums["game"] = players * games * (games + 1) // 2
    sums["deal"] = players * job.rotations * deals * (deals + 1) // 2
    sums["seat"] = games * players * (players + 1) // 2
    sums["turns"] = players * tally.turns.x
    for recipe, entrant in zip(job.entrants, tally.entrants, strict=False):
        sums["strategy", recipe.name] = entrant.win.n
        sums["building_prices"] += entrant.parts.buildings.x
        for name in "win", "score", "trades", "gifts", "third_field":
            sums[name] += getattr(entrant, name).x
        for name in "cash", "bonus", "tipi", "extra":
            sums[name] += getattr(entrant.parts, name).x
    for card, name in Names.of(job.table_rules.rule_set).cards.items():
        sums[name] += tally.cards[card].owner.win.n
    return +sums


def damaged(folder: Path, which: str = "") -> InputError:
    return InputError(
        f"{folder} has missing or damaged files{which}. Restore them, or delete "
        f"{folder.with_name(PROGRESS_FILE)}, and resume will play the games again."
    )
