"""Counting the points of a deal. The quote and the last word on a deal use the same count."""

from highbohn_sim.compiled import bit
from highbohn_sim.players.beginner.fields import is_in_front, ripe_fields
from highbohn_sim.players.beginner.params import Params
from highbohn_sim.players.beginner.thumb_rules import GROWN, NEW, SPARE, Rule
from highbohn_sim.strategy import (
    NONE,
    Memory,
    Player,
    Seat,
    Table,
    beans_pay,
    bits,
    count_bits,
    first,
    grows,
    in_hand,
    my_seat,
    on_offer,
    rivals_growing,
)

POINT = 0.125  # thalers, which makes its quotes about as large as other players'
TURNED_UP, IN_STORE = -1, -2  # in place of a card's place in the hand
NO_CARD = 10**6


def _is_known(seat: Seat, bean: int) -> bool:
    """Whether the seat grows the bean or has traded for it. Any other is a new kind."""
    return seat.growing[bean] | seat.aside[bean] != 0


def _earns(table: Table, seat: Seat, bean: int, more: int) -> bool:
    """Whether so many more beans raise what its field pays, with those that are set aside."""
    size = seat.aside[bean] + (
        seat.fields[first(seat.growing[bean])].size if grows(seat, bean) else 0
    )
    return beans_pay(table, seat, bean, size + more) > beans_pay(table, seat, bean, size)


def _has_free_field(seat: Seat, bean: int) -> bool:
    waiting = 0
    for other in bits(seat.aside_beans):
        waiting += not seat.growing[other] | seat.reserved_for[other]
    return seat.reserved_for[bean] != 0 or count_bits(seat.empty & ~seat.reserved) > waiting


def _is_turned_up(table: Table, bean: int) -> bool:
    found = False
    for place in range(table.turned_up_count):
        found |= table.turned_up[place] == bean
    return found


def _is_late(table: Table, cards: int) -> bool:
    return table.exhausted >= table.rules.exhaustions - 1 and table.deck_size < cards


def worth_of(table: Table, me: Player, params: Params, bean: int) -> int:
    """What getting this bean counts."""
    seat, points, also, count = my_seat(table, me), params.points, params.also, params.count
    cards, is_known = table.rules.beans[bean].count, _is_known(seat, bean)
    earns = is_known and _earns(table, seat, bean, 1)
    total = points[Rule.RARE_BEANS] * (cards <= count[Rule.RARE_BEANS])
    total += points[Rule.VERY_RARE] * (cards <= count[Rule.VERY_RARE])
    total += points[Rule.OWN_TURN] * (me.seat == table.active)
    total += also[Rule.THE_END] * (_is_late(table, count[Rule.THE_END]) > earns)
    if on_offer(table, seat) & table.rules.beans[bean].buys:
        total += points[Rule.BUILDING_BEAN]
    if not is_known:
        return total + _new_kind(table, me, params, bean)
    total += points[Rule.TWO_SHORT] * (_earns(table, seat, bean, 2) > earns)
    total += points[Rule.FULL_FIELD] * (seat.growing[bean] & seat.full != 0)
    total += points[Rule.LASTING_CROP] * (in_hand(me, bean) > 0)
    return total + GROWN + points[Rule.CROPS] + also[Rule.CROPS] * earns


def _new_kind(table: Table, me: Player, params: Params, bean: int) -> int:
    seat, points, also = my_seat(table, me), params.points, params.also
    total = NEW + points[Rule.ANY_NEW_KIND] + also[Rule.WELCOME] * _has_free_field(seat, bean)
    total += points[Rule.WELCOME] * is_in_front(me, bean, params.count[Rule.WELCOME])
    total += also[Rule.OWN_TURN] * (me.seat == table.active and _is_turned_up(table, bean))
    if points[Rule.RIPE_FIELD] and ripe_fields(table, seat, 1):
        total += points[Rule.RIPE_FIELD]
    total += points[Rule.LONE_BEAN] * (seat.lone != 0)
    total += points[Rule.HELD_TWICE] * (in_hand(me, bean) > 1)
    return total + points[Rule.NOBODY_GROWS] * (not rivals_growing(table, me, bean))


def cost_of(table: Table, me: Player, params: Params, bean: int, place: int) -> int:
    """What giving the card at this place costs."""
    seat, points, also, count = my_seat(table, me), params.points, params.also, params.count
    is_new, active = not _is_known(seat, bean), table.seats[table.active]
    is_homeless = is_new and not _has_free_field(seat, bean)
    total = SPARE if is_new else worth_of(table, me, params, bean)
    if is_new and table.rules.beans[bean].count <= count[Rule.RARE_BEANS]:
        total += also[Rule.RARE_BEANS]
    if me.seat == table.active:
        total += points[Rule.SOUGHT_AFTER] * (rivals_growing(table, me, bean) > 0)
    elif grows(active, bean):
        total += points[Rule.SELL_DEARLY] + also[Rule.SELL_DEARLY]
        total += points[Rule.RIVAL_EARNS] * _earns(table, active, bean, 1)
    else:
        total += points[Rule.SELL_DEARLY]
    if place == TURNED_UP:
        total += points[Rule.TURNED_UP] * is_homeless
        total += also[Rule.TURNED_UP] * (in_hand(me, bean) > 0)
    elif place != IN_STORE:
        total += points[Rule.HAND_CARDS] + also[Rule.HAND_CARDS] * (place >= count[Rule.HAND_CARDS])
        total += points[Rule.FRONT_BURDEN] * (is_homeless and not place)
        total += points[Rule.CROP_IN_HAND] * (not is_new)
        total += points[Rule.PAIR_IN_HAND] * (in_hand(me, bean) > 1)
        total += points[Rule.THE_END] * _is_late(table, count[Rule.THE_END])
    return total


def _taken_off(table: Table, me: Player, params: Params, partner: int) -> int:
    is_ahead = table.seats[partner].building_count > my_seat(table, me).building_count
    off_turn = params.points[Rule.RIVALS_TURN] * (me.seat != table.active)
    return off_turn + params.points[Rule.BIG_BUILDER] * is_ahead


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    seat, terms = my_seat(table, me), me.quote
    for bean in range(table.rules.kinds):
        terms.worth[bean] = POINT * worth_of(table, me, params, bean)
    for place in range(me.hand.size):
        terms.hand[place] = POINT * cost_of(table, me, params, me.hand.cards[place], place)
    for place in range(table.turned_up_count if me.seat == table.active else 0):
        bean = table.turned_up[place]
        terms.turned_up[place] = POINT * cost_of(table, me, params, bean, TURNED_UP)
    for place in range(seat.stored):
        terms.store[place] = POINT * cost_of(table, me, params, seat.store[place], IN_STORE)
    for partner in range(table.players):
        terms.margin[partner] = POINT * (_taken_off(table, me, params, partner) + 0.5)


def points_got(table: Table, me: Player, params: Params) -> int:
    """What the beans that `me.offer` brings count."""
    total = -_taken_off(table, me, params, me.offer.partner)
    for place in range(2):
        if me.offer.gets[place] != NONE:
            total += worth_of(table, me, params, me.offer.gets[place])
    return total


def points_given(table: Table, me: Player, params: Params) -> int:
    one, other = me.offer.gives[0], me.offer.gives[1]
    if other == NONE or one == other:
        return _cheapest(table, me, params, one, other != NONE)
    return _cheapest(table, me, params, one, False) + _cheapest(table, me, params, other, False)


def _cheapest(table: Table, me: Player, params: Params, bean: int, both: bool) -> int:
    """What its cheapest card of this bean costs, or its two cheapest."""
    seat, least, second = my_seat(table, me), NO_CARD, NO_CARD
    turned_up = table.turned_up_count if me.seat == table.active else 0
    for card in range(me.hand.size + turned_up + seat.stored):
        if card < me.hand.size:
            found, place = me.hand.cards[card], card
        elif card < me.hand.size + turned_up:
            found, place = table.turned_up[card - me.hand.size], TURNED_UP
        else:
            found, place = seat.store[card - me.hand.size - turned_up], IN_STORE
        if found == bean:
            cost = cost_of(table, me, params, bean, place)
            least, second = min(least, cost), min(max(least, cost), second)
    return 0 if bean == NONE else least + second * both


def accept(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    given = got = new = 0
    for place in range(2):
        given |= bit(me.offer.gives[place] + 1) >> 1  # NONE drops out
        got |= bit(me.offer.gets[place] + 1) >> 1
    for bean in bits(got):
        new += not _is_known(my_seat(table, me), bean)
    is_refused = params.follows[Rule.NO_SAME_BEAN] and given & got != 0
    is_refused |= params.follows[Rule.NO_TWO_NEW] and new > 1
    is_refused |= params.follows[Rule.NO_GIFTS] and not got and me.seat != table.active
    if params.follows[Rule.TWO_FOR_ONE] and me.offer.gives[1] != NONE:
        is_refused |= not _earns(table, my_seat(table, me), me.offer.gets[0], 1)
    return not is_refused and points_got(table, me, params) > points_given(table, me, params)
