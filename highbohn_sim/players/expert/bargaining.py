"""Quotes and vetoes. A figure is a difference of values, plus the greed that it has learned."""

from highbohn_sim.compiled import Record, Row, copy, rarely, row, scratch
from highbohn_sim.engine.deck import take_from_hand
from highbohn_sim.engine.fields import add_bean, set_aside
from highbohn_sim.learn.features import Moment
from highbohn_sim.learn.network import Sums
from highbohn_sim.players.expert.greed import (
    Figure,
    Talk,
    greed_for_card,
    greed_for_deal,
    greed_for_partner,
    note_deal,
    size_up,
)
from highbohn_sim.players.expert.notes import Memory
from highbohn_sim.players.expert.params import Params
from highbohn_sim.players.expert.planting import finish
from highbohn_sim.players.expert.sketch import (
    Mark,
    Sketch,
    add_up_background,
    add_up_rival,
    go_back,
    own_seat,
    set_mark,
    start,
    survey,
    worth,
)
from highbohn_sim.rules.limits import MAX_KINDS, MAX_TURNED_UP
from highbohn_sim.strategy import NONE, Player, Seat, Table, bit, bits, count_bits, first, has

MARGIN = 0.15  # before any greed
DOUBT = 0.05  # the loss that a deal may show without a veto
WEIGHED_PLACES = 10  # cards further back in the hand cost what the last of these does


class Appraisal(Record):
    """By bean, from the position in which it plants what is set aside and no more."""

    base: float
    gain: Row[float] = row(MAX_KINDS)  # from one more
    harm: Row[float] = row(MAX_KINDS)  # from a partner's getting one
    known_harms: int
    mark: Mark  # with those beans still set aside
    settled: Mark


@rarely
def _with_bean(sketch: Sketch, mark: Mark, bean: int) -> float:
    go_back(sketch, mark)
    if bean != NONE:
        set_aside(own_seat(sketch), bean, False)
    return finish(sketch)


@rarely
def appraise(sketch: Sketch, appraisal: Appraisal) -> None:
    set_mark(sketch, appraisal.mark)
    appraisal.base, appraisal.known_harms = finish(sketch), 0
    set_mark(sketch, appraisal.settled)
    for bean in range(sketch.game.table.rules.kinds):
        appraisal.gain[bean] = _with_bean(sketch, appraisal.mark, bean) - appraisal.base


@rarely
def harm_of(sketch: Sketch, appraisal: Appraisal, bean: int) -> float:
    """What it loses if a possible partner who grows the bean gets one more, on average."""
    if not has(appraisal.known_harms, bean):
        table, me, total = sketch.game.table, sketch.viewpoint.seat, 0.0
        growers = table.growers[bean] & ~bit(me) & (-1 if me == table.active else bit(table.active))
        for index in bits(growers):
            go_back(sketch, appraisal.settled)
            total += appraisal.base - _with_rivals_bean(sketch, table.seats[index], bean)
        appraisal.harm[bean] = total / max(count_bits(growers), 1)
        appraisal.known_harms |= bit(bean)
    return appraisal.harm[bean]


def _with_rivals_bean(sketch: Sketch, rival: Seat, bean: int) -> float:
    before, sums, unearned = scratch(Seat), scratch(Sums), sketch.unearned[rival.index]
    copy(before, rival)
    copy(sums, sketch.by_rival[rival.index])
    if rival.growing[bean]:
        add_bean(sketch.game, rival, bean, first(rival.growing[bean]))
    add_up_rival(sketch, rival)
    add_up_background(sketch)
    outcome = worth(sketch)
    copy(rival, before)
    copy(sketch.by_rival[rival.index], sums)
    sketch.unearned[rival.index] = unearned
    add_up_background(sketch)
    return outcome


class _TurnedUp(Record):
    gain: Row[float] = row(MAX_TURNED_UP)  # from keeping each


@rarely
def _keep_the_good(sketch: Sketch, turned_up: _TurnedUp) -> None:
    """Set the turned-up cards aside that it would like to keep. It hopes to be rid of the rest."""
    table, mark = sketch.game.table, scratch(Mark)
    set_mark(sketch, mark)
    without = finish(sketch)
    for place in range(table.turned_up_count):
        outcome = _with_bean(sketch, mark, table.turned_up[place])
        turned_up.gain[place] = outcome - without
        go_back(sketch, mark)
        if outcome > without:
            set_aside(own_seat(sketch), table.turned_up[place], False)
            set_mark(sketch, mark)
            without = outcome
    go_back(sketch, mark)


def _drop_stored(seat: Seat, place: int) -> None:
    seat.stored -= 1
    seat.store[place] = seat.store[seat.stored]


@rarely
def quote(table: Table, me: Player, params: Params, memory: Memory) -> int:
    sketch, appraisal, talk, turned_up = (
        scratch(Sketch), scratch(Appraisal), scratch(Talk), scratch(_TurnedUp)
    )  # fmt: skip
    is_active, terms = me.seat == table.active, me.quote
    start(sketch, table, me, params, Moment.BEFORE_DRAWING)
    survey(sketch)
    if is_active and table.turned_up_count:
        _keep_the_good(sketch, turned_up)
    appraise(sketch, appraisal)
    size_up(talk, sketch, table, me, memory)
    for place in range(0 if is_active else table.turned_up_count):
        talk.best_gain = max(talk.best_gain, appraisal.gain[table.turned_up[place]])
    for bean in range(table.rules.kinds):
        gain = appraisal.gain[bean]
        terms.worth[bean] = gain - greed_for_card(talk, Figure.WORTH, bean, 0, gain, 0.0)
    for place in range(table.turned_up_count if is_active else 0):
        bean, gain = table.turned_up[place], turned_up.gain[place]
        terms.turned_up[place] = _cost(talk, appraisal, Figure.TURNED_UP, bean, place, gain)
    _price_own_cards(talk, appraisal, me)
    for partner in bits(talk.partners):
        terms.margin[partner] = MARGIN + greed_for_partner(talk, partner)
    return 0


@rarely
def _cost(
    talk: Talk, appraisal: Appraisal, figure: int, bean: int, place: int, gain: float
) -> float:
    harm = harm_of(talk.sketch, appraisal, bean)
    return gain + harm + greed_for_card(talk, figure, bean, place, gain, harm)


def _price_own_cards(talk: Talk, appraisal: Appraisal, me: Player) -> None:
    sketch, gain = talk.sketch, 0.0
    seat = own_seat(sketch)
    for place in range(me.hand.size):
        if place < WEIGHED_PLACES:
            go_back(sketch, appraisal.settled)
            take_from_hand(sketch.game, seat, place)
            gain = appraisal.base - worth(sketch)
        me.quote.hand[place] = _cost(
            talk, appraisal, Figure.HAND, me.hand.cards[place], place, gain
        )
    for place in range(talk.table.seats[me.seat].stored):
        go_back(sketch, appraisal.settled)
        bean = seat.store[place]
        _drop_stored(seat, place)
        gain = appraisal.base - worth(sketch)
        me.quote.store[place] = _cost(talk, appraisal, Figure.HAND, bean, WEIGHED_PLACES, gain)


@rarely
def accept(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """A deal is worth more or less than its cards one by one, so it is valued whole."""
    sketch, talk = scratch(Sketch), scratch(Talk)
    start(sketch, table, me, params, Moment.BEFORE_DRAWING)
    forced, hoped = _prospects(sketch)
    start(sketch, table, me, params, Moment.BEFORE_DRAWING)
    _make_deal(sketch, me)
    forced_after, hoped_after = _prospects(sketch)
    gain, hope = forced_after - forced, hoped_after - hoped
    if memory.turn != table.turn:
        memory.turn, memory.vetoes = table.turn, 0
    size_up(talk, sketch, table, me, memory)
    agrees = (gain + hope) / 2 + DOUBT > greed_for_deal(talk, me, (gain + hope) / 2, hope - gain)
    memory.vetoes += not agrees
    if memory.is_training:
        note_deal(memory.notebook, me, agrees)
    return agrees


@rarely
def _prospects(sketch: Sketch) -> tuple[float, float]:
    """Its worth if trading ends here, and if it is rid of its bad turned-up cards for nothing."""
    table, mark = sketch.game.table, scratch(Mark)
    survey(sketch)
    if sketch.viewpoint.seat != table.active or not table.turned_up_count:
        outcome = finish(sketch)
        return outcome, outcome
    set_mark(sketch, mark)
    for place in range(table.turned_up_count):
        set_aside(own_seat(sketch), table.turned_up[place], False)
    forced = finish(sketch)
    go_back(sketch, mark)
    _keep_the_good(sketch, scratch(_TurnedUp))
    return forced, max(forced, finish(sketch))


def _make_deal(sketch: Sketch, me: Player) -> None:
    table, seat = sketch.game.table, own_seat(sketch)
    partner, hand, turned_up, stored = table.seats[me.offer.partner], 0, 0, 0
    for bean in me.offer.gets:
        if bean != NONE:
            set_aside(seat, bean, False)
            place = (
                _turned_up_place(table, bean, turned_up) if partner.index == table.active else NONE
            )
            turned_up |= 0 if place == NONE else bit(place)
            partner.hand_size = max(partner.hand_size - (place == NONE), 0)
    for bean in me.offer.gives:
        if bean != NONE:
            set_aside(partner, bean, False)
            pile, place = _cheapest_card(table, me, bean, turned_up, stored, hand)
            turned_up, stored, hand = (
                turned_up | (pile == 0) << place,
                stored | (pile == 1) << place,
                hand | (pile == 2) << place,
            )
    for place in range(min(me.hand.size, 63) - 1, -1, -1):
        if has(hand, place):
            take_from_hand(sketch.game, seat, place)
    for place in range(seat.stored - 1, -1, -1):
        if has(stored, place):
            _drop_stored(seat, place)
    left = 0
    for place in range(table.turned_up_count):
        table.turned_up[left] = table.turned_up[place]
        left += not has(turned_up, place)
    table.turned_up_count = left


def _turned_up_place(table: Table, bean: int, gone: int) -> int:
    for place in range(table.turned_up_count):
        if table.turned_up[place] == bean and not has(gone, place):
            return place
    return NONE


def _cheapest_card(
    table: Table, me: Player, bean: int, turned_up: int, stored: int, hand: int
) -> tuple[int, int]:
    """The pile and place of the card that the broker will take, outside these sets of places."""
    seat, pile, best, least = table.seats[me.seat], NONE, 0, 1e18
    for place in range(table.turned_up_count if me.seat == table.active else 0):
        if (
            table.turned_up[place] == bean
            and not has(turned_up, place)
            and me.quote.turned_up[place] < least
        ):
            pile, best, least = 0, place, me.quote.turned_up[place]
    for place in range(seat.stored):
        if seat.store[place] == bean and not has(stored, place) and me.quote.store[place] < least:
            pile, best, least = 1, place, me.quote.store[place]
    for place in range(min(me.hand.size, 63)):
        if me.hand.cards[place] == bean and not has(hand, place) and me.quote.hand[place] < least:
            pile, best, least = 2, place, me.quote.hand[place]
    return pile, best
