"""What one batch costs on its way through Dask, and so how many cores one scheduler can feed.

Run it as `python -m benchmarks.cluster`. It starts a scheduler and a worker on loopback, and counts
each process's CPU time, so it needs no idle cores.
"""

import argparse
import contextlib
import logging
import subprocess
import sys
import time
from collections.abc import Iterator

import distributed

from highbohn_sim.analysis.strategies.simulate import Options as SimulateOptions
from highbohn_sim.analysis.strategies.simulate.run import Simulate
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.cluster import Cluster
from highbohn_sim.simulation.runner import Runner

SERVE = """
import asyncio, sys, distributed
async def serve():
    async with distributed.{}, host="127.0.0.1", dashboard=False,
                           dashboard_address="127.0.0.1:0") as server:
        print(server.address, flush=True)
        await server.finished()
asyncio.run(serve())
"""
GAMES_A_BATCH = 200  # enough to fill nearly all the totals that a real batch sends back


@contextlib.contextmanager
def server(kind: str, *arguments: str) -> Iterator[str]:
    command = [sys.executable, "-c", SERVE.format(kind), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().decode().strip()
        finally:
            process.kill()


class EvenBatches(Runner):
    def _size(self, job: object) -> int:
        return GAMES_A_BATCH


def measure(address: str, batches: int) -> dict[str, float]:
    """CPU seconds for each batch, beside those spent on its games."""
    job = Simulate(SimulateOptions(), Inputs()).job
    with distributed.Client(address) as client, contextlib.closing(Cluster(address)) as cluster:
        runner = EvenBatches(cluster)

        def clocks() -> dict[str, float]:
            worker = sum(client.run(time.process_time).values())
            return {
                "this process": time.process_time(),
                "the scheduler": client.run_on_scheduler(time.process_time),
                "the worker": worker - runner.checkpoint.cpu_seconds,
            }

        runner.play_one(job, GAMES_A_BATCH)  # the worker compiles
        before = clocks()
        runner.play_one(job, GAMES_A_BATCH * (batches + 1))
        return {name: (now - before[name]) / batches for name, now in clocks().items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=500)
    batches = parser.parse_args().batches
    logging.disable(logging.WARNING)
    with (
        server("Scheduler(port=0") as address,
        server("Worker(sys.argv[1], nthreads=1", address),
    ):
        costs = measure(address, batches)
    for name, cost in costs.items():
        print(f"{name:14} {cost * 1000:5.1f} ms a batch, {cost / Cluster.batch_seconds:.1%} of one")
    slowest = max(costs["this process"], costs["the scheduler"])
    print(
        f"With batches of {Cluster.batch_seconds} s, one run and its scheduler can feed about "
        f"{Cluster.batch_seconds / slowest:.0f} cores."
    )


if __name__ == "__main__":
    main()
