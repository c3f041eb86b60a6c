"""The same batches on a Dask cluster. Jobs carry their rules and strategies with them.

The client lives on a thread of its own, so a silent scheduler never holds up Ctrl-C.
"""

import asyncio
import concurrent.futures
import contextlib
import functools
import logging
import pickle
import sys
import threading
import time
import uuid
from collections.abc import Callable
from typing import Any

from highbohn_sim.compiled.cache import source_hash
from highbohn_sim.errors import HighBohnError, InputError
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.simulation.batch import play_batch
from highbohn_sim.simulation.executors import Deliver
from highbohn_sim.simulation.job import Job
from highbohn_sim.version import __version__

_NEVER_STOP = Signal()


def build() -> str:
    """Names all the code that decides a batch's result. Every version must keep this function."""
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


CONNECT_SECONDS = 3.0
SILENT_SECONDS = 10.0
WAITING_SECONDS = 5.0  # without a worker, until the user is told
NO_WORKER_SECONDS = 600.0  # an adaptive cluster's first worker may sit in a queue
RECOUNT_SECONDS = 0.5
CLOSE_SECONDS = 0.1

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
        self._address, self._threads = address, 0
        self._trouble: HighBohnError | None = None
        self._connected: concurrent.futures.Future[Any] = concurrent.futures.Future()
        self._loop = asyncio.new_event_loop()
        self._life = self._loop.create_task(self._live(distributed.Client))
        self._thread = threading.Thread(target=self._run_loop, daemon=True)
        self._thread.start()
        try:
            self._client = self._connected.result()
        except BaseException:
            self.close()
            raise

    def workers(self) -> int:
        if self._trouble:
            raise self._trouble
        return max(self._threads, 1)  # an adaptive cluster starts workers only for waiting tasks

    def submit(self, job: Job, start: int, stop: int, deliver: Deliver) -> None:
        batch = self._send(pickle.dumps(job.with_files), start, stop, deliver)
        asyncio.run_coroutine_threadsafe(batch, self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._life.cancel)
        self._thread.join(CLOSE_SECONDS)

    def _run_loop(self) -> None:
        # Dask logs tracebacks for what the messages below say in a line.
        log = logging.getLogger("distributed")
        level = log.level
        log.setLevel(logging.CRITICAL)
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(asyncio.wait([self._life]))
        log.setLevel(level)

    async def _live(self, make_client: Callable[..., Any]) -> None:
        """Connect, count the workers for as long as there are any, and wait to be cancelled."""
        client = None
        try:
            try:
                client = make_client(self._address, asynchronous=True, set_as_default=False)
                await asyncio.wait_for(client, CONNECT_SECONDS)
            except Exception as error:
                self._connected.set_exception(self._unreachable(error))
            else:
                self._connected.set_result(client)
                self._trouble = HighBohnError(await self._watch(client))
            await asyncio.Future()
        finally:
            if client is not None:
                with contextlib.suppress(Exception):
                    await asyncio.wait_for(client.close(), CONNECT_SECONDS)

    def _unreachable(self, error: Exception) -> InputError:
        cause = "" if isinstance(error, OSError) else f" ({error})"
        return InputError(
            f"No Dask scheduler answers at {self._address}{cause}. "
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        )

    async def _watch(self, client: Any) -> str:
        """Returns only when the cluster is of no more use, and says why."""
        staffed_at, has_told = time.monotonic(), False
        advice = f"Start one: dask worker {self._address}"
        while True:
            try:
                threads = await asyncio.wait_for(client.nthreads(), SILENT_SECONDS)
            except Exception:
                return self._gone()
            self._threads = sum(threads.values())
            if self._threads:
                staffed_at, has_told = time.monotonic(), False
            elif time.monotonic() - staffed_at > NO_WORKER_SECONDS:
                return f"The cluster has no workers. {advice}"
            elif time.monotonic() - staffed_at > WAITING_SECONDS and not has_told:
                wait = f"Waiting up to {NO_WORKER_SECONDS / 60:g} minutes for a worker."
                logging.getLogger(__name__).warning("%s %s", wait, advice)
                has_told = True
            await asyncio.sleep(RECOUNT_SECONDS)
            if client.status != "running":
                return self._gone()

    def _gone(self) -> str:
        return f"The scheduler at {self._address} no longer answers."

    async def _send(self, job: bytes, start: int, stop: int, deliver: Deliver) -> None:
        key = f"highbohn-{uuid.uuid4().hex}"
        try:
            arguments = sys.version_info[:2], build(), job, start, stop
            names = {"task": TASK, "arguments": pickle.dumps(arguments)}
            answer = await self._client.submit(eval, CALL, names, key=key)
            if isinstance(answer, str):
                deliver(HighBohnError(f"{answer}. {SAME_VERSION}"))
            else:
                deliver(pickle.loads(answer))
        except Exception as error:
            await asyncio.sleep(2 * RECOUNT_SECONDS)  # a lost scheduler is the better explanation
            failed = f"The cluster failed to play a batch: {type(error).__name__}: {error}"
            deliver(self._trouble or HighBohnError(failed))
