"""The page of an interrupted run. Ctrl-C must answer at once, so this loads no library."""

import html
from pathlib import Path
from string import Template

from highbohn_sim.files.names import shell_command
from highbohn_sim.files.text import write_atomically
from highbohn_sim.report.parts import Report
from highbohn_sim.report.words import printable
from highbohn_sim.runs.folder import resume_command

PAGE_FILE = "report.html"
TEMPLATES = Path(__file__).with_name("templates")


def write_short_page(report: Report, folder: Path) -> None:
    findings = (
        f"<li><strong>{_text(finding.headline)}</strong> {_text(finding.detail)}</li>"
        for finding in report.findings
    )
    page = Template((TEMPLATES / "short.html").read_text("utf-8")).substitute(
        style=(TEMPLATES / "report.css").read_text("utf-8"),
        title=_text(report.title),
        facts=_text(report.facts),
        findings="\n".join(findings),
        resume=_text(resume_command(folder)),
        redraw=_text(shell_command("report", folder)),
    )
    write_atomically(folder / PAGE_FILE, page.encode(), durably=False)


def _text(text: str) -> str:
    return html.escape(printable(text))
