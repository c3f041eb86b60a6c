"""The commands that take a run folder."""

from typing import Annotated

from typer import Option

from highbohn_sim.cli.options import Cluster, Jobs, Json, RunFolder
from highbohn_sim.cli.output import print_json, say


def report(run: RunFolder, json: Json = False) -> None:
    """Draw a run's report again, without playing."""
    from highbohn_sim.commands.reports import print_summary, write_report
    from highbohn_sim.runner.folder import (
        damaged,
        find_folder,
        locked,
        read_results,
        resume_command,
    )

    folder = find_folder(run)
    with locked(folder):
        data = read_results(folder)
        try:
            write_report(data, folder)
        except (KeyError, TypeError) as error:
            raise damaged(folder, error) from error
    print_json(data) if json else print_summary(data)
    if data["partial"]:
        say(f"These results are partial. To finish: {resume_command(folder)}")
    say(f"Report: {folder / 'report.html'}")


def resume(
    run: RunFolder,
    games: Annotated[str | None, Option(metavar="N", help="A new, higher total of games.")] = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    json: Json = False,
) -> None:
    """Finish an interrupted run, or add games to one."""
    from highbohn_sim.api import launch
    from highbohn_sim.cli.running import watch

    watch(lambda machines: launch.resume(run, games, machines), jobs, cluster, json)
