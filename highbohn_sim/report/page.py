"""A report as HTML: the whole page, or a summary for a notebook."""

import functools
from collections.abc import Mapping
from typing import Any

import jinja2

from highbohn_sim.report.parts import Report
from highbohn_sim.report.replay_page import ReplayPages
from highbohn_sim.report.short_page import TEMPLATES
from highbohn_sim.report.words import printable


def render_page(
    report: Report, pictures: Mapping[str, str], resume: str, replays: ReplayPages
) -> str:
    """`pictures` holds each chart's SVG."""
    return (
        _templates()
        .get_template("report.html")
        .render(
            report=report,
            pictures=pictures,
            resume=resume,
            replays=replays,
            style=(TEMPLATES / "report.css").read_text("utf-8"),
            script=(TEMPLATES / "report.js").read_text("utf-8"),
        )
    )


def render_summary(report: Report) -> str:
    return _templates().get_template("summary.html").render(report=report, replays=None)


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _shown(value: Any) -> Any:
    return printable(value) if type(value) is str else value  # markup is a subclass of str
