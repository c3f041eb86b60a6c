"""What runs on a cluster's worker. Only bytes and text pass through the scheduler."""

import functools
import pickle

from highbohn_sim.compiled.cache import source_hash
from highbohn_sim.engine.player import Signal
from highbohn_sim.errors import HighBohnError
from highbohn_sim.runner.batch import play_batch
from highbohn_sim.runner.job import Job
from highbohn_sim.version import __version__

_NEVER_STOP = Signal()


def build() -> str:
    """Names all the code that decides a batch's result. Every version must keep this function."""
    folders = "compiled", "rules", "engine", "strategy", "loading", "players", "runner"
    return f"{__version__}+{source_hash(*(f'{folder}/**/*.py' for folder in folders))[:8]}"


def play(job: bytes, start: int, stop: int) -> bytes:
    """The batch, or the error that explains why there is none."""
    try:
        return pickle.dumps(play_batch(_unpack(job), start, stop, _NEVER_STOP))
    except HighBohnError as error:
        return pickle.dumps(error)


@functools.lru_cache(maxsize=256)
def _unpack(job: bytes) -> Job:
    return pickle.loads(job)  # type: ignore[no-any-return]
