"""The command line's commands, made from the registry."""

from collections.abc import Sequence
from typing import Annotated

import typer

from highbohn_sim.command.registry import COMMANDS, TOOLS, help_of
from highbohn_sim.version import __version__

ON_A_RUN = {
    "report": "Draw a run's report again, without playing.",
    "resume": "Finish an interrupted run, or add games to one.",
}


def app_for(words: Sequence[str]) -> typer.Typer:
    """Only the command that is named gets its options, so that `highbohn --help` stays quick."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_about)
    named = next((word for word in words if not word.startswith("-")), None)
    for name in dict.fromkeys(command.split()[0] for command in (*COMMANDS, *ON_A_RUN, *TOOLS)):
        about = ON_A_RUN.get(name) or help_of(name)
        if name != named:
            app.command(name, help=about)(lambda: None)
            continue
        from highbohn_sim.cli.flags import callback_of

        if members := [command for command in TOOLS if command.startswith(f"{name} ")]:
            group = typer.Typer(help=about)
            for command in members:
                group.command(command.split()[1], help=help_of(command))(callback_of(command))
            app.add_typer(group, name=name, no_args_is_help=True)
        else:
            app.command(name, help=about)(callback_of(name))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"highbohn_sim {__version__}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """An unofficial strategy simulator for High Bohn, the building expansion of Bohnanza."""
