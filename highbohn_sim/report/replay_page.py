"""One game as a page that needs no other file."""

import hashlib
import html
import json
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from highbohn_sim.files.text import write_atomically
from highbohn_sim.report.parts import Watch
from highbohn_sim.report.short_page import TEMPLATES
from highbohn_sim.report.words import printable
from highbohn_sim.runs.folder import REPLAYS_FOLDER

SCRIPTS = "game.js", "table.js", "graph.js", "story.js", "controls.js"
MARK = b'<meta name="generator" content="highbohn replay">'


def render_replay(game: Mapping[str, Any]) -> bytes:
    page = Template(_template("page.html")).substitute(
        title=html.escape(printable(game["title"])),
        style=_template("page.css"),
        script="\n".join(map(_template, SCRIPTS)),
        game=json.dumps(game, separators=(",", ":")).replace("<", "\\u003c"),  # no name ends it
    )
    return page.encode()


def is_replay_page(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return MARK in file.read(200)
    except OSError:
        return False


class ReplayPages:
    """Those in a run folder. Each is named after the command that replays its game."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def write(self, command: str, game: Mapping[str, Any]) -> None:
        (self._folder / REPLAYS_FOLDER).mkdir(exist_ok=True)
        write_atomically(self._folder / _file_of(command), render_replay(game), durably=False)

    def link(self, watch: Watch) -> str | None:
        file = _file_of(watch.command)
        return f"{file}#step={watch.step}" if (self._folder / file).is_file() else None

    def read(self, watch: Watch) -> str:
        return (self._folder / _file_of(watch.command)).read_text("utf-8", "replace")


def _file_of(command: str) -> str:
    return f"{REPLAYS_FOLDER}/{hashlib.sha256(ascii(command).encode()).hexdigest()[:10]}.html"


def _template(name: str) -> str:
    return (TEMPLATES / "replay" / name).read_text("utf-8")
