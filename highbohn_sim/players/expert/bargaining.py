"""Quotes and vetoes. A figure is a difference of values, plus the markup that it has learned."""

from highbohn_sim.compiled import Record, Row, copy, rarely, row, scratch, wipe
from highbohn_sim.game.engine.deck import take_from_hand
from highbohn_sim.game.engine.fields import add_bean, set_aside
from highbohn_sim.game.engine.trading import deals_are_heard
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_TURNED_UP
from highbohn_sim.players.expert.evaluator import (
    Evaluator,
    Snapshot,
    add_up_background,
    add_up_rival,
    copy_seat,
    grown_by,
    next_to_plant,
    own_seat,
    restore,
    start,
    start_over,
    survey,
    take_snapshot,
    worth,
)
from highbohn_sim.players.expert.features import Moment
from highbohn_sim.players.expert.markup import (
    Figure,
    TradeState,
    markup_for_card,
    markup_for_deal,
    markup_for_partner,
    note_deal,
    size_up,
    size_up_beans,
)
from highbohn_sim.players.expert.network import Sums
from highbohn_sim.players.expert.params import Memory, Params
from highbohn_sim.players.expert.planting import HOPELESS, plant_next, prospect
from highbohn_sim.players.shrewd import Gone, give_cheapest
from highbohn_sim.strategy import (
    NONE,
    Player,
    Seat,
    Table,
    bit,
    bits,
    count_bits,
    first,
    has,
    offer_worth,
)
from highbohn_sim.strategy.moments import note_rewards

MARGIN = 0.15  # before any markup
DOUBT = 0.05  # the loss that a deal may show without a veto
WEIGHED_PLACES = 10  # cards further back in the hand cost what the last of these does
REACH = 62  # the places in the hand that a set can hold


class Appraisal(Record):
    """By bean, from the position in which it plants what is set aside and no more."""

    base: float
    gain: Row[float] = row(MAX_KINDS)  # from one more
    harm: Row[float] = row(MAX_KINDS)  # from a partner's getting one
    known_harms: int
    settled: Snapshot


@rarely
def _with_bean(evaluator: Evaluator, snapshot: Snapshot, bean: int) -> float:
    restore(evaluator, snapshot)
    set_aside(own_seat(evaluator), bean, False)
    return prospect(evaluator)


@rarely
def appraise(evaluator: Evaluator, appraisal: Appraisal) -> None:
    """One more bean changes nothing until its turn comes, so each is tried only from there."""
    seat, snapshot, kinds = own_seat(evaluator), appraisal.settled, evaluator.game.table.rules.kinds
    waiting, base, own = bit(kinds) - 1, HOPELESS, 0.0
    while True:
        take_snapshot(evaluator, snapshot)
        due = waiting & _no_later(seat)
        for bean in bits(due):
            appraisal.gain[bean] = _with_bean(evaluator, snapshot, bean)
            own = evaluator.own if bean == kinds - 1 else own
        restore(evaluator, snapshot)
        waiting &= ~due
        if not seat.aside_beans:
            break
        base = plant_next(evaluator, False)
    appraisal.base, appraisal.known_harms = worth(evaluator) if base == HOPELESS else base, 0
    for bean in range(kinds):
        appraisal.gain[bean] -= appraisal.base
    evaluator.own = own  # the standing from which its markup has learned to see a partner's lead


def _no_later(seat: Seat) -> int:
    """The set of beans that would be planted next if one were set aside."""
    if not seat.aside_beans:
        return -1
    grown, bean = grown_by(seat), next_to_plant(seat)
    up_to_it = bit(bean + 1) - 1
    return grown & up_to_it if has(grown, bean) else grown | up_to_it


@rarely
def harm_of(evaluator: Evaluator, appraisal: Appraisal, bean: int) -> float:
    """What it loses if a possible partner who grows the bean gets one more, on average."""
    if not has(appraisal.known_harms, bean):
        table, me, total = evaluator.game.table, evaluator.observation.seat, 0.0
        growers = table.growers[bean] & ~bit(me) & (-1 if me == table.active else bit(table.active))
        for index in bits(growers):
            restore(evaluator, appraisal.settled)
            total += appraisal.base - _with_rivals_bean(evaluator, table.seats[index], bean)
        appraisal.harm[bean] = total / max(count_bits(growers), 1)
        appraisal.known_harms |= bit(bean)
    return appraisal.harm[bean]


def _with_rivals_bean(evaluator: Evaluator, rival: Seat, bean: int) -> float:
    before, sums, unearned = scratch(Seat), scratch(Sums), evaluator.unearned[rival.index]
    copy_seat(before, rival)
    copy(sums, evaluator.by_rival[rival.index])
    if rival.growing[bean]:
        add_bean(evaluator.game, rival, bean, first(rival.growing[bean]))
    add_up_rival(evaluator, rival)
    add_up_background(evaluator)
    outcome = worth(evaluator)
    copy_seat(rival, before)
    copy(evaluator.by_rival[rival.index], sums)
    evaluator.unearned[rival.index] = unearned
    add_up_background(evaluator)
    return outcome


class _TurnedUp(Record):
    gain: Row[float] = row(MAX_TURNED_UP)  # from keeping each
    with_all: float  # the worth of keeping all, or HOPELESS if that never came up


@rarely
def _keep_the_good(evaluator: Evaluator, turned_up: _TurnedUp) -> float:
    """Set the turned-up cards aside that it would like to keep, and return the worth of that.

    It hopes to be rid of the rest.
    """
    table, snapshot = evaluator.game.table, scratch(Snapshot)
    take_snapshot(evaluator, snapshot)
    most, own, turned_up.with_all = prospect(evaluator), evaluator.own, HOPELESS
    kept = 0
    for place in range(table.turned_up_count):
        outcome = _with_bean(evaluator, snapshot, table.turned_up[place])
        turned_up.gain[place] = outcome - most
        turned_up.with_all = outcome if kept == place else HOPELESS
        if outcome > most:
            set_aside(snapshot.seats[evaluator.observation.seat], table.turned_up[place], False)
            most, own, kept = outcome, evaluator.own, kept + 1
    restore(evaluator, snapshot)
    evaluator.own = own
    return most


def _drop_stored(seat: Seat, place: int) -> None:
    seat.stored -= 1
    seat.store[place] = seat.store[seat.stored]


@rarely
def quote(table: Table, me: Player, params: Params, memory: Memory) -> int:
    evaluator, appraisal, trade, turned_up = (
        scratch(Evaluator), scratch(Appraisal), scratch(TradeState), scratch(_TurnedUp)
    )  # fmt: skip
    is_active, terms = me.seat == table.active, me.quote
    start(evaluator, table, me, params, Moment.BEFORE_DRAWING)
    survey(evaluator)
    if is_active and table.turned_up_count:
        _keep_the_good(evaluator, turned_up)
    appraise(evaluator, appraisal)
    size_up(trade, evaluator, table, me, memory)
    size_up_beans(trade)
    for place in range(0 if is_active else table.turned_up_count):
        trade.best_gain = max(trade.best_gain, appraisal.gain[table.turned_up[place]])
    for bean in range(table.rules.kinds):
        gain = appraisal.gain[bean]
        terms.worth[bean] = gain - markup_for_card(trade, Figure.WORTH, bean, 0, gain, 0.0)
    for place in range(table.turned_up_count if is_active else 0):
        bean, gain = table.turned_up[place], turned_up.gain[place]
        terms.turned_up[place] = _cost(trade, appraisal, Figure.TURNED_UP, bean, place, gain)
    _price_own_cards(trade, appraisal, me)
    for partner in bits(trade.partners):
        terms.margin[partner] = MARGIN + markup_for_partner(trade, partner)
        if deals_are_heard(table):
            note_rewards(terms.rewards[partner], table, table.seats[me.seat], partner)
    return 0


@rarely
def _cost(
    trade: TradeState, appraisal: Appraisal, figure: int, bean: int, place: int, gain: float
) -> float:
    harm = harm_of(trade.evaluator, appraisal, bean)
    return gain + harm + markup_for_card(trade, figure, bean, place, gain, harm)


def _price_own_cards(trade: TradeState, appraisal: Appraisal, me: Player) -> None:
    evaluator, gain = trade.evaluator, 0.0
    seat = own_seat(evaluator)
    for place in range(me.hand.size):
        if place < WEIGHED_PLACES:
            restore(evaluator, appraisal.settled)
            take_from_hand(evaluator.game, seat, place)
            gain = appraisal.base - worth(evaluator)
        me.quote.hand[place] = _cost(
            trade, appraisal, Figure.HAND, me.hand.cards[place], place, gain
        )
    for place in range(trade.table.seats[me.seat].stored):
        restore(evaluator, appraisal.settled)
        bean = seat.store[place]
        _drop_stored(seat, place)
        gain = appraisal.base - worth(evaluator)
        me.quote.store[place] = _cost(trade, appraisal, Figure.HAND, bean, WEIGHED_PLACES, gain)


@rarely
def accept(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """A deal is worth more or less than its cards one by one, so it is valued whole."""
    evaluator, trade = scratch(Evaluator), scratch(TradeState)
    start(evaluator, table, me, params, Moment.BEFORE_DRAWING)
    forced, hoped = _prospects(evaluator)
    start_over(evaluator, table, me)
    _make_deal(evaluator, me)
    forced_after, hoped_after = _prospects(evaluator)
    gain, hope = forced_after - forced, hoped_after - hoped
    if deals_are_heard(table):
        reward = offer_worth(table, me)
        gain, hope = gain + reward, hope + reward
    if memory.turn != table.turn:
        memory.turn, memory.vetoes = table.turn, 0
    size_up(trade, evaluator, table, me, memory)
    agrees = (gain + hope) / 2 + DOUBT > markup_for_deal(trade, me, (gain + hope) / 2, hope - gain)
    memory.vetoes += not agrees
    if memory.is_training:
        note_deal(memory.exploration, me, agrees)
    return agrees


@rarely
def _prospects(evaluator: Evaluator) -> tuple[float, float]:
    """Its worth if trading ends here, and if it is rid of its bad turned-up cards for nothing."""
    table, snapshot, turned_up = evaluator.game.table, scratch(Snapshot), scratch(_TurnedUp)
    survey(evaluator)
    if evaluator.observation.seat != table.active or not table.turned_up_count:
        outcome = prospect(evaluator)
        return outcome, outcome
    take_snapshot(evaluator, snapshot)
    hoped = _keep_the_good(evaluator, turned_up)
    forced, own = turned_up.with_all, evaluator.own
    if forced == HOPELESS:
        restore(evaluator, snapshot)
        for place in range(table.turned_up_count):
            set_aside(own_seat(evaluator), table.turned_up[place], False)
        forced, evaluator.own = prospect(evaluator), own
    return forced, max(forced, hoped)


def _make_deal(evaluator: Evaluator, me: Player) -> None:
    table, seat, gone = evaluator.game.table, own_seat(evaluator), scratch(Gone)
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
            take_from_hand(evaluator.game, seat, place)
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
