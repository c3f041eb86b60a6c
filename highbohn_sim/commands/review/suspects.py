"""The moments of real games at which a habit shows, with the move made and the judge's."""

from collections.abc import Iterator
from dataclasses import dataclass

from highbohn_sim.compiled import bit, copy
from highbohn_sim.engine.copies import is_proposed
from highbohn_sim.engine.game import Deal, Game
from highbohn_sim.engine.player import Signal
from highbohn_sim.engine.table import Decision
from highbohn_sim.positions.notation import Pick
from highbohn_sim.positions.position import copy_of
from highbohn_sim.replay.moments import moments
from highbohn_sim.replay.wording import move_in_words
from highbohn_sim.rules.build import Names
from highbohn_sim.rules.tables import NONE
from highbohn_sim.runner.batch import play_batch, prepare
from highbohn_sim.runner.batches.review import WATCHED, ReviewTally
from highbohn_sim.runner.batches.second_opinion import (
    Sitting,
    look_over,
    sit_by,
    try_harvest,
    try_terms,
)
from highbohn_sim.runner.batches.slips import Habit
from highbohn_sim.runner.deals import Work, seat_players
from highbohn_sim.runner.job import Job


@dataclass(frozen=True)
class Move:
    game: Game  # in which the player is being asked
    answer: int
    words: str


@dataclass(frozen=True)
class Suspect:
    number: int  # of the game, from 1
    step: int
    seat: int
    game: Game  # as it stood
    made: Move
    better: Move

    @property
    def offered(self) -> dict[int, list[Pick]]:
        """By rival: the hand cards that lie open because they are in either move's deal."""
        picks: dict[int, list[Pick]] = {}
        for rival in set(range(self.game.table.players)) - {self.seat}:
            hand = self.game.players[rival].hand
            for place in range(hand.size):
                if any(is_proposed(move.game, rival, place) for move in (self.made, self.better)):
                    picks.setdefault(rival, []).append(Pick(hand.cards[place], "hand", place))
        return picks


class Lookout:
    """For a job that watches one habit."""

    def __init__(self, job: Job, habit: Habit, signal: Signal) -> None:
        assert job.options[WATCHED] == bit(habit)
        self._job, self._habit, self._signal = job, habit, signal
        self._setup, self._names = prepare(job, signal)[0], Names.of(job.table_rules.rule_set)
        self._work, self._sitting = Work(), Sitting()

    def suspects(self, games: int) -> Iterator[Suspect]:
        """From one game of each deal, since the others would repeat much of it."""
        rotations = self._job.rotations
        for deal in range(games):
            if self._signal.stop:
                return
            index = deal * rotations
            played = play_batch(self._job, index, index + 1, self._signal)
            if played.totals.read(ReviewTally).turns[self._habit].x:
                yield from self._in_game(index + 1)

    def _in_game(self, number: int) -> Iterator[Suspect]:
        """The first of each turn. The judge looks at copies, so the game is the replay's."""
        setup, work, sitting, game = self._setup, self._work, self._sitting, self._work.game
        seat_players(setup, work, number - 1)
        sitting.seat, sitting.watched = list(work.seating).index(0), bit(self._habit)
        is_seated, last_turn = False, 0
        for moment in moments(self._job, number, self._signal):
            if not is_seated:
                sit_by(setup, moment.game, sitting)
                is_seated = True
            if moment.is_decision:
                copy(game, moment.game)
                game.recording = game.pause_at_turns = False
                shows = look_over(setup, work, game, sitting) == self._habit
                if shows and game.table.turn != last_turn:
                    last_turn, real = game.table.turn, copy_of(moment.game)
                    yield Suspect(number, moment.step, sitting.seat, real, *self._moves())

    def _moves(self) -> tuple[Move, Move]:
        """The one that was made, and the judge's."""
        work, game, better = self._work, self._work.game, self._sitting.better
        if game.table.decision == Decision.QUOTE:
            own, judges = self._deal(is_judges=False), self._deal(is_judges=True)
            proposed = own or judges
            assert proposed
            return self._move(own or proposed, bool(own)), self._move(
                judges or proposed, bool(judges)
            )
        made, other = self._move(copy_of(game), game.answer), self._move(copy_of(game), better)
        if self._habit == Habit.NO_HARVEST_TO_BUY:
            try_harvest(self._setup, work, game, self._sitting)
            purchase = self._move(copy_of(work.copy), work.copy.answer)
            return made, Move(purchase.game, purchase.answer, f"{other.words} and {purchase.words}")
        return made, other

    def _deal(self, is_judges: bool) -> Game | None:
        """The game in which that deal lacks only the player's consent."""
        work, deal, seat = self._work, Deal(), self._sitting.seat
        try_terms(self._setup, work, work.game, self._sitting, is_judges, deal)
        if deal.partner == NONE:
            return None
        game = copy_of(work.copy)
        game.table.decider, game.talks.to_accept = seat, bit(seat)
        return game

    def _move(self, game: Game, answer: int) -> Move:
        return Move(game, int(answer), move_in_words(game, self._names, answer))
