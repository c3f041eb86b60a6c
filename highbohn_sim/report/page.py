"""The HTML pages: a report, its summary for a notebook, and one game. None needs another file."""

import base64
import functools
import gzip
import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from highbohn_sim.files.names import printable
from highbohn_sim.report.parts import CardSheet, Finding, Handout, Report
from highbohn_sim.runs.folder import REPLAYS_FOLDER, resume_command
from highbohn_sim.words import card_pattern

TEMPLATES = Path(__file__).with_name("templates")
ROOM_FOR_GAMES = 1_000_000  # bytes of a report, which should go by mail
REPLAY_MARK = b'<meta name="generator" content="highbohn replay">'


def render_page(report: Report, folder: Path) -> bytes:
    """It holds as many of the folder's example games as there is room for."""
    games, room = {}, ROOM_FOR_GAMES
    for watch in (finding.watch for finding in report.every(Finding) if finding.watch):
        if watch.command not in games and (file := folder / replay_file(watch.command)).is_file():
            packed = base64.b64encode(gzip.compress(file.read_bytes(), mtime=0)).decode()
            if len(packed) < room:
                games[watch.command], room = packed, room - len(packed)
    grid: dict[str, dict[int, CardSheet]] = {}
    for sheet in report.sheets:
        rank, _, kind = sheet.card.partition(" ")
        grid.setdefault(kind, {})[int(rank)] = sheet
    page = _template("report.html").render(
        report=report,
        pieces=_linker(report.sheets),
        games=games,
        grid=grid,
        resume=resume_command(folder),
    )
    return page.encode()


def _linker(sheets: Sequence[CardSheet]) -> Callable[[str], list[tuple[str, CardSheet | None]]]:
    """Cuts a text up, so that each card's name is a piece, and comes with its sheet."""
    by_name = {printable(sheet.name): sheet for sheet in sheets}
    pattern = card_pattern(by_name)
    return lambda text: [(piece, by_name.get(piece)) for piece in pattern.split(printable(text))]


def render_handout(handout: Handout) -> bytes:
    return _template("guide.html").render(handout=handout).encode()


def render_summary(report: Report) -> str:
    return _template("summary.html").render(report=report, pieces=_linker(()), games={})


def render_replay(game: Mapping[str, Any]) -> bytes:
    return _template("table/page.html").render(game=game, is_live=False).encode()


def render_table(state: Mapping[str, Any]) -> bytes:
    """The same page, for a person who is playing."""
    return _template("table/page.html").render(game=state, is_live=True).encode()


def replay_file(command: str) -> str:
    """Where a run folder keeps the page of the game that this command replays."""
    return f"{REPLAYS_FOLDER}/{hashlib.sha256(ascii(command).encode()).hexdigest()[:10]}.html"


def is_replay_page(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return REPLAY_MARK in file.read(200)
    except OSError:
        return False


@functools.cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        # Markup is a subclass of str, and keeps its line breaks.
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template(name)
