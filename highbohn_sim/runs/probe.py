"""A few games before each run. They try every plug-in under guard, and fingerprint the engine."""

from collections.abc import Iterable
from dataclasses import replace

from highbohn_sim.simulation.budgets import hurried
from highbohn_sim.simulation.job import Job, digest
from highbohn_sim.simulation.runner import Order, Runner

GAMES_EACH = 12  # for each strategy


def probe(runner: Runner, jobs: Iterable[Job]) -> str:
    """A digest of their results, by which a later version can tell that it plays otherwise."""
    unique = {job.key: job for job in map(_guarded, jobs)}
    orders = [Order(job, GAMES_EACH * max(len(job.entrants), 2)) for job in unique.values()]
    played = runner.play(orders, remember=False)
    return digest([list(unique), [each.as_lists() for each in played]])


def _guarded(job: Job) -> Job:
    return replace(job, guarded=True, options=(), entrants=tuple(map(hurried, job.entrants)))
