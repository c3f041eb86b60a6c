"""Games played out in a player's head, from the public table and the player's own hand."""

from highbohn_sim.compiled import Record, bit, call, copy, link, rarely, scratch, wipe
from highbohn_sim.engine.chance import Stream, derive, random_below
from highbohn_sim.engine.game import Game, Step
from highbohn_sim.engine.player import HookSet, Player
from highbohn_sim.engine.setup import seed_streams, sit_down
from highbohn_sim.engine.table import Decision, Ending, Table, all_seats, next_seat
from highbohn_sim.rules.tables import NONE

UNSEEN = 5  # the label of the random stream that deals the unseen cards


class PlayoutSetup(Record):
    play: int  # the address of the engine's `play`
    hook_set: HookSet = link()  # plays every seat


@rarely
def imagine(game: Game, table: Table, me: Player, playout_setup: PlayoutSetup, key: int) -> None:
    """Set up one game that fits all that I know. Fresh streams keep the shuffles secret."""
    wipe(game)
    copy(game.table, table)
    seed_streams(game, key)
    for seat in range(table.players):
        game.players[seat].seat, game.players[seat].signal = seat, me.signal
        game.to_plant |= bit(seat) if table.seats[seat].aside_beans else 0
        sit_down(game, seat, playout_setup.hook_set)
    _deal_unseen(game, me, key)
    _find_step(game)
    if table.decision == Decision.HARVEST or table.decision == Decision.BUY:
        _reopen_window(game)


def play_out(game: Game, playout_setup: PlayoutSetup, answer: int) -> None:
    """Give this answer to the pending decision, and play to the end."""
    game.answer, game.answered = answer, True
    call(playout_setup.play, game)


def _deal_unseen(game: Game, me: Player, key: int) -> None:
    table, stream, size = game.table, scratch(Stream), 0
    stream.state = derive(key, UNSEEN)
    copy(game.players[me.seat].hand, me.hand)
    for bean in range(table.rules.kinds):
        count = table.unseen[bean]
        for place in range(me.hand.size):
            count -= me.hand.cards[place] == bean
        for _ in range(count):
            place = random_below(stream, size + 1)
            game.deck[size] = game.deck[place]
            game.deck[place] = bean
            size += 1
    for seat in range(table.players):
        hand = game.players[seat].hand
        while hand.size < table.seats[seat].hand_size:
            size -= 1
            hand.cards[hand.size] = game.deck[size]
            hand.size += 1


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
