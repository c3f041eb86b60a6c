"""How a run is carried out, which never changes its results."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from highbohn_sim.commands.shared.analysis import Result
from highbohn_sim.commands.shared.options import MAX_JOBS
from highbohn_sim.errors import InputError, OptionError
from highbohn_sim.files.counts import both_readings
from highbohn_sim.runner.executors import Executor, Inline, Threads, all_cores
from highbohn_sim.runner.runner import OnProgress


def _ignore(record: Result) -> None:
    pass


@dataclass(frozen=True)
class Machines:
    jobs: int | None = None
    cluster: str | None = None
    debug: bool = False
    on_start: Callable[[Result], None] = _ignore
    on_progress: OnProgress | None = None
    on_result: Callable[[Result], None] = _ignore  # before the report is drawn

    def __post_init__(self) -> None:
        if self.jobs is not None and not (type(self.jobs) is int and 1 <= self.jobs <= MAX_JOBS):
            problem = f"must be from 1 to {MAX_JOBS}, not {self.jobs!r}."
            raise OptionError(f"jobs: {both_readings(self.jobs) or problem}")
        # Given no address, Dask would start a cluster or take one from its own settings.
        if self.cluster is not None and not (type(self.cluster) is str and self.cluster.strip()):
            raise OptionError("cluster: must be a scheduler's address, such as tcp://HOST:8786.")
        if self.debug and self.cluster is not None:
            raise InputError("--debug plays on this machine, so it cannot go with --cluster.")

    @property
    def threads(self) -> int:
        return 1 if self.debug else self.jobs or all_cores()

    @contextlib.contextmanager
    def executor(self) -> Iterator[Executor]:
        executor: Executor
        if self.cluster is not None:
            from highbohn_sim.runner.cluster import Cluster

            executor = Cluster(self.cluster)
        else:
            executor = Inline() if self.debug else Threads(self.threads)
        try:
            yield executor
        finally:
            executor.close()
