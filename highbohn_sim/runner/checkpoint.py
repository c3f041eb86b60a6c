"""What has been played so far, in a form that survives a crash."""

import gzip
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from highbohn_sim.errors import InputError
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.runner.sums import KEPT, Totals


@dataclass(frozen=True)
class Played:
    """The totals of an unbroken run of a job's games."""

    games: int = 0
    playouts: int = 0
    totals: Totals = field(default_factory=Totals)

    def __add__(self, later: "Played") -> "Played":
        totals = self.totals + later.totals
        return Played(self.games + later.games, self.playouts + later.playouts, totals)

    @property
    def as_json(self) -> str:
        parts = self.games, self.playouts, self.totals.places.tolist(), self.totals.figures.tolist()
        return json.dumps(parts, separators=(",", ":"))


class Checkpoint:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.stages: dict[str, Played] = {}
        self.cpu_seconds = 0.0
        self._packed: dict[str, tuple[Played, bytes]] = {}
        if path and path.exists():
            self._load(path)

    def _load(self, path: Path) -> None:
        try:
            heading, *lines = gzip.decompress(path.read_bytes()).splitlines()
            self.cpu_seconds = json.loads(heading)["cpu_seconds"]
            for key, (games, playouts, places, figures) in map(json.loads, lines):
                totals = Totals(
                    np.array(places, np.int64), np.array(figures, np.int64).reshape(-1, KEPT)
                )
                self.stages[key] = Played(games, playouts, totals)
        except (OSError, EOFError, ValueError, KeyError, TypeError, zlib.error) as error:
            raise InputError(
                f"{path} is damaged ({error}). Delete it, and resume will play the games again."
            ) from error

    def save(self) -> None:
        """Gzip members can be joined, so only the stages that have moved are packed again."""
        if not self.path:
            return
        for key, played in self.stages.items():
            if key not in self._packed or self._packed[key][0] is not played:
                self._packed[key] = played, _pack(f'["{key}",{played.as_json}]')
        heading = _pack(json.dumps({"cpu_seconds": self.cpu_seconds}))
        write_atomically(
            self.path, heading + b"".join(packed for _, packed in self._packed.values())
        )


def _pack(line: str) -> bytes:
    return gzip.compress(line.encode() + b"\n", compresslevel=1, mtime=0)
