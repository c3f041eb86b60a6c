"""The `highbohn` command: parse, call, print. Heavy imports wait inside the commands."""

import contextlib
import io
import os
import sys
from typing import NoReturn

from highbohn_sim.cli.output import say
from highbohn_sim.errors import HighBohnError, InputError

BAD_INPUT, FAILURE, INTERRUPTED = 2, 1, 130


def run(arguments: list[str] | None = None) -> int:
    """Carry out a command line, and return its exit status."""
    try:
        from highbohn_sim.cli.commands import app  # here, so that an early Ctrl-C is caught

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
