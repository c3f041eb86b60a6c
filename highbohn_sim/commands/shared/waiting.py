"""Waiting for compiled code so that Ctrl-C still works."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")


def wait_for(work: Callable[[], T], inline: bool = False) -> T:
    """Compiled code does not hear Ctrl-C, so it runs on a thread that can be left behind."""
    if inline:
        return work()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.1).done:  # on Windows only a timed wait hears it
        pass
    return outcome.result()
