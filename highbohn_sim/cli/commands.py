"""The list of commands."""

from typing import Annotated

import typer

from highbohn_sim.cli import analyses, position, replay, rules, runs, strategies
from highbohn_sim.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"highbohn_sim {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """An unofficial strategy simulator for High Bohn, the building expansion of Bohnanza."""


for _command in (
    analyses.simulate,
    analyses.compare,
    analyses.tournament,
    analyses.tune,
    analyses.balance,
    analyses.whatif,
    analyses.study,
    runs.report,
    runs.resume,
    replay.replay,
    position.position,
):
    app.command()(_command)
app.add_typer(strategies.app, name="strategies", no_args_is_help=True)
app.add_typer(rules.app, name="rules", no_args_is_help=True)
