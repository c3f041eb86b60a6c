"""Quotes and vetoes. A figure is a difference of values, plus the greed that it has learned."""

from highbohn_sim.compiled import Record, Row, copy, rarely, row, scratch, wipe
from highbohn_sim.game.engine.deck import take_from_hand
from highbohn_sim.game.engine.fields import add_bean, set_aside
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_TURNED_UP
from highbohn_sim.players.expert.features import Moment
from highbohn_sim.players.expert.greed import (
    Figure,
    Talk,
    greed_for_card,
    greed_for_deal,
    greed_for_partner,
    note_deal,
    size_up,
    size_up_beans,
)
from highbohn_sim.players.expert.network import Sums
from highbohn_sim.players.expert.params import Memory, Params
from highbohn_sim.players.expert.planting import HOPELESS, plant_next, prospect
from highbohn_sim.players.expert.sketch import (
    Mark,
    Sketch,
    add_up_background,
    add_up_rival,
    copy_seat,
    go_back,
    grown_by,
    next_to_plant,
    own_seat,
    set_mark,
    start,
    start_over,
    survey,
    worth,
)
from highbohn_sim.players.shrewd import Gone, give_cheapest
from highbohn_sim.strategy import NONE, Player, Seat, Table, bit, bits, count_bits, first, has

MARGIN = 0.15  # before any greed
DOUBT = 0.05  # the loss that a deal may show without a veto
WEIGHED_PLACES = 10  # cards further back in the hand cost what the last of these does
REACH = 62  # the places in the hand that a set can hold


class Appraisal(Record):
    """By bean, from the position in which it plants what is set aside and no more."""

    base: float
    gain: Row[float] = row(MAX_KINDS)  # from one more
    harm: Row[float] = row(MAX_KINDS)  # from a partner's getting one
    known_harms: int
    settled: Mark


@rarely
def _with_bean(sketch: Sketch, mark: Mark, bean: int) -> float:
    go_back(sketch, mark)
    set_aside(own_seat(sketch), bean, False)
    return prospect(sketch)


@rarely
def appraise(sketch: Sketch, appraisal: Appraisal) -> None:
    """One more bean changes nothing until its turn comes, so each is tried only from there."""
    seat, mark, kinds = own_seat(sketch), appraisal.settled, sketch.game.table.rules.kinds
    waiting, base, own = bit(kinds) - 1, HOPELESS, 0.0
    while True:
        set_mark(sketch, mark)
        due = waiting & _no_later(seat)
        for bean in bits(due):
            appraisal.gain[bean] = _with_bean(sketch, mark, bean)
            own = sketch.own if bean == kinds - 1 else own
        go_back(sketch, mark)
        waiting &= ~due
        if not seat.aside_beans:
            break
        base = plant_next(sketch, False)
    appraisal.base, appraisal.known_harms = worth(sketch) if base == HOPELESS else base, 0
    for bean in range(kinds):
        appraisal.gain[bean] -= appraisal.base
    sketch.own = own  # the standing from which its greed has learned to see a partner's lead


def _no_later(seat: Seat) -> int:
    """The set of beans that would be planted next if one were set aside."""
    if not seat.aside_beans:
        return -1
    grown, bean = grown_by(seat), next_to_plant(seat)
    up_to_it = bit(bean + 1) - 1
    return grown & up_to_it if has(grown, bean) else grown | up_to_it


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
    copy_seat(before, rival)
    copy(sums, sketch.by_rival[rival.index])
    if rival.growing[bean]:
        add_bean(sketch.game, rival, bean, first(rival.growing[bean]))
    add_up_rival(sketch, rival)
    add_up_background(sketch)
    outcome = worth(sketch)
    copy_seat(rival, before)
    copy(sketch.by_rival[rival.index], sums)
    sketch.unearned[rival.index] = unearned
    add_up_background(sketch)
    return outcome


class _TurnedUp(Record):
    gain: Row[float] = row(MAX_TURNED_UP)  # from keeping each
    with_all: float  # the worth of keeping all, or HOPELESS if that never came up


@rarely
def _keep_the_good(sketch: Sketch, turned_up: _TurnedUp) -> float:
    """Set the turned-up cards aside that it would like to keep, and return the worth of that.

    It hopes to be rid of the rest.
    """
    table, mark = sketch.game.table, scratch(Mark)
    set_mark(sketch, mark)
    most, own, turned_up.with_all = prospect(sketch), sketch.own, HOPELESS
    kept = 0
    for place in range(table.turned_up_count):
        outcome = _with_bean(sketch, mark, table.turned_up[place])
        turned_up.gain[place] = outcome - most
        turned_up.with_all = outcome if kept == place else HOPELESS
        if outcome > most:
            set_aside(mark.seats[sketch.viewpoint.seat], table.turned_up[place], False)
            most, own, kept = outcome, sketch.own, kept + 1
    go_back(sketch, mark)
    sketch.own = own
    return most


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
    size_up_beans(talk)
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
    start_over(sketch, table, me)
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
    table, mark, turned_up = sketch.game.table, scratch(Mark), scratch(_TurnedUp)
    survey(sketch)
    if sketch.viewpoint.seat != table.active or not table.turned_up_count:
        outcome = prospect(sketch)
        return outcome, outcome
    set_mark(sketch, mark)
    hoped = _keep_the_good(sketch, turned_up)
    forced, own = turned_up.with_all, sketch.own
    if forced == HOPELESS:
        go_back(sketch, mark)
        for place in range(table.turned_up_count):
            set_aside(own_seat(sketch), table.turned_up[place], False)
        forced, sketch.own = prospect(sketch), own
    return forced, max(forced, hoped)


def _make_deal(sketch: Sketch, me: Player) -> None:
    table, seat, gone = sketch.game.table, own_seat(sketch), scratch(Gone)
    partner = table.seats[me.offer.partner]
    wipe(gone)
    for bean in me.offer.gets:
        if bean != NONE:
            set_aside(seat, bean, False)
            is_active = partner.index == table.active
            place = _turned_up_place(table, bean, gone.turned_up) if is_active else NONE
            gone.turned_up |= 0 if place == NONE else bit(place)
            partner.hand_size = max(partner.hand_size - (place == NONE), 0)
    for bean in me.offer.gives:
        if bean != NONE:
            set_aside(partner, bean, False)
            give_cheapest(table, me, gone, bean, REACH)
    for place in range(min(me.hand.size, REACH) - 1, -1, -1):
        if has(gone.hand, place):
            take_from_hand(sketch.game, seat, place)
    for place in range(seat.stored - 1, -1, -1):
        if has(gone.store, place):
            _drop_stored(seat, place)
    left = 0
    for place in range(table.turned_up_count):
        table.turned_up[left] = table.turned_up[place]
        left += not has(gone.turned_up, place)
    table.turned_up_count = left


def _turned_up_place(table: Table, bean: int, gone: int) -> int:
    for place in range(table.turned_up_count):
        if table.turned_up[place] == bean and not has(gone, place):
            return place
    return NONE
