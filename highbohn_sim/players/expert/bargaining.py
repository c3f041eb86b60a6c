"""Quotes and vetoes. The markup network makes a quote, and a deal is then valued as a whole."""

from highbohn_sim.compiled import inline, rarely, scratch, wipe
from highbohn_sim.game.engine.deck import take_from_hand
from highbohn_sim.game.engine.fields import set_aside
from highbohn_sim.game.engine.trading import IN_HAND, IN_STORE, TURNED_UP, deals_are_heard
from highbohn_sim.game.rules.tables import When
from highbohn_sim.players.expert import layout
from highbohn_sim.players.expert.appraisal import Appraisal, appraise, drop_stored
from highbohn_sim.players.expert.evaluator import (
    EVERYONE,
    Evaluator,
    Snapshot,
    grown_by,
    own_seat,
    restore,
    start,
    start_over,
    survey,
    take_snapshot,
)
from highbohn_sim.players.expert.features import HAND_PLACES, Moment
from highbohn_sim.players.expert.markup import (
    Figure,
    Fit,
    TradeState,
    begin,
    conclude,
    note_card,
    note_gain,
    note_given,
    note_got,
    note_partner,
    note_place,
    note_stakes,
    note_table,
    obtainable,
    size_up,
    size_up_growers,
    turn_to,
    worth_a_look,
)
from highbohn_sim.players.expert.network import Accumulator, note
from highbohn_sim.players.expert.params import (
    ANSWER,
    GLANCE,
    MARGINS,
    WORTHS,
    Memory,
    Params,
    slot_of,
)
from highbohn_sim.players.expert.planting import prospect
from highbohn_sim.players.expert.reading import (
    PLANTED,
    Reading,
    read_effects,
    read_market,
    set_off_by,
)
from highbohn_sim.players.shrewd import Gone, give_cheapest
from highbohn_sim.strategy import (
    NONE,
    Player,
    Table,
    bit,
    bits,
    count_bits,
    has,
    offer_worth,
)
from highbohn_sim.strategy.moments import note_rewards

MARGIN = 0.15  # before any markup
DOUBT = 0.05  # the loss that a deal may show without a veto
PLAIN = 0.08  # a deal that gains or loses more at a glance is not valued
UNWANTED = -3.0  # its bid for a bean that it has not looked at
REACH = 62  # the places in the hand that a set can hold


class _Quoting(TradeState):
    reading: Reading
    appraisal: Appraisal


@rarely
def quote(table: Table, me: Player, params: Params, memory: Memory) -> int:
    trade, terms, seat = scratch(_Quoting), me.quote, table.seats[me.seat]
    size_up(trade, table, me, params, memory)
    size_up_growers(trade)
    trade.reading.in_play, memory.stamp, memory.quoted_in = 0, 0, table.turn + 1
    if params.appraises:
        appraise(trade.appraisal, table, me, params)
        for place in range(table.turned_up_count if me.seat != table.active else 0):
            gain = trade.appraisal.gain[WORTHS + table.turned_up[place]]
            trade.best_gain = max(trade.best_gain, gain)
    elif params.read:
        read_effects(trade.reading, trade.observation, table, params)
        read_market(trade.observation, table, params)
    for slot in range(MARGINS if memory.is_training else 0):
        memory.notebook.notes[slot].count = 0
    note_table(trade)
    turn_to(trade, Figure.WORTH)
    beans = obtainable(trade)
    if not (params.appraises or trade.reading.in_play):
        beans &= worth_a_look(trade)
    for bean in range(table.rules.kinds):
        terms.worth[bean] = (
            _figure(trade, bean, WORTHS + bean, NONE) if has(beans, bean) else UNWANTED
        )
    if me.seat == table.active and table.turned_up_count:
        turn_to(trade, Figure.TURNED_UP)
        for place in range(table.turned_up_count):
            terms.turned_up[place] = _figure(trade, table.turned_up[place], TURNED_UP + place, NONE)
    turn_to(trade, Figure.HAND)
    for place in range(me.hand.size):
        terms.hand[place] = _figure(trade, me.hand.cards[place], slot_of(IN_HAND + place), place)
    for place in range(seat.stored):
        terms.store[place] = _figure(trade, seat.store[place], IN_STORE + place, HAND_PLACES)
    turn_to(trade, Figure.DEAL)
    for partner in bits(trade.partners):
        acc = begin(scratch(Accumulator), trade, NONE)
        note_partner(acc, trade, partner)
        terms.margin[partner] = MARGIN + conclude(acc, trade, MARGINS + partner, NONE, 0.0)[0]
        if deals_are_heard(table):
            note_rewards(terms.rewards[partner], table, seat, partner)
    return 0


@rarely
def _figure(trade: _Quoting, bean: int, slot: int, place: int) -> float:
    """What it bids for one more such bean, or asks for the own card in this slot."""
    acc, is_own = begin(scratch(Accumulator), trade, bean), slot < WORTHS
    known, is_good, appraises = 0.0, trade.fit[bean] > Fit.STORE, trade.params.appraises
    note_card(acc, trade, bean)
    if appraises:
        gain, harm = trade.appraisal.gain[slot], trade.appraisal.harm[bean] * is_own
        note_stakes(acc, trade, bean, gain)
        if is_own:
            note(acc, layout.HARM, max(int(16 * harm + 1.5), 0))
        known, is_good = gain + harm, gain > 0
    elif trade.reading.in_play:
        known = _set_off(trade, bean, slot, place)
    if place != NONE:
        note_place(acc, trade, bean, place, is_good)
    markup, guess = conclude(acc, trade, slot, bean, known)
    worth = known + (0.0 if appraises else guess)
    trade.memory.guesses[slot] = worth
    return worth + (markup if is_own else -markup)


@rarely
def _set_off(trade: _Quoting, bean: int, slot: int, place: int) -> float:
    """What effects add to the card's worth."""
    reading, seat = trade.reading, trade.table.seats[trade.me.seat]
    if place == NONE:
        return set_off_by(reading, trade.table, seat, bean, trade.size[bean])
    planting = PLANTED * reading.planting[bean] * (place < reading.plantable)
    return (planting + reading.held_card) * (slot >= IN_HAND)


@rarely
def accept(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """A deal is worth more or less than its cards one by one. It is valued unless that is plain."""
    trade, gone = scratch(TradeState), scratch(Gone)
    if memory.turn != table.turn:
        memory.turn, memory.vetoes = table.turn, table.seats[me.seat].vetoes
    size_up(trade, table, me, params, memory)
    note_table(trade)
    turn_to(trade, Figure.DEAL)
    acc = begin(scratch(Accumulator), trade, NONE)
    reward = offer_worth(table, me) if deals_are_heard(table) else 0.0
    taken = _note_deal(acc, trade, gone, reward)
    glance = conclude(acc, trade, GLANCE, NONE, 0.0)[1]
    is_plain = abs(glance) > PLAIN and _may_glance(table, params, memory)
    if is_plain and not memory.is_training:
        return glance > 0
    gain, hope = _gains(table, me, params, memory, gone, taken)
    expected = (gain + hope) / 2 + reward
    note_gain(acc, expected)
    note(acc, layout.HOPE, max(int(4 * (hope - gain) + 4.5), 0))
    markup = conclude(acc, trade, ANSWER, NONE, expected + DOUBT)[0]
    return glance > 0 if is_plain else expected + DOUBT > markup


def _may_glance(table: Table, params: Params, memory: Memory) -> bool:
    """A glance rests on the guesses of its own quote, and misses part of what effects do."""
    is_heard = deals_are_heard(table) or table.listeners[When.PLANT] != 0
    return memory.quoted_in == table.turn + 1 and not (is_heard or params.appraises)


@inline
def _note_deal(acc: Accumulator, trade: TradeState, gone: Gone, reward: float) -> int:
    """Fill in what it would give, and return the set of turned-up places that it would take."""
    table, me, terms = trade.table, trade.me, trade.me.quote
    surplus, gives, gets, taken = reward - terms.margin[me.offer.partner], 0, 0, 0
    hunch, guesses = reward, trade.memory.guesses
    wipe(gone)
    for side in range(2):
        bean = me.offer.gives[side]
        if bean != NONE:
            source, cost = give_cheapest(table, me, gone, bean, REACH)
            note_given(acc, trade, bean, source)
            surplus, hunch, gives = (
                surplus - cost,
                hunch - guesses[slot_of(max(source, 0))],
                gives + 1,
            )
        bean = me.offer.gets[side]
        if bean != NONE:
            note_got(acc, trade, bean)
            surplus, hunch = surplus + terms.worth[bean], hunch + guesses[WORTHS + bean]
            gets += 1
            taken |= _turned_up_place(table, bean, taken) * (me.seat != table.active)
    left = table.turned_up_count - count_bits(gone.turned_up | taken)
    vetoes = max(table.seats[me.seat].vetoes - trade.memory.vetoes, 0)
    note_partner(acc, trade, me.offer.partner)
    note(acc, layout.DEAL, gives, gets, vetoes, left)
    note(acc, layout.SURPLUS, int(8 * min(max(surplus, 0.0), 9.0)))
    note(acc, layout.HUNCH, int(max(10 * hunch + 20.5, 0.0)))
    return taken


def _turned_up_place(table: Table, bean: int, taken: int) -> int:
    """As a set of one, or of none."""
    for place in bits(bit(table.turned_up_count) - 1 & ~taken):
        if table.turned_up[place] == bean:
            return bit(place)
    return 0


@rarely
def _gains(
    table: Table, me: Player, params: Params, memory: Memory, gone: Gone, taken: int
) -> tuple[float, float]:
    """What the deal adds to each of its two prospects. Those without it outlast a veto."""
    evaluator, changed = scratch(Evaluator), EVERYONE
    stamp = (table.turn << 32) + (table.unseen_total << 16) + table.turned_up_count + 1
    start(evaluator, table, me, params, Moment.BEFORE_DRAWING)
    if memory.stamp != stamp:
        memory.stamp = stamp
        memory.forced, memory.hoped = _prospects(evaluator, EVERYONE)
        start_over(evaluator, table, me)
        changed = bit(me.offer.partner) | bit(table.active)
    _make_deal(evaluator, me, gone, taken)
    forced, hoped = _prospects(evaluator, changed)
    return forced - memory.forced, hoped - memory.hoped


@rarely
def _prospects(evaluator: Evaluator, changed: int) -> tuple[float, float]:
    """Its worth if trading ends here, and if it is rid of its new turned-up kinds for nothing."""
    table, seat, snapshot = evaluator.game.table, own_seat(evaluator), scratch(Snapshot)
    survey(evaluator, changed)
    known, strangers = grown_by(seat) | seat.aside_beans, 0
    for place in range(table.turned_up_count if seat.index == table.active else 0):
        if has(known, table.turned_up[place]):
            set_aside(seat, table.turned_up[place], False)
        else:
            strangers |= bit(place)
    if strangers:
        take_snapshot(evaluator, snapshot)
    forced = hoped = prospect(evaluator)
    if strangers:
        restore(evaluator, snapshot)
        for place in bits(strangers):
            set_aside(seat, table.turned_up[place], False)
        forced = prospect(evaluator)
    return forced, max(forced, hoped)


def _make_deal(evaluator: Evaluator, me: Player, gone: Gone, taken: int) -> None:
    table, seat = evaluator.game.table, own_seat(evaluator)
    partner, from_hand = table.seats[me.offer.partner], -count_bits(taken)
    for side in range(2):
        if me.offer.gets[side] != NONE:
            set_aside(seat, me.offer.gets[side], False)
            from_hand += 1
        if me.offer.gives[side] != NONE:
            set_aside(partner, me.offer.gives[side], False)
    partner.hand_size = max(partner.hand_size - from_hand, 0)
    for place in range(min(me.hand.size, REACH) - 1, -1, -1):
        if has(gone.hand, place):
            take_from_hand(evaluator.game, seat, place)
    for place in range(seat.stored - 1, -1, -1):
        if has(gone.store, place):
            drop_stored(seat, place)
    left = 0
    for place in range(table.turned_up_count):
        table.turned_up[left] = table.turned_up[place]
        left += not has(gone.turned_up | taken, place)
    table.turned_up_count = left
