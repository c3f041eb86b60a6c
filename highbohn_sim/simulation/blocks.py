"""Playing a job in blocks of deals, which pair with the same blocks under other rules."""

from dataclasses import replace

from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.simulation.sums import Played

BLOCKS = 40


def play_blocks(runner: Runner, job: Job, games: int, pilot: int = 0) -> list[Played]:
    """Deals go to the blocks in turn, so that more games only lengthen each.

    A block that an interrupt cut short counts as empty, since it pairs with no other. The first
    `pilot` games, which must be whole deals, are saved apart, as a call for so many saved them.
    """
    starts, stops = _lengths(job, pilot), _lengths(job, games)
    jobs = [replace(job, first_deal=block, stride=BLOCKS) for block in range(BLOCKS)]
    earlier = runner.play(list(map(Order, jobs, starts))) if pilot else [Played()] * BLOCKS
    later = runner.play(list(map(Order, jobs, stops, starts)))
    return [
        one + other if one.games + other.games == stop else Played()
        for one, other, stop in zip(earlier, later, stops, strict=True)
    ]


def _lengths(job: Job, games: int) -> list[int]:
    deals, rest = divmod(games, job.rotations)
    return [
        len(range(block, deals, BLOCKS)) * job.rotations + (rest if block == deals % BLOCKS else 0)
        for block in range(BLOCKS)
    ]
