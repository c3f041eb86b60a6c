"""What a triggered effect does: one function for each value of a card's `do`.

Each returns whether it changed anything, since only then does it count towards a limit.
"""

from highbohn_sim.compiled import Record, Row, bit, lowest_bit, rarely
from highbohn_sim.game.engine.chance import random_below
from highbohn_sim.game.engine.deck import add_to_hand, draw_card, exhaust, take_from_hand
from highbohn_sim.game.engine.events import EventKind, record
from highbohn_sim.game.engine.game import Game, Step
from highbohn_sim.game.engine.points import is_scored_last
from highbohn_sim.game.engine.table import Seat, Table
from highbohn_sim.game.engine.thalers import change_purse, gain, gain_locked
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.game.rules.tables import NONE, Action, Effect, When


class Moment(Record):
    """Something that a player has just done."""

    when: int
    actor: int
    actors: int  # a set of seats, since both sides make a trade
    beans: int  # the set of beans that it concerns
    thalers: int  # a harvest's yield, or the price paid
    card: int  # that was bought

    # A harvest.
    field: int
    size: int
    shuffles: int  # of the game so far; after one more, the field's discards are gone
    hosts: int  # its discarded cards of the field's own kind...
    guests: int  # ...and of its guest's
    keepable: int  # how many more may stay in the field
    kept: int
    coins: int  # the set of a stew's thalers that are still the harvester's


@rarely
def act(
    game: Game, owner: Seat, seat: Seat, card: int, effect: Effect, amount: int, moment: Moment
) -> bool:
    """Carry out the effect of the owner's card for one `seat` that it befalls."""
    action = effect.action
    if action == Action.CLOSE_TYPE:
        game.window.namer = bit(seat.index)
        return False
    if action == Action.SCORE:
        return not is_scored_last(effect) and _score(game, seat, card, amount)
    for done in range(amount):
        if not _act_once(game, owner, seat, card, action, moment):
            return done > 0
    return amount > 0 and not (action == Action.TAKE and _is_own_stew(seat, moment))


def _act_once(game: Game, owner: Seat, seat: Seat, card: int, action: int, moment: Moment) -> bool:
    if game.is_sketch and action in (Action.DRAW, Action.DISCARD, Action.STEAL):
        return not game.table.ending and _imagine(owner, seat, action)
    if action == Action.DRAW:
        return _draw(game, seat, card)
    if action == Action.PAY:
        return _pay(game, seat, card)
    if action == Action.DISCARD:
        return _discard(game, seat, card)
    if action == Action.STEAL:
        return _steal(game, owner, seat, card)
    if action == Action.KEEP:
        return _keep(game, seat, card, moment)
    return action == Action.TAKE and _take(game, seat, card, moment)


def _imagine(owner: Seat, seat: Seat, action: int) -> bool:
    """A sketch has no deck and no real hands, so it only counts the cards."""
    if action != Action.DRAW and seat.hand_size + seat.imagined <= 0:
        return False
    seat.imagined += 1 if action == Action.DRAW else -1
    owner.imagined += action == Action.STEAL
    return True


def _take(game: Game, seat: Seat, card: int, moment: Moment) -> bool:
    if moment.when != When.HARVEST:
        return _take_discard(game, seat, card)
    if moment.beans:
        return _take_from_field(game, seat, card, moment)
    return _take_from_stew(game, seat, card, moment)


def _score(game: Game, seat: Seat, card: int, points: int) -> bool:
    if points:
        seat.extra += points
        record(game, EventKind.POINTS, seat.index, card, points)
    return points != 0


def _draw(game: Game, seat: Seat, card: int) -> bool:
    if not game.table.deck_size:
        return False
    draw_card(game, seat, card)
    if not game.table.deck_size:
        exhaust(game)
    _ask_for_new_quote(game, seat)
    return True


def _pay(game: Game, seat: Seat, card: int) -> bool:
    bean = _most_of(game.table, seat.thalers)
    if bean != NONE:
        change_purse(game.table, seat, bean, -1)
        record(game, EventKind.FORFEIT, seat.index, card, bean)
    return bean != NONE


def _discard(game: Game, seat: Seat, card: int) -> bool:
    if not seat.hand_size:
        return False
    bean = _lose_card(game, seat, seat.hand_size - 1)
    game.table.discard[bean] += 1
    record(game, EventKind.DISCARD, seat.index, card, bean)
    return True


def _steal(game: Game, thief: Seat, victim: Seat, card: int) -> bool:
    if thief.index == victim.index or not victim.hand_size:
        return False
    place = random_below(game.thefts, victim.hand_size)
    bean = _lose_card(game, victim, place)
    add_to_hand(game, thief, bean)
    game.table.unseen[bean] += 1  # nobody else has seen it
    game.table.unseen_total += 1
    game.results[victim.index].robbed += 1
    _ask_for_new_quote(game, thief)
    record(game, EventKind.STEAL, thief.index, card, bean, victim.index + MAX_PLAYERS * place)
    return True


def _lose_card(game: Game, seat: Seat, place: int) -> int:
    game.held_before -= seat.index == game.drawer and place < game.held_before
    _ask_for_new_quote(game, seat)
    return take_from_hand(game, seat, place)


def _ask_for_new_quote(game: Game, seat: Seat) -> None:
    if game.step == Step.TRADE and game.table.rules.max_deals:
        game.talks.to_quote |= bit(seat.index)


def _keep(game: Game, seat: Seat, card: int, moment: Moment) -> bool:
    if not (moment.keepable and moment.hosts) or moment.shuffles != game.shuffles:
        return False
    bean = seat.fields[moment.field].bean
    game.table.discard[bean] -= 1
    moment.hosts, moment.keepable = moment.hosts - 1, moment.keepable - 1
    moment.kept += 1
    record(game, EventKind.KEEP, seat.index, card, bean, moment.field)
    return True


def _take_discard(game: Game, seat: Seat, card: int) -> bool:
    bean = _most_of(game.table, game.table.discard)
    if bean != NONE:
        gain(game, seat, bean, 1)
        record(game, EventKind.TAKE, seat.index, card, bean)
    return bean != NONE


def _take_from_field(game: Game, seat: Seat, card: int, moment: Moment) -> bool:
    if not moment.hosts + moment.guests or moment.shuffles != game.shuffles:
        return False
    plot = game.table.seats[moment.actor].fields[moment.field]
    is_guest = moment.guests > 0 and (game.table.rules.guests_pay_first or not moment.hosts)
    moment.guests, moment.hosts = moment.guests - is_guest, moment.hosts - (not is_guest)
    bean = plot.guest if is_guest else plot.bean
    gain(game, seat, bean, 1)
    record(game, EventKind.TOLL, seat.index, moment.actor, card, bean)
    return True


def _take_from_stew(game: Game, seat: Seat, card: int, moment: Moment) -> bool:
    if not moment.coins:
        return False
    bean = lowest_bit(moment.coins)
    moment.coins &= ~bit(bean)
    gain_locked(game.table.seats[moment.actor], bean, -1)
    gain_locked(seat, bean, 1)
    record(game, EventKind.TOLL, seat.index, moment.actor, card, bean)
    return True


def _is_own_stew(seat: Seat, moment: Moment) -> bool:
    """A thaler that is taken from there was the seat's already."""
    return moment.when == When.HARVEST and not moment.beans and seat.index == moment.actor


def _most_of(table: Table, counts: Row[int]) -> int:
    """The bean with the highest count, and among equals the commonest. NONE if all are 0."""
    best, most = NONE, 0
    for bean in range(table.rules.kinds):
        if counts[bean] > most:
            best, most = bean, counts[bean]
    return best
