"""The checkpoint's file, which keeps what a run has played so far through a crash."""

import gzip
import json
import zlib
from pathlib import Path

import numpy as np

from highbohn_sim.errors import InputError
from highbohn_sim.files.text import write_atomically
from highbohn_sim.simulation.runner import Checkpoint
from highbohn_sim.simulation.sums import KEPT, Played, Totals


class CheckpointFile(Checkpoint):
    """A line of JSON for the heading, and one for each stage."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._packed: dict[str, tuple[Played, bytes]] = {}
        if path.exists():
            self._load()

    def _load(self) -> None:
        try:
            heading, *lines = gzip.decompress(self._path.read_bytes()).splitlines()
            self.cpu_seconds = json.loads(heading)["cpu_seconds"]
            for key, (games, playouts, places, figures) in map(json.loads, lines):
                rows = np.array(figures, np.int64).reshape(-1, KEPT)
                self.stages[key] = Played(games, playouts, Totals(np.array(places, np.int64), rows))
        except (OSError, EOFError, ValueError, KeyError, TypeError, zlib.error) as error:
            raise InputError(
                f"{self._path} is damaged ({error}). "
                "Delete it, and resume will play the games again."
            ) from error

    def save(self) -> None:
        """Gzip members can be joined, so only the stages that have moved are packed again."""
        for key, played in self.stages.items():
            if key not in self._packed or self._packed[key][0] is not played:
                self._packed[key] = played, _pack([key, played.as_lists()])
        stages = b"".join(self._packed[key][1] for key in self.stages)
        write_atomically(self._path, _pack({"cpu_seconds": self.cpu_seconds}) + stages)


def _pack(data: object) -> bytes:
    line = json.dumps(data, separators=(",", ":")) + "\n"
    return gzip.compress(line.encode(), compresslevel=1, mtime=0)
