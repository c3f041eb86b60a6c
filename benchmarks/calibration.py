"""Whether seats win as often as a replay's page says that they will.

Run it as `python -m benchmarks.calibration`. Each game gives the chances at one turn, and is then
played to its real end. It exits with 1 if a band of chances is off by more than luck explains.
"""

import argparse
import functools
import itertools
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.game.engine.game import WIN
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.rollouts import Rollouts
from highbohn_sim.table.page import chances_of, stand_in_for
from highbohn_sim.table.replay.series import series_of_options
from highbohn_sim.table.steps import Stepper

SEED = 20261225
TURNS = 36  # the games take turns 1 to this in rotation, and nearly all last longer
BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)
LUCK = 3.5  # standard errors

HOUSE_RULES = ["game.hand=[3,4,5,6,7]", "game.handicap=[0,1,1,2,2]", "third_field.price=1"]
TABLES: dict[str, tuple[dict[str, Any], int]] = {  # each with its games
    "default": ({}, 2000),
    "expert": ({"strategies": ["expert", "shrewd", "balanced"]}, 1000),
    "house-rules": ({"rules": "cognac", "players": 5, "set": HOUSE_RULES}, 1000),
    "lookahead": ({"strategies": ["lookahead", "balanced"]}, 150),
}


@dataclass(frozen=True)
class Forecasts:
    """Each has a row for each game and a column for each seat."""

    chances: NDArray[np.float64]
    wins: NDArray[np.float64]
    entrants: NDArray[np.int64]


@dataclass(frozen=True)
class Group:
    name: str
    seats: int
    said: float
    won: float
    error: float  # the standard error of their difference

    @property
    def is_off(self) -> bool:
        return abs(self.said - self.won) > LUCK * self.error


def forecasts(job: Job, games: int, playouts: int, played_out_by: Job | None = None) -> Forecasts:
    """Every game is on another deal."""
    stepper, seats, rows = Stepper(job), range(job.table_rules.players), []
    entrants = [stand_in_for(each) for each in (played_out_by or job).entrants]

    @functools.cache
    def rollouts_for(*seating: int) -> Rollouts:
        return Rollouts(job.table_rules, [entrants[each] for each in seating])

    for deal in range(games):
        number, game = deal * job.rotations + 1, stepper.game
        stepper.start(number)
        while game.table.turn <= deal % TURNS and not stepper.is_over:
            stepper.play_on()
        if not stepper.is_over:
            seating = [stepper.work.seating[seat] for seat in seats]
            chances = chances_of(game, rollouts_for(*seating), number, playouts)
            game.pause_at_turns = False
            stepper.play_on()
            wins = [game.results[seat].win / WIN for seat in seats]
            rows.append((chances, wins, seating))
    return Forecasts(*map(np.array, zip(*rows, strict=True)))


def groups(job: Job, made: Forecasts) -> Iterator[Group]:
    """The seats by band of chances, and then by strategy."""
    members = {
        f"{low:.0%} to {min(high, 1):.0%}": (low <= made.chances) & (made.chances < high)
        for low, high in itertools.pairwise(BANDS)
    }
    members |= {each.name: made.entrants == place for place, each in enumerate(job.entrants)}
    for name, chosen in members.items():
        if seats := int(chosen.sum()):
            # At most one seat of a game wins, and a chance of 0 from a few playouts is not quite 0.
            by_game = (made.chances * chosen).sum(axis=1)
            variance = (by_game * (1 - by_game)).sum() + 1
            said, won = (float(each[chosen].mean()) for each in (made.chances, made.wins))
            yield Group(name, seats, said, won, math.sqrt(variance) / seats)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(TABLES), help=", ".join(TABLES))
    parser.add_argument("--playouts", type=int, default=200)
    asked, is_off = parser.parse_args(), False
    for table in asked.tables:
        options, games = TABLES[table]
        job = series_of_options(options | {"seed": SEED}).job
        print(f"{table}: {games:,} games")
        for group in groups(job, forecasts(job, games, asked.playouts)):
            figures = f"said {group.said:6.1%}, won {group.won:6.1%} ± {1.96 * group.error:.1%}"
            print(f"  {group.name:12} {group.seats:5} seats: {figures}{' OFF' * group.is_off}")
            is_off |= group.is_off
    return int(is_off)


if __name__ == "__main__":
    sys.exit(main())
