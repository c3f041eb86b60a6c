"""Playing a job in blocks of deals, which pair with the same blocks under other rules."""

from dataclasses import replace

from highbohn_sim.runner.checkpoint import Played
from highbohn_sim.runner.job import Job
from highbohn_sim.runner.runner import Order, Runner

BLOCKS = 40


def play_blocks(runner: Runner, job: Job, games: int) -> list[Played]:
    """Deals go to the blocks in turn, so that more games only lengthen each.

    A block that an interrupt cut short counts as empty, since it pairs with no other.
    """
    deals, rest = divmod(games, job.rotations)
    orders = [
        Order(
            replace(job, first_deal=block, stride=BLOCKS),
            len(range(block, deals, BLOCKS)) * job.rotations
            + (rest if block == deals % BLOCKS else 0),
        )
        for block in range(BLOCKS)
    ]
    return [
        played if played.games == order.stop else Played()
        for order, played in zip(orders, runner.play(orders), strict=True)
    ]
