"""The same batches on a Dask cluster. Jobs carry their rules and strategies with them."""

import contextlib
import functools
import logging
import pickle
import time
import uuid
from typing import Any

from highbohn_sim.compiled.cache import source_hash
from highbohn_sim.engine.player import Signal
from highbohn_sim.errors import HighBohnError, InputError
from highbohn_sim.runner.batch import Batch, play_batch
from highbohn_sim.runner.executors import Deliver
from highbohn_sim.runner.job import Job
from highbohn_sim.version import __version__

CONNECT_SECONDS = 4
FIRST_WORKER_SECONDS = 5
NO_WORKER_SECONDS = 30
RECOUNT_SECONDS = 1

_NEVER_STOP = Signal()


def build() -> str:
    """Names all the code that decides a batch's result."""
    folders = "compiled", "rules", "engine", "strategy", "runner"
    return f"{__version__}+{source_hash(*(f'{folder}/**/*.py' for folder in folders))[:8]}"


def play_remotely(expected: str, job: bytes, start: int, stop: int) -> Batch:
    if build() != expected:
        raise HighBohnError(_mismatch("A worker", build()) + f" This machine has {expected}.")
    return play_batch(_unpack(job), start, stop, _NEVER_STOP)


@functools.lru_cache(maxsize=256)
def _unpack(job: bytes) -> Job:
    return pickle.loads(job)  # type: ignore[no-any-return]


def _mismatch(worker: str, version: str) -> str:
    return f"{worker} has highbohn_sim {version}. Install the same version on every machine."


class Cluster:
    batch_seconds = 0.5

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError(
                '--cluster needs the cluster extra: pip install ".[cluster]"'
            ) from error
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        self._address = address
        self._futures: set[Any] = set()
        self._threads, self._counted_at, self._staffed_at = 0, 0.0, time.monotonic()
        self._patience = FIRST_WORKER_SECONDS

    def workers(self) -> int:
        now = time.monotonic()
        if now - self._counted_at > RECOUNT_SECONDS:
            if self._client.status != "running":
                raise HighBohnError(f"The scheduler at {self._address} has gone.")
            self._threads, self._counted_at = sum(self._client.nthreads().values()), now
        if self._threads:
            self._staffed_at, self._patience = now, NO_WORKER_SECONDS
        elif now - self._staffed_at > self._patience:
            raise HighBohnError(
                f"The cluster has no workers. Start one: dask worker {self._address}"
            )
        return self._threads

    def submit(self, job: Job, start: int, stop: int, deliver: Deliver) -> None:
        key = f"highbohn-{uuid.uuid4().hex}"
        future = self._client.submit(
            play_remotely, build(), pickle.dumps(job), start, stop, key=key
        )
        self._futures.add(future)
        future.add_done_callback(functools.partial(self._collect, deliver))

    def _collect(self, deliver: Deliver, future: Any) -> None:
        try:
            deliver(future.result())
        except HighBohnError as error:
            deliver(error)
        except Exception as error:
            deliver(HighBohnError(f"The cluster failed to play a batch: {error!r}"))
        self._futures.discard(future)

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(timeout=0.3)
