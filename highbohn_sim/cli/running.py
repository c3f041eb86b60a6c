"""Starting or resuming a run, with its progress, results and messages."""

import contextlib
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from highbohn_sim.api.launch import start
from highbohn_sim.api.machines import Machines
from highbohn_sim.api.run import Run
from highbohn_sim.cli import INTERRUPTED
from highbohn_sim.cli.output import announce_compiling, print_json, say
from highbohn_sim.cli.progress import ProgressBar
from highbohn_sim.commands.reports import print_summary
from highbohn_sim.commands.shared.analysis import Result
from highbohn_sim.errors import InputError, OptionError
from highbohn_sim.runner.folder import RUN_FILE, resume_command


def run_command(command: str, given: dict[str, Any]) -> None:
    """`given` holds the command's parameters, by the names of its options."""
    given = dict(given)
    jobs, cluster, debug, as_json = (
        given.pop(name) for name in ("jobs", "cluster", "debug", "json")
    )
    out, save = given.pop("out"), given.pop("save", None)

    def launch(machines: Machines) -> Run:
        return start(command, given, machines, out, save)

    watch(launch, jobs, cluster, as_json, debug, out)


def watch(
    launch: Callable[[Machines], Run],
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
    debug: bool = False,
    out: Path | None = None,
) -> None:
    bar, folders, stdout = ProgressBar(), [], sys.stdout

    def on_start(data: Result) -> None:
        folders.append(folder := Path(data["run"]["folder"]))
        say(f"Seed {data['seed']}.")
        if out and folder != Path(os.path.expanduser(out)):  # noqa: PTH111
            say(f"{out} is not empty, so this run goes to {folder}.")

    def on_result(data: Result) -> None:
        bar.close()
        # A reader that left must not cost the report.
        with contextlib.suppress(BrokenPipeError), contextlib.redirect_stdout(stdout):
            print_json(data) if as_json else print_summary(data)

    announce_compiling()
    try:
        # What a hook prints must not spoil the JSON.
        with contextlib.closing(bar), contextlib.redirect_stdout(sys.stderr if as_json else stdout):
            on_progress = None if debug else bar
            run = launch(Machines(jobs, cluster, debug, on_start, on_progress, on_result))
    except OptionError as error:
        raise InputError(_with_flags(str(error))) from error
    except KeyboardInterrupt:
        if folders and folders[0].joinpath(RUN_FILE).exists():
            say(f"Interrupted. To finish: {resume_command(folders[0])}")
        raise
    _say_where(run)


def _with_flags(message: str) -> str:
    named = re.compile(r"^(?!strategies)(\w+)(?:\[\d+\])?(?=: )", re.MULTILINE)
    return named.sub(
        lambda match: "--card" if match[1] == "cards" else "--" + match[1].replace("_", "-"),
        message,
    )


def _say_where(run: Run) -> None:
    if run.data["partial"]:
        say(f"Interrupted, so these results are partial. To finish: {run.resume_command}")
        raise typer.Exit(INTERRUPTED)
    wanted, saved = (run.data["run"].get(key) for key in ("save", "saved"))
    if wanted and wanted != saved:
        say(f"{wanted} is taken or cannot be written, so it is left alone.")
    if saved:
        say(f"Strategy file: {saved}")
    say(f"Report: {run.folder / 'report.html'}")
