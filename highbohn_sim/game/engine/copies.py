"""Copies of a game in which all that one seat cannot see is dealt afresh."""

from highbohn_sim.compiled import Record, Row, bit, call, copy, link, rarely, row, scratch, wipe
from highbohn_sim.game.engine.broker import source_of
from highbohn_sim.game.engine.chance import Stream, derive
from highbohn_sim.game.engine.deck import shuffle_in
from highbohn_sim.game.engine.game import Game, Step
from highbohn_sim.game.engine.player import HookSet, Player
from highbohn_sim.game.engine.setup import seed_streams, sit_down
from highbohn_sim.game.engine.table import Decision, Ending, Table, all_seats, next_seat
from highbohn_sim.game.engine.trading import IN_HAND
from highbohn_sim.game.rules.limits import MAX_KINDS
from highbohn_sim.game.rules.tables import NONE

UNSEEN = 5  # the label of the random stream that deals the unseen cards


class PlayoutSetup(Record):
    play: int  # the address of the engine's `play`
    hook_set: HookSet = link()  # plays every seat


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
    talks, is_active = game.talks, seat == game.table.active
    if not talks.agreed or not (is_active or seat == talks.deal.partner):
        return False
    lot, terms = talks.deal.gives if is_active else talks.deal.takes, talks.terms[seat]
    first, second = source_of(terms, lot[0], NONE), source_of(terms, lot[1], lot[0])
    return IN_HAND + place == first or IN_HAND + place == second


@rarely
def imagine(game: Game, table: Table, me: Player, playout_setup: PlayoutSetup, key: int) -> None:
    """Set up one game that fits my view of it: the table, and my own hand."""
    wipe(game)
    copy(game.table, table)
    for seat in range(table.players):
        game.players[seat].seat, game.players[seat].signal = seat, me.signal
        game.to_plant |= bit(seat) if table.seats[seat].aside_beans else 0
        sit_down(game, seat, playout_setup.hook_set)
    copy(game.players[me.seat].hand, me.hand)
    deal_afresh(game, me.seat, key)
    _find_step(game)
    if table.decision == Decision.HARVEST or table.decision == Decision.BUY:
        _reopen_window(game)


def play_out(game: Game, playout_setup: PlayoutSetup, answer: int) -> None:
    """Give this answer to the pending decision, and play to the end."""
    game.answer, game.answered = answer, True
    call(playout_setup.play, game)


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
