"""A few games before each run. They try every plug-in under guard, and fingerprint the engine."""

import hashlib
from dataclasses import replace

from highbohn_sim.commands.shared.analysis import Analysis
from highbohn_sim.commands.shared.budgets import hurried
from highbohn_sim.commands.simulate.run import Simulate
from highbohn_sim.runner import first_layouts
from highbohn_sim.runner.batch import tally_layout
from highbohn_sim.runner.job import Job, distinct, mixed_job
from highbohn_sim.runner.layouts import moved
from highbohn_sim.runner.runner import Order, Runner

GAMES_EACH = 12  # for each strategy


def probe(runner: Runner, analysis: Analysis, seed: int) -> str:
    """A digest of their results, by which a later version can tell that it plays otherwise."""
    jobs = [
        mixed_job(table_rules, seed, distinct(recipes))
        for table_rules, recipes in analysis.tables()
    ]
    if isinstance(analysis, Simulate):  # so that an error names a game of the run itself
        jobs = [replace(analysis.job, options=())]
    unique = {job.key: job for job in jobs}.values()
    orders = [Order(_guarded(job), GAMES_EACH * max(len(job.entrants), 2)) for job in unique]
    digest = hashlib.sha256()
    for played in runner.play(orders, remember=False):
        # Only the totals that the first version had, so that a new statistic changes nothing.
        totals = moved(played.totals, tally_layout("table"), first_layouts.TABLE)
        digest.update(totals.figures.tobytes())
    return digest.hexdigest()[:24]


def _guarded(job: Job) -> Job:
    return replace(job, guarded=True, entrants=tuple(map(hurried, job.entrants)))
