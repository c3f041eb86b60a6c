"""The state of the trading as one player sees it, in the features of the markup network.

For a card that network has two outputs: a guess at what the value network would make of it, and the
markup, which is how much more than that it pays to ask.
"""

from highbohn_sim.compiled import Codes, Record, Row, inline, link, rarely, row, scratch
from highbohn_sim.compiled.lanes import above, keep, lanes, only
from highbohn_sim.compiled.vectors import above_zero, load
from highbohn_sim.game.engine.fields import payout
from highbohn_sim.game.engine.table import partners_of
from highbohn_sim.game.engine.trading import IN_HAND
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS
from highbohn_sim.players.expert import layout
from highbohn_sim.players.expert.evaluator import clearing_loss
from highbohn_sim.players.expert.features import (
    Moment,
    Observation,
    missing_for,
    need_at,
    need_of,
    note_game,
    observe,
    own_turns,
    paid_for,
    with_effects,
)
from highbohn_sim.players.expert.layout import Block
from highbohn_sim.players.expert.network import (
    Accumulator,
    Features,
    Network,
    Outputs,
    Sums,
    activate,
    add_part,
    keep_part,
    list_in,
    note,
    note_if,
    open_accumulator,
    open_list,
    run,
)
from highbohn_sim.players.expert.params import Memory, Note, Params, networks_for
from highbohn_sim.strategy import (
    Ability,
    Player,
    Seat,
    Table,
    bit,
    bits,
    count_bits,
    field_pays,
    fields_for,
    first,
    harvestable,
    has,
    has_ability,
    on_offer,
    standing,
)

NO_PLACE = 99
MARKUP, GUESS = 0, 1  # the outputs
TURN_LEVELS = 0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 7, 8, 8, 8, 8, 9, 9, 9, 9, 10, 10, 10, 10, 11


class Figure(Codes):
    """The network's contexts. The first two are followed by their like on the own turn."""

    WORTH = 0
    HAND = 2
    TURNED_UP = 4
    DEAL = 5  # a margin, or the least gain at which it accepts


class Fit(Codes):
    """The best place that a player has for a bean."""

    NO_ROOM = 0
    STORE = 1
    EMPTY_FIELD = 2
    RESERVED_FIELD = 3
    STEW = 4
    GUEST = 5
    SET_ASIDE = 6  # with its like, which has no field yet
    GROWN = 7


class TradeState(Record):
    """What all figures of one quote share."""

    table: Table = link()
    me: Player = link()
    memory: Memory = link()
    params: Params = link()
    network: Network = link()
    observation: Observation
    partners: int
    without_field: int  # the set of turned-up beans that the active player has no field for
    room_cost: int  # what making room would cost that player
    room: int  # its own empty fields, less the new kinds that it has set aside
    clearing: int  # the need and pay of the field that it would clear, as from `_grower`
    misfit: int  # the first place in its hand that would force a harvest
    best_gain: float  # from a turned-up card, on a rival's turn
    stage: int  # the turns left, as a level
    leads: Row[int] = row(MAX_PLAYERS)  # by seat, as a level
    # By bean.
    fit: Row[int] = row(MAX_KINDS)
    size: Row[int] = row(MAX_KINDS)  # of its own field, with what is set aside
    held: Row[int] = row(MAX_KINDS)
    first_place: Row[int] = row(MAX_KINDS)
    turned_up: Row[int] = row(MAX_KINDS)
    keenest: Row[int] = row(MAX_KINDS)  # of the partners who grow it, as from `_grower`
    contender: Row[int] = row(MAX_KINDS)  # the keenest of the other growers

    context: int
    common: Features  # that all figures have
    shared: Sums  # of those
    features: Features  # of the latest figure, while it trains


@rarely
def size_up(trade: TradeState, table: Table, me: Player, params: Params, memory: Memory) -> None:
    trade.table, trade.me, trade.params, trade.memory = table, me, params, memory
    trade.network, trade.partners = networks_for(params, me).markup, partners_of(table, me.seat)
    observe(trade.observation, table, me.seat, me.hand, Moment.BEFORE_DRAWING)
    trade.stage = TURN_LEVELS[min(trade.observation.turns, len(TURN_LEVELS) - 1)]
    active, trade.without_field, trade.best_gain, trade.room_cost = (
        table.seats[table.active],
        0,
        0.0,
        4,
    )
    keep(trade.turned_up, only(0, 0, 0))
    for place in range(table.turned_up_count):
        bean = table.turned_up[place]
        trade.turned_up[bean] += 1
        trade.without_field |= (fields_for(table, active, bean) == 0) << bean
    for field in bits(harvestable(active)):
        trade.room_cost = min(trade.room_cost, max(clearing_loss(table, active, field) + 1, 0))
    trade.room_cost *= not active.empty & ~active.reserved
    own = standing(table, table.seats[me.seat])
    trade.leads[me.seat] = 0
    for index in bits(trade.partners):
        trade.leads[index] = max(standing(table, table.seats[index]) - own + 9 >> 1, 0)
    _size_up_farm(trade, table, table.seats[me.seat])
    _size_up_hand(trade, me)


@inline
def _size_up_farm(trade: TradeState, table: Table, seat: Seat) -> None:
    newcomers = seat.aside_beans & ~above_zero(load(seat.growing))
    trade.room = count_bits(seat.empty & ~seat.reserved) - count_bits(newcomers)
    has_store = seat.stored - min(trade.room, 0) < seat.store_room
    usual = Fit.EMPTY_FIELD if trade.room > 0 else Fit.STORE if has_store else Fit.NO_ROOM
    keep(trade.fit, only(0, usual, usual))
    keep(trade.size, only(0, 0, 0))
    if seat.reserved | seat.hosts | has_ability(seat, Ability.STEW):
        _size_up_buildings(trade, table, seat)
    for bean in bits(newcomers):
        trade.fit[bean], trade.size[bean] = Fit.SET_ASIDE, seat.aside[bean]
    least, trade.clearing, ripe = 1000, 0, harvestable(seat) & ~seat.reserved
    for field in bits(seat.owned & ~seat.empty & ~seat.stews):
        bean = seat.fields[field].bean
        size, meter = seat.fields[field].size + seat.aside[bean], seat.meter[bean]
        trade.fit[bean], trade.size[bean] = Fit.GROWN, size
        need, pay = need_at(table, meter, size), payout(table, seat, meter, size)
        loss = (need > 0) * (size > 1) * (5 - need) + 100 * (not has(ripe, field))
        field_to_clear = need << 8 | (min(pay, 3) if size > 1 else 4) << 4
        trade.clearing, least = field_to_clear if loss < least else trade.clearing, min(loss, least)


@rarely
def _size_up_buildings(trade: TradeState, table: Table, seat: Seat) -> None:
    for bean in range(table.rules.kinds):
        fields = fields_for(table, seat, bean)
        if fields & seat.reserved:
            trade.fit[bean] = Fit.RESERVED_FIELD
        elif fields & ~seat.empty:
            is_guest = bean == seat.guest and seat.hosts != 0
            trade.fit[bean] = Fit.GUEST if is_guest else Fit.STEW


@inline
def _size_up_hand(trade: TradeState, me: Player) -> None:
    keep(trade.held, only(0, 0, 0))
    keep(trade.first_place, only(0, NO_PLACE, NO_PLACE))
    trade.misfit, room = NO_PLACE, trade.room
    for place in range(me.hand.size):
        bean = me.hand.cards[place]
        is_new = (trade.held[bean] == 0) & (trade.fit[bean] <= Fit.EMPTY_FIELD)
        trade.misfit = min(trade.misfit, place if is_new & (room <= 0) else NO_PLACE)
        trade.first_place[bean] = min(trade.first_place[bean], place)
        trade.held[bean] += 1
        room -= is_new


@rarely
def size_up_growers(trade: TradeState) -> None:
    """What only `note_card` needs, and would otherwise search for card by card."""
    table = trade.table
    nobody = _grower(0, table.seats[table.active], 5, 0)
    keep(trade.keenest, only(0, nobody, nobody))
    keep(trade.contender, only(0, nobody, nobody))
    for index in bits(bit(table.players) - 1 & ~bit(trade.me.seat)):
        seat = table.seats[index]
        for bean in bits(above_zero(load(seat.growing))):
            field = first(seat.growing[bean])
            need = need_of(table, seat, field)
            keenness = 8 * (6 - need) - index if need else 1 + index  # nearest to another thaler
            grower = _grower(keenness, seat, need, field_pays(table, seat, field))
            partner = grower if has(trade.partners, index) else nobody
            loser = min(trade.keenest[bean], grower) if partner == grower else grower
            trade.keenest[bean] = max(trade.keenest[bean], partner)
            trade.contender[bean] = max(trade.contender[bean], loser)


@inline
def _grower(keenness: int, seat: Seat, need: int, pay: int) -> int:
    """One number, with four bits for each figure, so that the keenest grower's is the largest."""
    figures = need << 8 | min(pay, 15) << 4 | min(seat.hand_size // 2, 15)
    return keenness << 16 | seat.index << 12 | figures


@inline
def _note_grower(acc: Accumulator, block: Block, grower: int) -> None:
    note(acc, block, grower >> 8 & 15, grower >> 4 & 15, grower & 15)


@inline
def _roughly(fit: int) -> int:
    return (fit >= Fit.EMPTY_FIELD) + (fit > Fit.EMPTY_FIELD)


@rarely
def note_table(trade: TradeState) -> None:
    """List the features that all figures share."""
    table, me, view = trade.table, trade.me, trade.observation
    seat, others = table.seats[me.seat], bit(table.players) - 1 & ~bit(me.seat)
    acc = open_list(scratch(Accumulator), trade.common)
    payment = dealt = vetoers = mine = theirs = nobodys = 0
    for place in range(me.hand.size):
        payment += table.growers[me.hand.cards[place]] & trade.partners != 0
    for index in bits(others):
        dealt += count_bits(table.seats[index].aside_beans)
        vetoers += table.seats[index].vetoes > 0
    for place in range(table.turned_up_count):
        growers = table.growers[table.turned_up[place]]
        mine, theirs = mine + has(growers, me.seat), theirs + (growers & others != 0)
        nobodys += growers == 0
    note_game(acc, layout.TABLE, table)
    note(acc, layout.TIME, trade.stage, view.wait - 1)
    note(acc, layout.TALKS, count_bits(seat.aside_beans), dealt, me.hand.size)
    note(acc, layout.PAYMENT, payment, int(4 * trade.best_gain + 0.8))
    note(acc, layout.MANNERS, vetoers, table.turn >> 2)
    note(acc, layout.SUPPLY, mine, theirs, nobodys, table.seats[table.active].hand_size)
    room = max(trade.room + 2, 0)
    note(acc, layout.OWN_ROOM, room, count_bits(seat.lone), trade.misfit, seat.stews != 0)
    for card in bits(with_effects(table, seat)):
        note(acc, layout.OWN_CARD, card)


@rarely
def turn_to(trade: TradeState, figure: int) -> None:
    """Add up the shared features for the figures of this kind."""
    trade.context = figure + (figure < Figure.TURNED_UP and trade.me.seat == trade.table.active)
    acc = open_accumulator(scratch(Accumulator), trade.network, trade.context)
    for place in range(trade.common.count):
        activate(acc, trade.common.active[place])
    keep_part(trade.shared, acc)


@inline
def obtainable(trade: TradeState) -> int:
    """The set of beans that a partner may have to give."""
    table, beans = trade.table, 0
    for index in bits(trade.partners):
        seat = table.seats[index]
        beans |= above(lanes(trade.observation.unseen), 0) if seat.hand_size else 0
        beans |= above(lanes(trade.turned_up), 0) if index == table.active else 0
        for place in range(seat.stored):
            beans |= bit(seat.store[place])
    return beans


@inline
def worth_a_look(trade: TradeState) -> int:
    """The set of beans less those that would only cost it a growing field."""
    has_full_field = trade.clearing >> 8 == 0
    return above(lanes(trade.fit) + lanes(trade.turned_up) + lanes(trade.held), 0) | -has_full_field


@inline
def begin(acc: Accumulator, trade: TradeState, bean: int) -> Accumulator:
    """Start on one figure of the kind that it has last turned to."""
    open_accumulator(acc, trade.network, trade.context)
    add_part(acc, trade.shared)
    if trade.memory.is_training:
        list_in(acc, trade.features)
    misfits = trade.without_field
    note(acc, layout.ROOM_COST, count_bits(misfits), has(misfits, bean), trade.room_cost)
    return acc


@inline
def _own_need(trade: TradeState, bean: int) -> int:
    return need_at(trade.table, trade.table.seats[trade.me.seat].meter[bean], trade.size[bean])


@inline
def note_card(acc: Accumulator, trade: TradeState, bean: int) -> None:
    table, view, seat = trade.table, trade.observation, trade.table.seats[trade.me.seat]
    growers, likeliest = table.growers[bean] & ~bit(seat.index), trade.keenest[bean] >> 12 & 15
    turned_up, is_actives = trade.turned_up[bean], has(growers, table.active)
    note(acc, layout.BEAN, bean, seat.growing[bean] != 0)
    note(acc, layout.GROWERS, count_bits(growers), is_actives, turned_up, seat.aside[bean])
    note(acc, layout.COPIES, trade.held[bean], view.unseen[bean])
    _note_grower(acc, layout.PARTNER_FIELD, trade.keenest[bean])
    _note_grower(acc, layout.CONTEST, trade.contender[bean])
    note_if(likeliest != seat.index, acc, layout.RANK, trade.leads[likeliest])
    note(acc, layout.DUMPING, bean, growers & trade.partners != 0, trade.room_cost)

    fit, size, need = trade.fit[bean], trade.size[bean], _own_need(trade, bean)
    pay = payout(table, seat, seat.meter[bean], size)
    buys = on_offer(table, seat) & table.rules.beans[bean].buys != 0
    now, soon = paid_for(table, seat, bean, pay), paid_for(table, seat, bean, pay + 1)
    at_hand = trade.held[bean] + turned_up * (seat.index == table.active)
    note(acc, layout.OWN_FIELD, bean, size, buys)
    note(acc, layout.OWN_NEED, need, pay, 2 * (soon != now) + (now != 0), at_hand)
    for card in bits(view.promising & table.rules.beans[bean].buys):
        missing = missing_for(table, seat, card, pay)
        note(acc, layout.COIN, view.promise[card], missing, growers != 0)
    _note_fit(acc, trade, fit)
    note(acc, layout.QUEUE, _roughly(fit), trade.first_place[bean], trade.misfit, view.wait - 1)
    note(acc, layout.OUTLOOK, _roughly(fit), trade.stage + 1 >> 1, need, view.unseen[bean] >> 1)


@inline
def _note_fit(acc: Accumulator, trade: TradeState, fit: int) -> None:
    note(
        acc, layout.FIT, fit, trade.clearing >> 8, trade.clearing >> 4 & 15, max(trade.room + 1, 0)
    )


@inline
def note_place(acc: Accumulator, trade: TradeState, bean: int, place: int, is_good: bool) -> None:
    """For a card in hand, or in the store, which lies beyond every hand's end."""
    hand, fit, view = trade.me.hand, _roughly(trade.fit[bean]), trade.observation
    behind = hand.cards[min(place + 1, max(hand.size - 1, 0))]
    follower = (place + 1 < hand.size) * (
        3 if behind == bean else 1 + (trade.fit[behind] > Fit.STORE)
    )
    note(acc, layout.PLACE, place, view.wait - 1, is_good)
    note(acc, layout.NEIGHBOURS, place, fit, trade.first_place[bean] < place, follower)
    is_wanted = trade.table.growers[bean] & ~bit(view.seat) != 0
    note(acc, layout.REACH, place, own_turns(view, trade.table), is_wanted)


@inline
def note_gain(acc: Accumulator, gain: float) -> None:
    note(acc, layout.GAIN, max(int(8 * gain + 16.5), 0))


@inline
def note_stakes(acc: Accumulator, trade: TradeState, bean: int, gain: float) -> None:
    table = trade.table
    growers = table.growers[bean] & ~bit(trade.me.seat)
    others, stake = growers & ~bit(trade.keenest[bean] >> 12 & 15), max(int(3 * gain + 3.5), 0)
    note_gain(acc, gain)
    is_actives = has(growers, table.active)
    note(acc, layout.STAKES, stake, count_bits(others), is_actives, trade.turned_up[bean])


@inline
def note_partner(acc: Accumulator, trade: TradeState, partner: int) -> None:
    rival, wanted, held = trade.table.seats[partner], 0, 0
    for bean in bits(above_zero(load(rival.growing))):
        wanted, held = wanted + trade.turned_up[bean], held + trade.held[bean]
    note(acc, layout.PARTNER, wanted, rival.empty & ~rival.reserved != 0, rival.hand_size)
    note(acc, layout.CUSTOMER, held, count_bits(rival.aside_beans), rival.vetoes)
    note(acc, layout.RANK, trade.leads[partner])


@inline
def note_given(acc: Accumulator, trade: TradeState, bean: int, source: int) -> None:
    table, partner = trade.table, trade.table.seats[trade.me.offer.partner]
    need = need_of(table, partner, first(partner.growing[bean])) if partner.growing[bean] else 5
    others = table.growers[bean] & ~bit(partner.index) & ~bit(trade.me.seat)
    place = 0 if source < IN_HAND else 1 + source - IN_HAND
    note(acc, layout.GIVEN, place, _roughly(trade.fit[bean]), need, others != 0)


@inline
def note_got(acc: Accumulator, trade: TradeState, bean: int) -> None:
    gets, fit = trade.me.offer.gets, trade.fit[bean]
    note(acc, layout.GOT, fit, _own_need(trade, bean), trade.turned_up[bean], gets[0] == gets[1])
    _note_fit(acc, trade, fit)


@inline
def conclude(
    acc: Accumulator, trade: TradeState, slot: int, bean: int, known: float
) -> tuple[float, float]:
    """Return the markup and the guess."""
    outputs = scratch(Outputs)
    run(acc.network, acc.sums, outputs)
    if trade.memory.is_training:
        entry = trade.memory.notebook.notes[slot]
        entry.bean, entry.known, entry.markup = bean, known, outputs.values[MARKUP]
        _list_features(entry, trade)
    return outputs.values[MARKUP], outputs.values[GUESS]


@rarely
def _list_features(entry: Note, trade: TradeState) -> None:
    entry.context, entry.count = trade.context, 0
    for features in (trade.common, trade.features):
        for place in range(features.count):
            entry.active[entry.count] = features.active[place]
            entry.count += 1
