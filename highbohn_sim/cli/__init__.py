"""The `highbohn` command: parse, call, print. Heavy imports wait inside the commands."""

import atexit
import contextlib
import errno
import gc
import io
import os
import sys
import threading
from typing import NoReturn, TextIO, cast

from highbohn_sim.cli.output import FailSafeStream, prepare_streams, say
from highbohn_sim.errors import HighBohnError, InputError

BAD_INPUT, FAILURE, INTERRUPTED = 2, 1, 130


def run(arguments: list[str] | None = None) -> int:
    """Carry out a command line, and return its exit status."""
    stdout, stderr = FailSafeStream(sys.stdout), FailSafeStream(sys.stderr)
    with (
        contextlib.redirect_stdout(cast(TextIO, stdout)),
        contextlib.redirect_stderr(cast(TextIO, stderr)),
    ):
        status = _run(arguments)
        stdout.flush()
        # A broken pipe only means that the reader has seen enough.
        if stdout.failure and not isinstance(stdout.failure, BrokenPipeError):
            cause = (
                "it is closed" if stdout.failure.errno == errno.EBADF else stdout.failure.strerror
            )
            say(f"Error: Cannot write to standard output: {cause}.")
            return status or FAILURE
    return status


def _run(arguments: list[str] | None) -> int:
    try:
        from highbohn_sim.cli.commands import app_for  # here, so that an early Ctrl-C is caught

        app_for(sys.argv[1:] if arguments is None else arguments)(arguments, prog_name="highbohn")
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
    for name in [name for name in os.environ if name.startswith("NUMBA_")]:
        del os.environ[name]  # numba acts on some as it is imported, and this process is ours alone
    prepare_streams()
    status = FAILURE
    atexit.register(lambda: _leave(status))  # first, so that it runs after a plug-in's own
    status = run()
    sys.exit(status)


def _leave(status: int) -> None:
    """Close what a plug-in has left open, as Python may drop a buffer that only a cycle holds."""
    files = [each for each in gc.get_objects() if issubclass(type(each), io.IOBase)]
    # Outer layers go first, as they write to the inner ones.
    inner = io.BufferedWriter, io.BufferedRandom, io.RawIOBase
    files.sort(key=lambda file: (isinstance(file, inner), not isinstance(file, io.TextIOBase)))
    for file in files:
        with contextlib.suppress(OSError, ValueError):
            if file.writable() and not isinstance(file, io.RawIOBase):
                file.flush() if file.fileno() <= 2 else file.close()
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:  # Python would complain of it again, and end with a status of its own
            os._exit(status)
    if threading.active_count() > 1:  # a stuck hook or the compiler would crash in a normal ending
        os._exit(status)
