"""The deck, the discard pile and the hands."""

from highbohn_sim.compiled import inline, rarely, scratch
from highbohn_sim.game.engine.chance import Stream, derive, random_below
from highbohn_sim.game.engine.events import EventKind, count_use, record
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.player import Hand
from highbohn_sim.game.engine.table import Ending, Seat, Table
from highbohn_sim.game.rules.tables import Ability


@rarely
def reshuffle(game: Game) -> None:
    """Shuffle the discard pile into a new deck, on a random stream of its own."""
    table, stream = game.table, scratch(Stream)
    stream.state = derive(game.shuffle_key, table.exhausted)
    size = 0
    for bean in range(table.rules.kinds):
        size = shuffle_in(game, stream, size, bean, table.discard[bean])
        table.unseen[bean] += table.discard[bean]
        table.discard[bean] = 0
    table.deck_size = table.full_deck = size
    table.unseen_total += size
    game.shuffles += 1
    if game.recording:
        record(game, EventKind.SHUFFLE, 0)
        for place in range(size):
            record(game, EventKind.DECK_CARD, 0, game.deck[size - 1 - place])


def shuffle_in(game: Game, stream: Stream, size: int, bean: int, count: int) -> int:
    """Add cards at random places to a shuffled deck of `size`, and return its new size."""
    for top in range(size, size + count):
        place = random_below(stream, top + 1)
        game.deck[top] = game.deck[place]
        game.deck[place] = bean
    return size + count


def take_top_card(game: Game) -> int:
    game.table.deck_size -= 1
    return game.deck[game.table.deck_size]


@rarely
def exhaust(game: Game) -> bool:
    """The deck's last card is gone. Return whether the discards have made a new one."""
    table = game.table
    table.exhausted += 1
    is_final = table.exhausted >= table.rules.exhaustions or not _discard_size(table)
    record(game, EventKind.EXHAUSTED, 0, table.exhausted, is_final or table.last_turn > 0)
    if is_final and not table.rules.equal_turns:
        table.ending = Ending.LAST_TURN
        return False
    if is_final:
        table.last_turn = table.turn + table.players - 1 - table.active
    return refill(game)


@rarely
def refill(game: Game) -> bool:
    """Make a new deck if there are discards, and return whether there were."""
    has_discards = _discard_size(game.table) > 0
    if has_discards:
        reshuffle(game)
    return has_discards


def _discard_size(table: Table) -> int:
    size = 0
    for count in table.discard:
        size += count
    return size


def reveal(table: Table, bean: int) -> None:
    table.unseen[bean] -= 1
    table.unseen_total -= 1


def draw_card(game: Game, seat: Seat, cause: int) -> None:
    """To the back of the hand. `cause` is the card whose effect this is, or NONE."""
    bean = take_top_card(game)
    add_to_hand(game, seat, bean)
    record(game, EventKind.DRAW, seat.index, bean, cause)


def add_to_hand(game: Game, seat: Seat, bean: int) -> None:
    hand = game.players[seat.index].hand
    hand.cards[hand.size] = bean
    hand.size += 1
    seat.hand_size = hand.size


@inline
def take_from_hand(game: Game, seat: Seat, place: int) -> int:
    hand = game.players[seat.index].hand
    bean = hand.cards[place]
    hand.size -= 1
    seat.hand_size = hand.size
    for behind in range(place, hand.size):
        hand.cards[behind] = hand.cards[behind + 1]
    reveal(game.table, bean)
    return bean


@rarely
def move_in_hand(hand: Hand, source: int, target: int) -> None:
    bean, step = hand.cards[source], 1 if target > source else -1
    while source != target:
        hand.cards[source] = hand.cards[source + step]
        source += step
    hand.cards[target] = bean


@rarely
def peek(game: Game, seat: Seat, bury: bool) -> None:
    """Look at the top card, and leave it or put it at the bottom."""
    top = game.table.deck_size - 1
    bean = game.deck[top]
    record(game, EventKind.PEEK, seat.index, bean, bury)
    if bury:
        for place in range(top):
            game.deck[top - place] = game.deck[top - place - 1]
        game.deck[0] = bean
        count_use(game, seat, seat.card_with[Ability.PEEK])


@rarely
def reorder(game: Game, seat: Seat, source: int, target: int) -> None:
    if source != target:
        move_in_hand(game.players[seat.index].hand, source, target)
        record(game, EventKind.REORDER, seat.index, source, target)
        count_use(game, seat, seat.card_with[Ability.REORDER])
