"""Rollouts: playing a game out after each of several moves, with the unseen cards dealt alike."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from types import SimpleNamespace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.compiled import bit, bits, copy, wipe
from highbohn_sim.compiled.cache import native
from highbohn_sim.errors import HighBohnError, StrategyError
from highbohn_sim.files.names import shell_command
from highbohn_sim.game.engine.answers import PASS, THIRD_FIELD, WAIT
from highbohn_sim.game.engine.chance import derive
from highbohn_sim.game.engine.copies import deal_afresh
from highbohn_sim.game.engine.game import WIN, Game, Pause, Step
from highbohn_sim.game.engine.legal import choices
from highbohn_sim.game.engine.play import play
from highbohn_sim.game.engine.player import Signal, ask
from highbohn_sim.game.engine.setup import sit_down
from highbohn_sim.game.engine.table import Decision, Seat, all_seats
from highbohn_sim.game.engine.windows import open_window, wake
from highbohn_sim.game.positions.position import copy_of
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.tables import Rules, cards_of_type, type_of
from highbohn_sim.players.loading.hook_sets import build_hook_set
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.stats.estimates import (
    ALPHA,
    SHARE_SPREAD,
    SPREAD,
    Estimate,
    Sums,
    at_any_look,
    mean,
    share,
    within,
)

WINS, MARGINS, SCORES = range(3)
PARTS = 24  # of a thaler: half points, averaged over two to four others, are whole numbers of them


def ending_of(game: Game, seat: int) -> tuple[int, int, int]:
    """A row of `Outcomes`."""
    halves = [game.results[index].halves for index in range(game.table.players)]
    own, others = halves[seat] * PARTS // 2, (sum(halves) - halves[seat]) * PARTS // 2
    return game.results[seat].win, own - others // (len(halves) - 1), own


@dataclass(frozen=True, eq=False)
class Outcomes:
    """A row for each deal. With `any_look`, an interval holds whenever the playouts stopped."""

    rows: NDArray[np.int64]

    @classmethod
    def of(cls, endings: list[tuple[int, int, int]]) -> Self:
        return cls(np.array(endings, np.int64).reshape(-1, 3))

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, later: "Outcomes") -> "Outcomes":
        return Outcomes(np.concatenate([self.rows, later.rows]))

    def __sub__(self, other: "Outcomes") -> "Outcomes":
        """The differences on the deals that both have."""
        deals = min(len(self), len(other))
        return Outcomes(self.rows[:deals] - other.rows[:deals])

    @property
    def wins(self) -> NDArray[np.float64]:
        return self.rows[:, WINS] / WIN

    @property
    def margins(self) -> NDArray[np.float64]:
        """In thalers over the mean of the other seats."""
        return self.rows[:, MARGINS] / PARTS

    @property
    def scores(self) -> NDArray[np.float64]:
        return self.rows[:, SCORES] / PARTS

    def win_share(self, any_look: bool = False) -> Estimate:
        if any_look:
            return _surely(within(self.win_change(any_look), 0.0, 1.0))
        return _surely(share(self._sums(WINS), WIN))

    def win_change(self, any_look: bool = False, alpha: float = ALPHA) -> Estimate:
        """For differences."""
        return _surely(within(self._mean(WINS, WIN, SHARE_SPREAD, any_look, alpha), -1.0, 1.0))

    def margin(self, any_look: bool = False, alpha: float = ALPHA) -> Estimate:
        return self._mean(MARGINS, PARTS, SPREAD, any_look, alpha)

    def score(self, any_look: bool = False) -> Estimate:
        return self._mean(SCORES, PARTS, SPREAD, any_look, ALPHA)

    def _mean(
        self, column: int, scale: int, spread: float, any_look: bool, alpha: float
    ) -> Estimate:
        return _surely(
            (at_any_look if any_look else mean)(self._sums(column), scale, spread, alpha)
        )

    def _sums(self, column: int) -> Sums:
        values = self.rows[:, column].tolist()  # Python's integers cannot overflow
        deals, total = len(values), sum(values)
        squares = sum(value * value for value in values)
        return SimpleNamespace(deals=deals, x=total, n=deals, xx=squares, xn=total, nn=deals)


def _surely(estimate: Estimate | None) -> Estimate:
    assert estimate, "there are no playouts"
    return estimate


Move = Callable[[Game], None]  # made on a game whose secrets are dealt afresh, which then plays on
Rig = Callable[[Game, int], None]  # amends such a game, given the key of its deal

ASK = -3  # in place of an answer: the judge gives its own
BATCH = 8  # deals that a thread takes at a time


class Judge:
    """`recipe` plays on in the seat that decides, and `rivals` or the same in all others."""

    def __init__(
        self,
        recipe: Recipe,
        rule_set: RuleSet,
        rules: Rules,
        rivals: Recipe | None = None,
        jobs: int = 1,
    ) -> None:
        self.recipe, self._rivals, self._jobs = recipe, rivals or recipe, jobs
        self._rules, self._signal = rules, Signal()
        self._own = build_hook_set(recipe, rule_set, rules)
        self._others = build_hook_set(rivals, rule_set, rules) if rivals else self._own
        self._play, self._deal = native(play).run, native(deal_afresh).run

    def answer(self, game: Game) -> int:
        """Its own answer to the pending decision."""
        with self._blaming_strategies():
            return _own_answer(self._seated(game, game.table.decider))

    def answering(self, answer: int, hold: bool = False) -> Move:
        """With `hold`, passing on a purchase or a harvest lasts until the seat's next turn."""

        def move(game: Game) -> None:
            game.answer, game.answered = _own_answer(game) if answer == ASK else answer, True
            is_window = game.table.decision in (Decision.BUY, Decision.HARVEST)
            if hold and is_window and answer in (PASS, WAIT):
                self._go_without(game)

        return move

    def play_out(
        self,
        game: Game,
        seat: int,
        moves: Sequence[Move],
        seed: int,
        deals: range,
        rig: Rig | None = None,
    ) -> list[Outcomes]:
        """For each move. A deal follows from the seed and its number, whichever thread plays it."""
        play_batch = functools.partial(self._play_batch, self._seated(game, seat), seat, moves, rig)
        series, size = derive(seed, 0), max(min(BATCH, len(deals) // self._jobs), 1)
        keys = [derive(series, number) for number in deals]
        batches = [keys[start : start + size] for start in range(0, len(keys), size)]
        if self._jobs == 1:
            played = list(map(play_batch, batches))
        else:
            # Its threads, unlike an executor's, let the program end while a hook is stuck.
            with ThreadPool(min(self._jobs, len(batches) or 1)) as pool:
                played = list(pool.imap(play_batch, batches))
        rows = [row for batch in played for row in batch]
        return [Outcomes.of([row[place] for row in rows]) for place in range(len(moves))]

    def _play_batch(
        self, start: Game, seat: int, moves: Sequence[Move], rig: Rig | None, keys: list[int]
    ) -> list[list[tuple[int, int, int]]]:
        dealt, game, rows = Game(), Game(), list[list[tuple[int, int, int]]]()
        for key in keys:
            copy(dealt, start)
            self._deal(dealt, seat, key)
            if rig:
                rig(dealt, key)
            rows.append([])
            with self._blaming_strategies():
                for move in moves:
                    copy(game, dealt)
                    move(game)
                    self._play(game)
                    rows[-1].append(ending_of(game, seat))
        return rows

    def _seated(self, real: Game, seat: int) -> Game:
        """A copy in which nothing is left of those who played until now, but a quote just made."""
        game = copy_of(real)
        game.recording = game.pause_at_turns = game.answered = False
        game.pause, game.stop_at, game.past_halfway = Pause.NEVER, 0, True
        for index in range(game.table.players):
            sit_down(game, index, self._own if index == seat else self._others)
            game.players[index].signal = self._signal
            wipe(game.players[index].pages)
        wake(game, all_seats(game.table))
        if game.step == Step.TRADE and game.table.rules.max_deals:
            game.talks.to_quote |= bit(seat)
        return game

    def _go_without(self, game: Game) -> None:
        """Or the strategy would take the same chance a moment later."""
        table, never_harvest = game.table, game.never_harvest
        seat = table.seats[table.decider]
        items = choices(table) if table.decision == Decision.BUY else 0
        seat.barred |= items
        if table.decision == Decision.HARVEST:
            game.never_harvest |= bit(seat.index)
        game.pause_at_turns, game.stop_at = True, bit(Step.LAST_CALL) | bit(Step.FINAL_HARVEST)
        self._play(game)
        while game.step == Step.PEEK and table.active != seat.index:
            self._play(game)
        game.pause_at_turns, game.stop_at, game.never_harvest = False, 0, never_harvest
        _allow(seat, items)
        wake(game, bit(seat.index))
        if game.step == Step.PEEK:
            open_window(game)

    @contextmanager
    def _blaming_strategies(self) -> Iterator[None]:
        try:
            yield
        except HighBohnError:
            raise
        except Exception as error:
            recipe = (
                self._rivals if self._rivals.is_plug_in > self.recipe.is_plug_in else self.recipe
            )
            raise StrategyError(
                f"{recipe.origin}: it raised an error or answered illegally in a playout. "
                f"To find the cause: {shell_command('strategies', 'check', recipe.argument)}"
            ) from error


def _own_answer(game: Game) -> int:
    return int(ask(game.table, game.players[game.table.decider]) or 0)


def _allow(seat: Seat, items: int) -> None:
    for item in bits(items):
        if item == THIRD_FIELD or not seat.buildings & cards_of_type(type_of(item)):
            seat.barred &= ~bit(item)
