"""Checking a player's answer and carrying it out."""

from highbohn_sim.compiled import bit, has, inline, rarely
from highbohn_sim.game.engine.answers import (
    AS_STEW,
    HARVEST_FIRST,
    PASS,
    PLACES,
    STORE,
    WAIT,
    Fault,
)
from highbohn_sim.game.engine.broker import take_quote, veto
from highbohn_sim.game.engine.deck import move_in_hand, peek, reorder
from highbohn_sim.game.engine.events import LOT, EventKind, record
from highbohn_sim.game.engine.fields import plant, store
from highbohn_sim.game.engine.game import Game, Step
from highbohn_sim.game.engine.harvest import harvest
from highbohn_sim.game.engine.market import buy, name_type, pay
from highbohn_sim.game.engine.table import Decision, Seat
from highbohn_sim.game.engine.turn import (
    finish_planting,
    pick_up_front_card,
    pick_up_set_aside,
    start_phase,
    start_trading,
)
from highbohn_sim.game.rules.limits import MAX_KINDS


@inline
def apply(game: Game, answer: int) -> int:
    """Carry out the answer to the pending decision, or return the rule against it."""
    table = game.table
    decision, seat = table.decision, table.seats[table.decider]
    if decision == Decision.QUOTE:
        return take_quote(game, seat.index)
    if decision == Decision.PLACE:
        return place(game, seat, answer)
    if decision == Decision.HARVEST:
        return _harvest_or_pass(game, seat, answer)
    if decision == Decision.BUY:
        return _buy_or_pass(game, seat, answer)
    if decision == Decision.MAKE_ROOM:
        return harvest(game, seat, answer)
    if decision == Decision.PLANT_MORE:
        return _plant_more(game, seat, answer)
    if decision == Decision.NEXT_BEAN:
        if not (0 <= answer < MAX_KINDS and has(seat.aside_beans, answer)):
            return Fault.NOT_SET_ASIDE
        pick_up_set_aside(game, seat, answer)
        return Fault.NONE
    return _apply_rare(game, seat, answer)


@inline
def place(game: Game, seat: Seat, answer: int) -> int:
    """Put the bean that is being planted where the answer says."""
    table = game.table
    if answer >= HARVEST_FIRST:
        return harvest(game, seat, answer - HARVEST_FIRST)
    if answer == STORE:
        fault = store(game, seat, table.bean, not table.may_store)
    else:
        is_stew = answer >= AS_STEW
        fault = plant(game, seat, table.bean, answer - AS_STEW if is_stew else answer, is_stew)
    if not fault:
        finish_planting(game, seat, answer != STORE)
    return fault


def _harvest_or_pass(game: Game, seat: Seat, answer: int) -> int:
    window, me = game.window, bit(seat.index)
    if answer != PASS and answer != WAIT:
        window.to_buy |= me
        return harvest(game, seat, answer)
    window.to_harvest &= ~me
    window.harvest_waits |= me if answer == WAIT else 0
    return Fault.NONE


def _buy_or_pass(game: Game, seat: Seat, answer: int) -> int:
    window, me = game.window, bit(seat.index)
    if answer != PASS and answer != WAIT:
        window.to_harvest |= me & ~game.never_harvest  # the new ability may be worth a harvest
        return buy(game, seat, answer)
    window.to_buy &= ~me
    window.buy_waits |= me if answer == WAIT else 0
    return Fault.NONE


def _plant_more(game: Game, seat: Seat, answer: int) -> int:
    if answer == 1:
        pick_up_front_card(game, seat)
    elif answer == 0:
        start_trading(game)
    else:
        return Fault.NOT_YES_OR_NO
    return Fault.NONE


@rarely
def _apply_rare(game: Game, seat: Seat, answer: int) -> int:
    decision = game.table.decision
    if decision == Decision.PAY:
        return pay(game, seat, answer)
    if decision == Decision.NAME_TYPE:
        return name_type(game, seat, answer)
    if decision == Decision.REORDER:
        return _reorder_or_pass(game, seat, answer)
    if decision == Decision.ORDER_DRAW:
        return _keep_next(game, seat, answer)
    if answer != 0 and answer != 1:
        return Fault.NOT_YES_OR_NO
    if decision == Decision.BURY:
        peek(game, seat, answer == 1)
    elif answer:
        game.talks.to_accept &= ~bit(seat.index)
    else:
        offer = game.players[seat.index].offer
        gives = offer.gives[0] + 1 + LOT * (offer.gives[1] + 1)
        gets = offer.gets[0] + 1 + LOT * (offer.gets[1] + 1)
        record(game, EventKind.VETO, seat.index, offer.partner, gives, gets)
        seat.vetoes += 1
        veto(game.talks)
    return Fault.NONE


def _reorder_or_pass(game: Game, seat: Seat, answer: int) -> int:
    if answer != PASS:
        source, target = answer // PLACES, answer % PLACES
        if answer < 0 or source >= seat.hand_size or target >= seat.hand_size:
            return Fault.NO_SUCH_CARD
        reorder(game, seat, source, target)
    start_phase(game, 1, Step.PLANT_FROM_HAND)
    return Fault.NONE


def _keep_next(game: Game, seat: Seat, place: int) -> int:
    """Of the drawn cards that are still loose, the one at `place` joins the hand next."""
    player = game.players[seat.index]
    first_loose = seat.hand_size - player.drawn
    if not first_loose <= place < seat.hand_size:
        return Fault.NO_SUCH_CARD
    for passed in range(first_loose, place):
        game.draw_changed |= player.hand.cards[passed] != player.hand.cards[place]
    move_in_hand(player.hand, place, first_loose)
    player.drawn -= 1
    return Fault.NONE
