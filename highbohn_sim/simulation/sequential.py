"""Spending games only where the answer is open: on an unsure figure, or the best candidates."""

import itertools
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Played

Candidate = TypeVar("Candidate")
Result = TypeVar("Result")

GROWTH = 1.25  # from one look at the figures to the next


class Round(NamedTuple):
    """The games to play before the figures are looked at again."""

    job: Job
    stop: int  # the number of games in all, with those of the earlier rounds
    goal: int | None = None  # where the progress bar ends, if not at the most games


class Heat(NamedTuple):
    """One stage of a race."""

    name: str
    games: int  # for each candidate
    places: int | None = None  # only so many of the best take part


def play_until_sure(
    runner: Runner, task: str, most: int, next_round: Callable[[Played], Round | None]
) -> Played:
    """Play rounds and add them up, until `next_round` returns None or the `most` games are played.

    `next_round` is given the totals so far: none at first, and then those after every round. If it
    stops by their values, and not by their widths alone, the intervals must hold at any look.
    """
    played = Played()
    while (wanted := next_round(played)) and played.games < most and not runner.stopped:
        job = wanted.job
        whole_deals = math.ceil(max(wanted.stop, played.games + 1) / job.rotations)
        stop = min(whole_deals * job.rotations, most)
        goal = min(max(wanted.goal or most, stop), most)
        runner.progress.begin(task, goal * job.games_each, played.games * job.games_each)
        played += runner.play_one(job, stop, played.games)
    return played


def grown(games: int, first: int, growth: float = GROWTH) -> int:
    """Where the next round stops, if each is longer than the last."""
    return max(math.ceil(games * growth), first)


def race(
    candidates: Iterable[Candidate],
    heats: Iterable[Heat],
    play: Callable[[list[Candidate], Heat], Iterable[Result]],
    best_first: Callable[[list[tuple[Candidate, Result]]], Iterable[Candidate]],
) -> list[list[tuple[Candidate, Result]]]:
    """Narrow candidates down in heats, and return who took part in each heat, with their results.

    `play` measures the candidates of one heat on the same deals, and gives a result for each. A
    heat whose results are reported needs deals of its own, or the luck that chose them would count.
    `best_first` ranks a heat's candidates, and leaves out those that drop out. It is read lazily,
    and only as far as the next heat has places. A heat that nobody reaches is not played.
    """
    standings: list[list[tuple[Candidate, Result]]] = []
    for heat in heats:
        ranked = best_first(standings[-1]) if standings else candidates
        field = list(itertools.islice(ranked, heat.places))
        standings.append(list(zip(field, play(field, heat), strict=True)) if field else [])
    return standings
