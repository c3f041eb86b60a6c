"""The HTML pages: a report, its summary for a notebook, and one game. None needs another file."""

import functools
import hashlib
import html
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from string import Template
from typing import Any

import jinja2

from highbohn_sim.files.names import printable, shell_command
from highbohn_sim.report.parts import Report, Watch
from highbohn_sim.runs.folder import REPLAYS_FOLDER, resume_command

TEMPLATES = Path(__file__).with_name("templates")
REPLAY_SCRIPTS = "game.js", "table.js", "graph.js", "story.js", "controls.js"
REPLAY_MARK = b'<meta name="generator" content="highbohn replay">'


def render_page(
    report: Report, folder: Path, pictures: Mapping[str, str], redraw: str = ""
) -> bytes:
    """`pictures` holds each chart's SVG. The page links to the games that the folder has."""

    def link(watch: Watch) -> str | None:
        file = replay_file(watch.command)
        return f"{file}#step={watch.step}" if (folder / file).is_file() else None

    game = ""
    if report.game and link(report.game.watch):
        game = (folder / replay_file(report.game.watch.command)).read_text("utf-8", "replace")
    page = _template("report.html").render(
        report=report,
        pictures=pictures,
        resume=resume_command(folder),
        redraw=redraw,
        link=link,
        game=game,
        style=_read("report.css"),
        script=_read("report.js"),
    )
    return page.encode()


def render_short_page(report: Report, folder: Path) -> bytes:
    """Only the findings, since Ctrl-C must answer at once."""
    short = replace(report, charts=[], tables=[], portraits=[], steps=[], guide=None, game=None)
    return render_page(short, folder, {}, redraw=shell_command("report", folder))


def render_summary(report: Report) -> str:
    return _template("summary.html").render(report=report, link=lambda _: None)


def render_replay(game: Mapping[str, Any]) -> bytes:
    page = Template(_read("replay/page.html")).substitute(
        title=html.escape(printable(game["title"])),
        style=_read("replay/page.css"),
        script="\n".join(_read(f"replay/{name}") for name in REPLAY_SCRIPTS),
        game=json.dumps(game, separators=(",", ":")).replace("<", "\\u003c"),  # no name ends it
    )
    return page.encode()


def replay_file(command: str) -> str:
    """Where a run folder keeps the page of the game that this command replays."""
    return f"{REPLAYS_FOLDER}/{hashlib.sha256(ascii(command).encode()).hexdigest()[:10]}.html"


def is_replay_page(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return REPLAY_MARK in file.read(200)
    except OSError:
        return False


def _read(name: str) -> str:
    return (TEMPLATES / name).read_text("utf-8")


@functools.cache
def _template(name: str) -> jinja2.Template:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        # Markup is a subclass of str, and keeps its line breaks.
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    ).get_template(name)
