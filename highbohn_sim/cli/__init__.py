"""The `highbohn` command: parse, call, print. Heavy imports wait inside the commands."""

import contextlib
import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from highbohn_sim.cli import analyses, position, replay, rules, runs, strategies
from highbohn_sim.cli.output import say
from highbohn_sim.errors import HighBohnError, InputError
from highbohn_sim.version import __version__

BAD_INPUT, FAILURE, INTERRUPTED = 2, 1, 130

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


def run(arguments: list[str] | None = None) -> int:
    """Carry out a command line, and return its exit status."""
    try:
        app(arguments, prog_name="highbohn")
    except SystemExit as ending:
        return int(ending.code or 0)
    except HighBohnError as error:
        say(f"Error: {error}")
        return BAD_INPUT if isinstance(error, InputError) else FAILURE
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        say(f"Error: {error}")
        return FAILURE
    return 0


def main() -> NoReturn:
    # Idle BLAS threads spin, and would take the cores from the games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a user's text may not fit its encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run()
    for stream in sys.stdout, sys.stderr:
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(status)  # a hook may be stuck on another thread, and all files are closed
