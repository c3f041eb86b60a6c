"""A position, which is a game that is moved by hand, and the way to and from a game in play.

The engine knows where play goes on by its step and its open window, and a position in its own way.
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from highbohn_sim.compiled import bit, copy, has
from highbohn_sim.errors import InputError
from highbohn_sim.game.engine.deck import add_to_hand, move_in_hand
from highbohn_sim.game.engine.fields import set_aside
from highbohn_sim.game.engine.game import Game, Step
from highbohn_sim.game.engine.table import Decision, Ending, Seat, Table, has_ability
from highbohn_sim.game.engine.turn import open_talks
from highbohn_sim.game.engine.windows import open_window
from highbohn_sim.game.positions.notation import Notation, Pick, PositionFile, require
from highbohn_sim.game.rules.tables import NONE, Ability

BANKS = {"bury": Ability.PEEK, "move": Ability.REORDER}  # by the verb of their move


def copy_of(game: Game) -> Game:
    other = Game()
    copy(other, game)
    other.table.rules = game.table.rules  # which keeps them alive
    return other


@dataclass
class Position:
    """The engine's game, and what the order of play would remember if it were running."""

    game: Game
    notation: Notation
    written: PositionFile | None = None  # what it was laid out from
    banks_used: set[int] = field(default_factory=set)  # abilities, in this turn
    # By seat: the places in its hand of the cards that it may still order.
    just_drawn: dict[int, range] = field(default_factory=dict)
    drawer: int | None = None  # in phase 4, if drawing has begun
    has_drawn: bool = False  # that seat
    # The seats whose one chance has not passed, in order.
    last_round: list[int] = field(default_factory=list)  # or in the last call before it
    last_chance: list[int] = field(default_factory=list)  # at a type that is closing
    # What the file left to chance. By seat: how many cards at the front of its hand were named.
    named: dict[int, int] = field(default_factory=dict)
    guessed_discards: Counter[int] = field(default_factory=Counter)
    guessed_at: int = 0  # exhaustions
    gaps: list[str] = field(default_factory=list)  # warnings of what a real game would have
    # What names its rules on a command line: as for `--rules`, and as for `--set`.
    source: str = "highbohn"
    settings: Sequence[str] = ()

    @property
    def table(self) -> Table:
        return self.game.table

    def seat(self, number: int) -> Seat:
        players = self.table.players
        require(1 <= number <= players, f"there is no seat {number} among {players} players")
        return self.table.seats[number - 1]

    def hand(self, seat: Seat) -> list[int]:
        return list(self.game.players[seat.index].hand.cards)[: seat.hand_size]

    def named_hand(self, seat: Seat) -> list[int]:
        return self.hand(seat)[: self.named.get(seat.index)]

    def note_taken(self, seat: Seat, cards: int) -> None:
        """These have left its named hand."""
        if seat.index in self.named:
            self.named[seat.index] -= cards

    def unknown_discards(self) -> Counter[int]:
        if self.table.exhausted != self.guessed_at:
            return Counter()
        return self.guessed_discards & Counter(dict(enumerate(self.table.discard)))

    def note_draw(self, seat: int, cards: int) -> None:
        size = self.table.seats[seat].hand_size
        self.just_drawn[seat] = range(size - cards, size)

    def clockwise(self) -> list[int]:
        """The seats' indices, from the active one."""
        table = self.table
        return [(table.active + step) % table.players for step in range(table.players)]

    def to_draw(self) -> list[int]:
        """The seats that have yet to draw in this turn, in order."""
        seats = self.clockwise() if self.table.rules.everyone_draws else [self.table.active]
        return seats if self.drawer is None else seats[seats.index(self.drawer) + self.has_drawn :]


_STEP_OF_PHASE = Step.START_TURN, Step.PLANT_FROM_HAND, Step.TRADE, Step.PLANT_SET_ASIDE, Step.DRAW


def position_of(playing: Game, notation: Notation) -> Position:
    """A copy, in which a bean that is about to be planted is back where it came from."""
    if playing.step == Step.OVER:
        raise InputError("The game is over, so there is no position to go on from.")
    if playing.window.payer or playing.window.namer:
        raise InputError("A position cannot stand in the middle of a purchase.")
    position = Position(copy_of(playing), notation)
    game, table = position.game, position.table
    game.recording = False
    if table.bean != NONE:
        _put_bean_back(game)
    if game.step == Step.START_TURN:
        table.phase = table.planted = 0
    elif table.phase <= 1 and not table.planted:
        position.banks_used, table.phase = _banks_used(playing), 1
    elif game.step in (Step.DRAW, Step.ORDER_DRAW):
        table.phase, position.drawer = 4, game.drawer
        if game.step == Step.ORDER_DRAW:
            position.has_drawn = True
            position.note_draw(game.drawer, game.players[game.drawer].drawn)
    _note_chances(position)
    return position


def _put_bean_back(game: Game) -> None:
    table, seat = game.table, game.table.seats[game.table.planter]
    if table.phase == 1:
        add_to_hand(game, seat, table.bean)
        move_in_hand(game.players[seat.index].hand, seat.hand_size - 1, 0)
        table.unseen[table.bean] += 1
        table.unseen_total += 1
        table.planted -= 1
    else:
        set_aside(seat, table.bean, not table.may_store)
        game.to_plant |= bit(seat.index)
    table.bean = NONE


def _banks_used(game: Game) -> set[int]:
    table = game.table
    used: set[int] = set(BANKS.values()) if table.phase else set()
    if game.step == Step.REORDER and not (game.answered and table.decision == Decision.BURY):
        used.add(Ability.PEEK)
    return {ability for ability in used if has_ability(table.seats[table.active], ability)}


def _note_chances(position: Position) -> None:
    table, window = position.table, position.game.window
    waiting = window.to_harvest | window.to_buy
    if table.closing:
        position.last_chance = [seat for seat in position.clockwise() if has(waiting, seat)]
        waiting = window.interrupted_harvest | window.interrupted_buy
    if position.game.step == Step.LAST_CALL:
        table.ending, position.last_round = Ending.LAST_CALL, position.clockwise()
    elif table.ending >= Ending.LAST_CALL:
        position.last_round = [seat for seat in position.clockwise() if has(waiting, seat)]


def game_of(position: Position) -> Game:
    """A copy that plays on once its seats are taken. Everyone who may still act will be asked."""
    game = copy_of(position.game)
    table, window = game.table, game.window
    window.harvest_waits = window.buy_waits = game.never_harvest = 0
    game.step = _STEP_OF_PHASE[table.phase]
    open_window(game)
    if table.ending >= Ending.LAST_CALL:
        game.step = Step.FINAL_HARVEST if table.ending == Ending.LAST_CALL else Step.SCORE
        window.to_harvest = window.to_buy = sum(map(bit, position.last_round))
    elif table.phase == 1 and not table.planted and Ability.REORDER not in position.banks_used:
        game.step = Step.REORDER if Ability.PEEK in position.banks_used else Step.PEEK
        table.phase = 0
    elif table.phase == 2:
        open_talks(game)
    elif table.phase == 4:
        game.drawer = table.active if position.drawer is None else position.drawer
        if position.has_drawn:
            game.step = Step.ORDER_DRAW
            game.last_draw = len(position.just_drawn.get(game.drawer, ()))
            game.players[game.drawer].drawn = game.last_draw
    if table.closing:
        window.interrupted_harvest, window.interrupted_buy = window.to_harvest, window.to_buy
        window.to_harvest = window.to_buy = sum(map(bit, position.last_chance))
    return game


class Guesses:
    """Shuffles the unknown discards in with all else that one seat cannot see.

    `held` lists, by seat, the cards that a rival is known to have in its hand.
    """

    def __init__(
        self, position: Position, viewer: Seat, held: Mapping[int, Sequence[Pick]]
    ) -> None:
        table, beans = position.table, position.notation.names.beans
        self._held, self._discards = held, position.unknown_discards()
        self._rivals = [seat for seat in range(table.players) if seat != viewer.index]
        self._own = Counter(position.hand(viewer))
        pool = Counter(dict(enumerate(table.unseen))) - self._own + self._discards
        for seat, picks in held.items():
            size = table.seats[seat].hand_size
            fits = len(picks) <= size and all((pick.place or 0) < size for pick in picks)
            has = f"only {size}" if size else "none. Give its hand_size"
            require(fits, f"seat {seat + 1} has too few cards in its hand: {has}")
            for pick in picks:
                lack = f"seat {seat + 1} cannot hold that {beans[pick.bean]}"
                require(pool[pick.bean], f"{lack}, since all others are in sight")
                pool[pick.bean] -= 1
        self._pool = sorted(pool.elements())

    def __bool__(self) -> bool:
        """Whether it deals otherwise than the engine."""
        return bool(self._discards) or any(self._held.values())

    def __call__(self, game: Game, key: int) -> None:
        table, chance, pool = game.table, random.Random(key), self._pool.copy()
        chance.shuffle(pool)
        unseen = self._own.copy()
        for seat in self._rivals:
            picks, size = self._held.get(seat, ()), table.seats[seat].hand_size
            hand = [pool.pop() for _ in range(size - len(picks))]
            for pick in (pick for pick in picks if pick.place is None):
                hand.insert(chance.randint(0, len(hand)), pick.bean)
            for place, bean in sorted((p.place, p.bean) for p in picks if p.place is not None):
                hand.insert(place, bean)
            game.players[seat].hand.cards.array[:size] = hand
            unseen.update(hand)
        deck, discards = pool[: table.deck_size], Counter(pool[table.deck_size :])
        game.deck.array[: table.deck_size] = deck
        unseen.update(deck)
        for bean in range(table.rules.kinds):
            table.unseen[bean] = unseen[bean]
            table.discard[bean] += discards[bean] - self._discards[bean]
