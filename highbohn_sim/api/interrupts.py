"""Ctrl-C: the first stops the games in good order, and a second ends the program."""

import contextlib
import signal
import threading
from collections.abc import Iterator

from highbohn_sim.runner.runner import Runner


@contextlib.contextmanager
def on_interrupt(runner: Runner, is_inline: bool) -> Iterator[None]:
    """Games on the calling thread are stopped by the exception itself, even inside a hook."""
    if is_inline or threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        if runner.stopped:
            raise KeyboardInterrupt
        runner.stopped = True

    before = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
