"""Rollouts: copying a game in mid-play, changing one thing, and playing the copy out.

A compiled loop calls `copy_game` and `play_out`. `Rollouts` does so from Python for several moves,
with the cards that a seat cannot see dealt afresh. A hook has no game, so it calls `imagine`.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from multiprocessing.pool import ThreadPool
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.compiled import (
    Record,
    Row,
    bit,
    bits,
    call,
    copy,
    link,
    rarely,
    row,
    scratch,
    wipe,
)
from highbohn_sim.compiled.cache import native
from highbohn_sim.compiled.calls import viewed_as
from highbohn_sim.errors import HighBohnError, StrategyError
from highbohn_sim.files.names import shell_command
from highbohn_sim.game.engine.answers import PASS, THIRD_FIELD, WAIT
from highbohn_sim.game.engine.broker import source_of
from highbohn_sim.game.engine.chance import Stream, derive
from highbohn_sim.game.engine.deck import shuffle_in
from highbohn_sim.game.engine.game import Game, Pause, Step, WithoutPlayers
from highbohn_sim.game.engine.legal import choices
from highbohn_sim.game.engine.play import play
from highbohn_sim.game.engine.player import HookSet, Offer, Player, Signal, ask
from highbohn_sim.game.engine.setup import ask_everything, seed_streams, sit_down
from highbohn_sim.game.engine.table import Decision, Ending, Table, all_seats, next_seat
from highbohn_sim.game.engine.trading import IN_HAND
from highbohn_sim.game.engine.windows import open_window, wake
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS
from highbohn_sim.game.rules.tables import NONE, cards_of_type, type_of
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.batch import set_up
from highbohn_sim.simulation.deals import Setup, Work, play_on
from highbohn_sim.simulation.faults import explain, watched
from highbohn_sim.simulation.games import TABLE
from highbohn_sim.simulation.job import Job, TableRules
from highbohn_sim.simulation.outcomes import Outcome, Outcomes, note_outcome
from highbohn_sim.simulation.progress import OnProgress

T = TypeVar("T")
Move = Callable[[Game], None]  # is made on a game that was dealt afresh, which then plays on
Rig = Callable[[Game, int], None]  # amends such a game before the move, given the key of its deal

UNSEEN = 5  # the label of the random stream that deals the unseen cards
BATCH = 32  # the most deals that a thread takes at a time


@rarely
def copy_game(work: Work) -> Game:
    """Make `work.copy` a copy of `work.game` that will not pause."""
    copy(viewed_as(WithoutPlayers, work.copy), viewed_as(WithoutPlayers, work.game))
    for seat in range(work.game.table.players):
        copy(work.copy.players[seat], work.game.players[seat])
    work.copy.pause, work.copy.pause_at_turns = Pause.NEVER, False
    return work.copy


@rarely
def play_out(setup: Setup, work: Work, seat: int, outcome: Outcome) -> None:
    """Play `work.copy` to its end, and note how it ends for this seat."""
    play_on(setup, work, work.copy)
    work.playouts += 1
    note_outcome(outcome, work.copy, seat)


class _Endings(Record):
    seats: Row[Outcome] = row(MAX_PLAYERS)


def _play_out_for_all(setup: Setup, work: Work, endings: _Endings) -> None:
    play_out(setup, work, 0, endings.seats[0])
    for seat in range(1, setup.players):
        note_outcome(endings.seats[seat], work.copy, seat)


class Rollouts:
    """Plays games out from any moment, with these strategies in the place of the real players.

    The last of `seats` fills the remaining seats, and `own` takes that of the viewer.
    `on_played` is told each number of rollouts. Once the signal is set, the results are worthless.
    """

    def __init__(
        self,
        table_rules: TableRules,
        seats: Sequence[Recipe],
        own: Recipe | None = None,
        jobs: int = 1,
        signal: Signal | None = None,
        on_played: Callable[[int], None] = lambda _: None,
    ) -> None:
        pool = tuple(min(seat, len(seats) - 1) for seat in range(table_rules.players))
        self._job = Job(TABLE, table_rules, 0, (*seats, own) if own else tuple(seats), pool)
        self._own_entrant = len(seats) if own else None
        self._jobs, self.on_played, self.signal = jobs, on_played, signal or Signal()
        self._setup = set_up(self._job, self.signal)
        self._deal, self._play_out = native(deal_afresh).run, native(_play_out_for_all).run

    def answer(self, game: Game) -> int:
        """What the strategy in the decider's seat would answer, knowing only the table."""
        work = self._seated(game, game.table.decider)
        table, player = work.game.table, work.game.players[game.table.decider]
        return int(self._watched(work, partial(ask, table, player)) or 0)

    def next_deal(self, game: Game, seat: int, key: int) -> Offer | None:
        """The first that this seat would agree to in this phase, on one deal of the unseen."""
        work = self._seated(game, seat)
        trial = work.game
        self._deal(trial, seat, key)
        ask_everything(trial, bit(seat))
        trial.stop_at = bit(Step.PLANT_SET_ASIDE)
        while self._watched(work, partial(play_on, self._setup, work, trial)):
            is_asked = trial.table.decision == Decision.ACCEPT and trial.table.decider == seat
            if is_asked and trial.answer:
                copy(offer := Offer(), trial.players[seat].offer)
                return offer
        return None

    def outcomes(
        self,
        game: Game,
        seat: int,
        moves: Sequence[Move],
        seed: int,
        deals: range,
        rig: Rig | None = None,
    ) -> list[Outcomes]:
        """How the game ends for this seat after each move, on the same deals of unseen cards."""
        endings, players = self.endings(game, seat, moves, seed, deals, rig), game.table.players
        return [Outcomes(endings[:, move, seat], players) for move in range(len(moves))]

    def endings(
        self,
        game: Game,
        viewer: int,
        moves: Sequence[Move],
        seed: int,
        deals: range,
        rig: Rig | None = None,
    ) -> NDArray[np.int64]:
        """The figures of an `Outcome` by deal, move and seat. A viewer of NONE sees no hand.

        A deal follows from the seed and its number, whichever thread plays it.
        """
        shape = len(deals), len(moves), MAX_PLAYERS, len(Outcome.layouts)
        endings, series = np.zeros(shape, np.int64), derive(seed, 0)

        def play_batch(places: range) -> int:
            work, ending, start = self._seated(game, viewer), _Endings(), Game()
            copy(start, work.game)
            work.playing, figures = work.copy, ending.raw.view(np.int64).reshape(shape[2:])

            def play_deals() -> None:
                for place in places:
                    key = derive(series, deals[place])
                    copy(work.game, start)
                    self._deal(work.game, viewer, key)
                    for player in work.game.players:
                        player.deal = deals[place]
                    if rig:
                        rig(work.game, key)
                    for index, move in enumerate(moves):
                        move(copy_game(work))
                        self._play_out(self._setup, work, ending)
                        endings[place, index] = figures

            if not self.signal.stop:
                self._watched(work, play_deals)
            return len(places) * len(moves)

        size, places = max(min(BATCH, len(deals) // self._jobs), 1), range(len(deals))
        batches = [places[first : first + size] for first in places[::size]]
        # Its threads, unlike an executor's, let the program end while a hook is stuck.
        with ThreadPool(min(self._jobs, len(batches) or 1)) as pool:
            for played in pool.imap(play_batch, batches):
                if not self.signal.stop:
                    self.on_played(played)
        return endings[:, :, : game.table.players]

    def _seated(self, real: Game, viewer: int) -> Work:
        """A copy in which nothing is left of those who played until now, but a quote just made."""
        work = Work()
        game = work.playing = work.game
        copy(game, real)
        game.recording = game.pause_at_turns = game.answered = False
        game.pause, game.stop_at, game.past_halfway = Pause.NEVER, 0, True
        for seat, entrant in enumerate(self._job.pool):
            work.seating[seat] = self._own_entrant or entrant if seat == viewer else entrant
            sit_down(game, seat, self._setup.entrants[work.seating[seat]].hook_set)
            game.players[seat].signal = self.signal
            wipe(game.players[seat].pages)
        wake(game, all_seats(game.table))
        if viewer != NONE and game.step == Step.TRADE and game.table.rules.max_deals:
            game.talks.to_quote |= bit(viewer)
        return work

    def _watched(self, work: Work, play_games: Callable[[], T]) -> T:
        try:
            return watched(self._job, work, play_games)
        except HighBohnError:
            raise
        except Exception as error:
            cause = str(explain(error, self._job, work)).rpartition("\n")[0]  # no replay shows it
            recipe = self._job.entrants[work.seating[work.playing.table.decider]]
            check = shell_command("strategies", "check", recipe.argument)
            raise StrategyError(f"{cause}\nThat was in a playout. Try: {check}") from error


def counting(on_progress: OnProgress, task: str, most: int) -> Callable[[int], None]:
    """An `on_played` that shows the rollouts as the progress of a task."""
    done = 0

    def on_played(rollouts: int) -> None:
        nonlocal done
        done += rollouts
        on_progress(task, min(done / most, 1))

    return on_played


def answering(answer: int, holds: bool = False) -> Move:
    """The move that gives this answer to the pending decision.

    A pass on a purchase or a harvest that `holds` lasts until the seat's next turn. Otherwise the
    strategy might take the same chance a moment later.
    """

    def move(game: Game) -> None:
        game.answer, game.answered = answer, True
        is_window = game.table.decision in (Decision.BUY, Decision.HARVEST)
        if holds and is_window and answer in (PASS, WAIT):
            _go_without(game)

    return move


@cache
def _compiled_play() -> Callable[[Game], bool]:
    return native(play).run


def _go_without(game: Game) -> None:
    table, never_harvest = game.table, game.never_harvest
    seat = table.seats[table.decider]
    items = choices(table) if table.decision == Decision.BUY else 0
    seat.barred |= items
    if table.decision == Decision.HARVEST:
        game.never_harvest |= bit(seat.index)
    game.pause_at_turns, game.stop_at = True, bit(Step.LAST_CALL) | bit(Step.FINAL_HARVEST)
    _compiled_play()(game)
    while game.step == Step.PEEK and table.active != seat.index:
        _compiled_play()(game)
    game.pause_at_turns, game.stop_at, game.never_harvest = False, 0, never_harvest
    for item in bits(items):
        if item == THIRD_FIELD or not seat.buildings & cards_of_type(type_of(item)):
            seat.barred &= ~bit(item)
    wake(game, bit(seat.index))
    if game.step == Step.PEEK:
        open_window(game)


class _Hidden(Record):
    counts: Row[int] = row(MAX_KINDS)  # by bean


@rarely
def deal_afresh(game: Game, viewer: int, key: int) -> None:
    """Replace all that the viewer cannot see. What comes out depends on none of it.

    The cards of a proposed deal lie open, and so does the top card to one who is peeking.
    """
    table, me, hidden, stream = game.table, game.players[viewer], scratch(_Hidden), scratch(Stream)
    seed_streams(game, key)
    stream.state = derive(key, UNSEEN)
    is_peeking = table.decision == Decision.BURY and table.decider == viewer and table.deck_size > 0
    for bean in range(table.rules.kinds):
        hidden.counts[bean] = table.unseen[bean] - (is_peeking and bean == me.top_card)
    for seat in range(table.players):
        for place in range(table.seats[seat].hand_size):
            if seat == viewer or is_proposed(game, seat, place):
                hidden.counts[game.players[seat].hand.cards[place]] -= 1
    size = 0
    for bean in range(table.rules.kinds):
        size = shuffle_in(game, stream, size, bean, hidden.counts[bean])
    for seat in range(table.players):
        if seat != viewer:
            size = _deal_to_rival(game, seat, size)
    if is_peeking:
        game.deck[size] = me.top_card
    elif table.decision == Decision.BURY and size:
        game.players[table.decider].top_card = game.deck[size - 1]


def _deal_to_rival(game: Game, seat: int, size: int) -> int:
    """The rival's notes and quote go too, since they would tell of its old hand."""
    rival = game.players[seat]
    rival.hand.size = game.table.seats[seat].hand_size
    for place in range(rival.hand.size):
        if not is_proposed(game, seat, place):
            size -= 1
            rival.hand.cards[place] = game.deck[size]
    wipe(rival.pages)
    wipe(rival.quote)
    if game.step == Step.TRADE and game.table.rules.max_deals:
        game.talks.to_quote |= bit(seat)
    return size


def is_proposed(game: Game, seat: int, place: int) -> bool:
    """Whether this card of the seat's hand is part of the deal that awaits an answer."""
    talks, is_active = game.talks, seat == game.table.active
    if not talks.agreed or not (is_active or seat == talks.deal.partner):
        return False
    lot, terms = talks.deal.gives if is_active else talks.deal.takes, talks.terms[seat]
    first, second = source_of(terms, lot[0], NONE), source_of(terms, lot[1], lot[0])
    return IN_HAND + place == first or IN_HAND + place == second


class RolloutPolicy(Record):
    """Who plays every seat of the games that a hook imagines."""

    play: int  # the address of the engine's `play`
    hook_set: HookSet = link()


@rarely
def imagine(game: Game, table: Table, me: Player, policy: RolloutPolicy, key: int) -> None:
    """Set up a game that fits all that a hook can see: the table, and its own hand."""
    wipe(game)
    copy(game.table, table)
    for seat in range(table.players):
        game.players[seat].seat, game.players[seat].signal = seat, me.signal
        game.to_plant |= bit(seat) if table.seats[seat].aside_beans else 0
        sit_down(game, seat, policy.hook_set)
    copy(game.players[me.seat].hand, me.hand)
    deal_afresh(game, me.seat, key)
    _find_step(game)
    if table.decision == Decision.HARVEST or table.decision == Decision.BUY:
        _reopen_window(game)


def play_imagined(game: Game, policy: RolloutPolicy, answer: int, outcome: Outcome) -> None:
    """Give this answer, play to the end, and note how it ends for the seat that answered."""
    seat = game.table.decider
    game.answer, game.answered = answer, True
    call(policy.play, game)
    note_outcome(outcome, game, seat)


def _find_step(game: Game) -> None:
    """Where the game goes on follows from the table."""
    table = game.table
    game.past_halfway = game.room_sought = True
    game.planting_step = Step.PLANT_FROM_HAND if table.phase == 1 else Step.PLANT_SET_ASIDE
    if table.ending >= Ending.LAST_CALL:
        game.step = Step.FINAL_HARVEST if table.ending == Ending.LAST_CALL else Step.SCORE
    elif table.bean != NONE:
        game.step = Step.PLACE_BEAN
    elif table.phase == 2:
        game.step = Step.TRADE
        game.talks.to_quote = all_seats(table) if table.rules.max_deals else 0
        game.talks.partners = all_seats(table) & ~bit(table.active)
    else:
        game.step = game.planting_step if table.phase else Step.PEEK


def _reopen_window(game: Game) -> None:
    """Those before the decider in the order of play have had their chance."""
    table, window = game.table, game.window
    window.to_buy, seat = bit(table.decider), next_seat(table, table.decider)
    while seat != table.active:
        window.to_buy |= bit(seat)
        seat = next_seat(table, seat)
    window.to_harvest = window.to_buy & ~(
        bit(table.decider) if table.decision == Decision.BUY else 0
    )
