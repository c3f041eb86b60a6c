"""The same batches on a Dask cluster. Jobs carry their rules and strategies with them.

Only other threads wait for the scheduler, so a silent one never holds up Ctrl-C.
"""

import contextlib
import functools
import logging
import pickle
import sys
import threading
import time
import uuid
from typing import Any

from highbohn_sim.compiled.cache import source_hash
from highbohn_sim.errors import HighBohnError, InputError
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.simulation.batch import Batch, play_batch
from highbohn_sim.simulation.executors import Deliver, wait_for
from highbohn_sim.simulation.job import Job
from highbohn_sim.version import __version__

_NEVER_STOP = Signal()


CONNECT_SECONDS = 3.0
SILENT_SECONDS = 10.0
WAITING_SECONDS = 5.0  # without a worker, until the user is told
NO_WORKER_SECONDS = 600.0  # an adaptive cluster's first worker may sit in a queue
RECOUNT_SECONDS = 0.5

# A task is `eval` of text, which means the same to any Python. A function would travel as bytecode,
# which crashes a scheduler or worker of another version. It runs even without this package.
TASK = """
def play(python, wanted, job, start, stop):
    import sys
    from distributed import get_worker

    worker = f"The worker at {get_worker().address}"
    if sys.version_info[:2] != python:
        return worker + " has Python {}.{}, and this machine has {}.{}".format(
            *sys.version_info[:2], *python
        )
    try:
        from highbohn_sim.simulation import cluster
    except ImportError as error:
        return f"{worker} cannot import highbohn_sim ({error}), and this machine has {wanted}"
    if cluster.build() != wanted:
        return f"{worker} has highbohn_sim {cluster.build()}, and this machine has {wanted}"
    return cluster.play(job, start, stop)
"""
CALL = "exec(task, names := {}) or names['play'](*__import__('pickle').loads(arguments))"
SAME_VERSION = "Install the same version on every machine."


class Cluster:
    batch_seconds = 0.5

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError(
                '--cluster needs the cluster extra. In the project folder: pip install ".[cluster]"'
            ) from error
        # Dask logs tracebacks for what the messages below say in a line.
        logging.getLogger("distributed.client").disabled = True
        connect = functools.partial(
            distributed.Client, address, timeout=CONNECT_SECONDS, set_as_default=False
        )
        try:  # its own limit does not cover a port that accepts and then says nothing
            self._client = wait_for(connect, seconds=2 * CONNECT_SECONDS)
        except Exception as error:
            cause = "" if isinstance(error, OSError) else f" ({error})"
            raise InputError(
                f"No Dask scheduler answers at {address}{cause}. "
                "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
            ) from error
        self._address, self._threads, self._trouble = address, 0, ""
        self._under_way: set[Any] = set()  # Dask drops a task whose future nobody holds
        self._closing = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def workers(self) -> int:
        if self._trouble:
            raise HighBohnError(self._trouble)
        return max(self._threads, 1)  # an adaptive cluster starts workers only for waiting tasks

    def submit(self, job: Job, start: int, stop: int, deliver: Deliver) -> None:
        arguments = sys.version_info[:2], build(), pickle.dumps(job), start, stop
        names = {"task": TASK, "arguments": pickle.dumps(arguments)}
        try:
            future = self._client.submit(eval, CALL, names, key=f"highbohn-{uuid.uuid4().hex}")
        except Exception as error:
            raise HighBohnError(self._gone) from error
        self._under_way.add(future)
        future.add_done_callback(lambda done: deliver(self._batch_of(done)))

    def close(self) -> None:
        self._closing.set()

    @property
    def _gone(self) -> str:
        return f"The scheduler at {self._address} no longer answers."

    def _batch_of(self, future: Any) -> Batch | BaseException:
        self._under_way.discard(future)
        try:
            answer = self._fetch(future)
        except Exception as error:
            failed = f"The cluster failed to play a batch: {type(error).__name__}: {error}"
            return HighBohnError(
                failed if future.status == "error" else self._trouble or self._gone
            )
        is_refusal = isinstance(answer, str)
        return HighBohnError(f"{answer}. {SAME_VERSION}") if is_refusal else pickle.loads(answer)

    def _fetch(self, future: Any) -> Any:
        """If a worker dies with the answer, Dask plays the batch again, and that takes a while."""
        while not (self._trouble or self._closing.is_set()):
            try:
                return future.result(SILENT_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    raise
        raise ConnectionError

    def _watch(self) -> None:
        """Count the workers until the cluster is closed, and note when it is of no more use."""
        client, staffed_at, has_told = self._client, time.monotonic(), False
        advice = f"Start one: dask worker {self._address}"
        while not self._closing.is_set():
            try:
                self._threads = sum(
                    client.sync(client.scheduler.ncores, callback_timeout=SILENT_SECONDS).values()
                )
            except Exception:
                self._trouble = self._gone
            if self._threads:
                staffed_at, has_told = time.monotonic(), False
            elif time.monotonic() - staffed_at > NO_WORKER_SECONDS:
                self._trouble = f"The cluster has no workers. {advice}"
            elif time.monotonic() - staffed_at > WAITING_SECONDS and not has_told:
                wait = f"Waiting up to {NO_WORKER_SECONDS / 60:g} minutes for a worker."
                logging.getLogger(__name__).warning("%s %s", wait, advice)
                has_told = True
            self._closing.wait(RECOUNT_SECONDS)
        with contextlib.suppress(Exception):
            client.close(CONNECT_SECONDS)


def build() -> str:
    """Names all the code and data of the package, which must be the same on every worker."""
    return f"{__version__}+{source_hash('**/*.py', '**/*.toml', '**/*.weights')[:8]}"


def play(job: bytes, start: int, stop: int) -> bytes:
    """The batch, or the error that explains why there is none."""
    try:
        return pickle.dumps(play_batch(_unpack(job), start, stop, _NEVER_STOP))
    except HighBohnError as error:
        return pickle.dumps(error)


@functools.lru_cache(maxsize=256)
def _unpack(job: bytes) -> Job:
    return pickle.loads(job)  # type: ignore[no-any-return]
