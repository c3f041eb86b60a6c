"""Starting, resuming or redrawing a run, with its progress, results and messages."""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import typer

from highbohn_sim.analysis.base import Result
from highbohn_sim.analysis.reports import print_summary
from highbohn_sim.api import launch
from highbohn_sim.api.launch import Execution
from highbohn_sim.api.run import Run, write_report_again
from highbohn_sim.cli import INTERRUPTED
from highbohn_sim.cli.output import announcing_compiles, print_json, say
from highbohn_sim.cli.progress import ProgressBar
from highbohn_sim.command.answer import warn
from highbohn_sim.command.registry import options_of
from highbohn_sim.files.paths import expand
from highbohn_sim.runs.folder import RUN_FILE, find_folder, resume_command

Show = Callable[[Result], None]


def carry_out(command: str, given: dict[str, Any], as_json: bool, verbose: bool) -> None:
    show: Show = print_json if as_json else partial(print_summary, verbose=verbose)
    execution, out = Execution.taken_from(given), given.pop("out", None)
    if command == "report":
        _report(find_folder(given["run"]), show)
    elif command == "resume":
        _watch(partial(launch.resume, given["run"], given.get("games")), execution, show)
    else:
        start = partial(launch.start, command, given, out=out, save=given.pop("save", None))
        _watch(start, execution, show, out)


def _report(folder: Path, show: Show) -> None:
    data = write_report_again(folder)
    show(data)
    if data["partial"]:
        say(f"These results are partial. To finish: {resume_command(folder)}")
    say(f"Report: {folder / 'report.html'}")


def _watch(
    go: Callable[[Execution], Run], execution: Execution, show: Show, out: str | None = None
) -> None:
    bar, folders, told, stdout = ProgressBar(), [], list[str](), sys.stdout

    def on_start(data: Result) -> None:
        folders.append(folder := Path(data["run"]["folder"]))
        say(f"Seed {data['seed']}.")
        warn(say, data.get("warnings", ()))
        if out and folder != expand(out):
            say(f"{out} is not empty, so this run goes to {folder}.")

    def on_news(news: str) -> None:
        if not told:  # later steps of a study have other rules or tables
            bar.pause()
            told.append(news)
            say(news)

    def on_result(data: Result) -> None:
        bar.close()
        with contextlib.redirect_stdout(stdout):
            show(data)

    try:
        # What a hook prints must not spoil the JSON.
        with (
            announcing_compiles(),
            contextlib.closing(bar),
            contextlib.redirect_stdout(sys.stderr if show is print_json else stdout),
        ):
            on_progress = None if execution.debug else bar
            run = go(
                replace(
                    execution,
                    on_start=on_start,
                    on_news=on_news,
                    on_progress=on_progress,
                    on_result=on_result,
                )
            )
    except KeyboardInterrupt:
        if folders and folders[0].joinpath(RUN_FILE).exists():
            say(f"Interrupted. To finish: {resume_command(folders[0])}")
        raise
    _say_where(run)


def _say_where(run: Run) -> None:
    if run.data["partial"]:
        say(f"Interrupted, so these results are partial. To finish: {run.resume_command}")
        raise typer.Exit(INTERRUPTED)
    wanted, saved = (run.data["run"].get(key) for key in ("save", "saved"))
    if wanted and expand(wanted) != Path(saved).absolute():
        say(f"{expand(wanted)} is taken or cannot be written, so it is left alone.")
    if saved and (saves := options_of(run.data["command"]).saves):
        say(f"{saves.what.capitalize()}: {saved}")
    say(f"Report: {run.folder / 'report.html'}")
