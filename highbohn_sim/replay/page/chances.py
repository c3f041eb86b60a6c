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
from highbohn_sim.engine.play import play
from highbohn_sim.engine.player import Signal
from highbohn_sim.engine.setup import sit_down
from highbohn_sim.loading.loader import load_built_in
from highbohn_sim.rules.tables import NONE
from highbohn_sim.runner.batch import set_up
from highbohn_sim.runner.deals import Work, seat_players
from highbohn_sim.runner.faults import explain
from highbohn_sim.runner.job import Job
from highbohn_sim.runner.watch import watched

ONLOOKER = NONE  # who sees no hand
PLAYOUTS = 6  # the label of the random stream that deals them
STAND_IN = "shrewd"  # as strong as `lookahead`, which is far too slow to play out


class Onlooker:
    def __init__(self, job: Job, number: int, signal: Signal) -> None:
        """For the job's game of this number, counted from 1."""
        players = (
            load_built_in(STAND_IN) if each.kind == "lookahead" else each for each in job.entrants
        )
        self._job = replace(job, entrants=tuple(players), guarded=False)
        self._setup, self._work = set_up(self._job, signal), Work()
        self._deal, self._play = native(deal_afresh).run, native(play).run
        seat_players(self._setup, self._work, number - 1)
        self.stood_in_for = [
            job.entrants[each].name
            for each in dict.fromkeys(list(self._work.seating)[: job.table_rules.players])
            if job.entrants[each].kind == "lookahead"
        ]

    def chances(self, game: Game, playouts: int) -> list[float]:
        """By seat, for a game that has stopped as a turn begins."""
        start, work = self._work.game, self._work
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
        results, work.playing = list(game.results), game
        for number in range(0 if signal.stop else playouts):
            copy(game, start)
            self._deal(game, ONLOOKER, derive(series, number))
            work.playouts += 1
            self._play(game)
            wins = [total + result.win for total, result in zip(wins, results, strict=False)]
        return wins
