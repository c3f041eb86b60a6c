"""What has been played so far, in a form that survives a crash."""

import gzip
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from highbohn_sim.errors import InputError
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.runner.batch import tally_layouts
from highbohn_sim.runner.first_layouts import FIRST_LAYOUTS, true_label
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


class StageKey(NamedTuple):
    job: str
    layout: str
    start: int
    stop: int | None = None  # only for the first part of a longer stage

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part is not None)

    @classmethod
    def parse(cls, text: str) -> "StageKey":
        job, layout, start, *stop = text.split(":")
        return cls(job, layout, int(start), *map(int, stop))


class Checkpoint:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.stages: dict[StageKey, Played] = {}
        self.layouts = tally_layouts()  # by their labels in the keys
        self.cpu_seconds = 0.0
        self._packed: dict[StageKey, tuple[Played, bytes]] = {}
        if path and path.exists():
            self._load(path)

    def _load(self, path: Path) -> None:
        try:
            heading, *lines = gzip.decompress(path.read_bytes()).splitlines()
            noted = json.loads(heading)
            self.cpu_seconds = noted["cpu_seconds"]
            self.layouts = noted.get("layouts", FIRST_LAYOUTS) | self.layouts
            for text, (games, playouts, places, figures) in map(json.loads, lines):
                totals = Totals(
                    np.array(places, np.int64), np.array(figures, np.int64).reshape(-1, KEPT)
                )
                key = StageKey.parse(text)
                if "layouts" not in noted:
                    key = key._replace(layout=true_label(key.layout, totals))
                if key.layout in self.layouts:  # no other could be read
                    self.stages[key] = Played(games, playouts, totals)
        except (OSError, EOFError, ValueError, KeyError, TypeError, zlib.error) as error:
            raise InputError(
                f"{path} is damaged ({error}). Delete it, and resume will play the games again."
            ) from error

    @property
    def is_laid_out_as_today(self) -> bool:
        return {key.layout for key in self.stages} <= tally_layouts().keys()

    def save(self) -> None:
        """Gzip members can be joined, so only the stages that have moved are packed again."""
        if not self.path:
            return
        for key, played in self.stages.items():
            if key not in self._packed or self._packed[key][0] is not played:
                self._packed[key] = played, _pack(f'["{key}",{played.as_json}]')
        layouts = {key.layout: self.layouts[key.layout] for key in self.stages}
        heading = _pack(json.dumps({"cpu_seconds": self.cpu_seconds, "layouts": layouts}))
        write_atomically(self.path, heading + b"".join(self._packed[key][1] for key in self.stages))


def _pack(line: str) -> bytes:
    return gzip.compress(line.encode() + b"\n", compresslevel=1, mtime=0)
