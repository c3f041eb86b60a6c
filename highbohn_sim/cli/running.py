"""Starting or resuming a run, with its progress, results and messages."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from highbohn_sim.analysis.analysis import Result
from highbohn_sim.api.launch import start
from highbohn_sim.api.machines import Machines
from highbohn_sim.api.run import Run
from highbohn_sim.cli.output import announce_compiling, print_json, say
from highbohn_sim.cli.progress import ProgressBar
from highbohn_sim.report import print_summary

INTERRUPTED = 130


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
    bar = ProgressBar()

    def on_start(data: Result) -> None:
        say(f"Seed {data['seed']}.")
        if out and Path(data["run"]["folder"]) != out:
            say(f"{out} is not empty, so this run goes to {data['run']['folder']}.")

    def on_result(data: Result) -> None:
        bar.close()
        with contextlib.suppress(BrokenPipeError):  # a reader that left must not cost the report
            print_json(data) if as_json else print_summary(data)

    announce_compiling()
    with contextlib.closing(bar):
        run = launch(Machines(jobs, cluster, debug, on_start, None if debug else bar, on_result))
    if run.data["partial"]:
        say(f"Interrupted, so these results are partial. To finish: {run.resume_command}")
        raise typer.Exit(INTERRUPTED)
    if saved := run.data["run"].get("saved"):
        say(f"Strategy file: {saved}")
    say(f"Report: {run.folder / 'report.html'}")
