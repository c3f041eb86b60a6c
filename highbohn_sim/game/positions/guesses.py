"""Dealing afresh where a position says less than a game does, or a proposed trade says more."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Seat
from highbohn_sim.game.positions.notation import Pick, require
from highbohn_sim.game.positions.position import Position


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
