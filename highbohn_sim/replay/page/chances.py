"""Each seat's chance of winning, from playouts by the strategies that really sit there.

All hands and the deck are dealt afresh for each playout, so a chance gives no secret away.
"""

from dataclasses import replace
from functools import partial

from highbohn_sim.compiled import copy
from highbohn_sim.compiled.cache import native
from highbohn_sim.engine.chance import derive
from highbohn_sim.engine.copies import deal_afresh
from highbohn_sim.engine.game import WIN, Game, Pause
from highbohn_sim.engine.player import Signal
from highbohn_sim.engine.setup import sit_down
from highbohn_sim.loading.loader import load_built_in
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.rules.tables import NONE
from highbohn_sim.runner.batch import set_up
from highbohn_sim.runner.deals import Work, play_on, seat_players
from highbohn_sim.runner.faults import explain
from highbohn_sim.runner.job import Job
from highbohn_sim.runner.watch import watched

ONLOOKER = NONE  # who sees no hand
PLAYOUTS = 6  # the label of the random stream that deals them
STAND_IN = "shrewd"  # as strong as `lookahead`, which is far too slow to play out


def is_too_slow(recipe: Recipe) -> bool:
    return recipe.kind == "lookahead"


class Onlooker:
    def __init__(self, job: Job, signal: Signal) -> None:
        players = (load_built_in(STAND_IN) if is_too_slow(each) else each for each in job.entrants)
        self._job = replace(job, entrants=tuple(players), guarded=False)
        self._setup, self._work = set_up(self._job, signal), Work()
        self._deal = native(deal_afresh).run

    def chances(self, number: int, game: Game, playouts: int) -> list[float]:
        """By seat, in the job's game of this number, which has stopped as a turn begins."""
        start, work = self._work.game, self._work
        seat_players(self._setup, work, number - 1)
        copy(start, game)
        start.pause, start.stop_at = Pause.NEVER, 0
        start.pause_at_turns = start.recording = False
        for seat in range(self._setup.players):
            sit_down(start, seat, self._setup.entrants[work.seating[seat]].hook_set)
        try:
            wins = watched(self._job, work, partial(self._count_wins, playouts))
        except Exception as error:
            raise explain(error, self._job, work) from error
        return [each / (WIN * playouts) for each in wins]

    def _count_wins(self, playouts: int) -> list[int]:
        work, signal, series = self._work, self._setup.signal, derive(self._work.key, PLAYOUTS)
        start, game, wins = work.game, work.copy, [0] * self._setup.players
        results = list(game.results)
        for number in range(0 if signal.stop else playouts):
            copy(game, start)
            self._deal(game, ONLOOKER, derive(series, number))
            work.playouts += 1
            play_on(self._setup, work, game)
            wins = [total + result.win for total, result in zip(wins, results, strict=False)]
        return wins
